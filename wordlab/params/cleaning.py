"""What is taken out of each text before anything is counted."""

from typing import Annotated

from pydantic import AfterValidator

from wordlab.params.base import Section
from wordlab.runtime.user_code import is_dotted


def _check_dotted(name: str) -> str:
    if not is_dotted(name):
        raise ValueError(f"'{name}' does not name a function. Write its module first, as in my_code.strip_signatures.")
    return name


class Cleaning(Section):
    licence: bool = False
    credits: bool = False
    illustrations: bool = False
    headers: bool = False
    footers: bool = False
    quotes: bool = False
    html_breaks: bool = False
    html_entities: bool = False
    # The user's own functions from text to text. They run last, in this order.
    steps: tuple[Annotated[str, AfterValidator(_check_dotted)], ...] = ()
