"""What commands and stages print. Users' text must not reach a terminal as control codes."""

import re
import sys

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out control codes, such as the escape that starts a terminal command. Line feeds stay."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def remark(text: str) -> None:
    """Tell the user something without mixing it into the results."""
    print(printable(text), file=sys.stderr)
