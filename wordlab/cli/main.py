"""The wordlab command. Each subcommand is a module that imports its heavy libraries only when it runs."""

from typing import Annotated

import typer

from wordlab import __version__
from wordlab.runtime.errors import plain_errors

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wordlab {__version__}")
        raise typer.Exit


@app.callback()
def wordlab(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Reproducible text mining on DVC and scikit-learn.

    \b
    Example:
      wordlab add reviews reviews.csv --text review --label stars
      dvc repro evaluate@reviews
      wordlab predict reviews new.csv
    """


# One line a command, in the order of --help.


def main() -> None:
    with plain_errors():
        app()
