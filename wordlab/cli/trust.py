"""The option by which a model from elsewhere may run code."""

from typing import Annotated

from typer import Option

AllowCode = Annotated[
    bool, Option("--allow-code", help="Let a model given by its folder import the cleaning step or tokeniser it names.")
]
