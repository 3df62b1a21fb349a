"""The tokens of the Data Smart workbook."""

import re
from collections.abc import Iterable

from wordlab.features.tokenizers.rules import matches
from wordlab.params.tokenizers import Token, Tokenizer, TokenOptions

_SEPARATORS = (". ", ": ", "?", "!", ";", ",")
_RUN = re.compile("[^ ]+")
_SHORTEST = 4


def _split(texts: list[str], options: TokenOptions) -> Iterable[list[Token]]:
    for text in texts:
        for separator in _SEPARATORS:
            text = text.replace(separator, " " * len(separator))
        yield [token for token in matches(_RUN, text) if _excel_length(token[0]) >= _SHORTEST]


def _excel_length(token: str) -> int:
    """Excel's LEN counts UTF-16 units."""
    return len(token.encode("utf-16-le", "surrogatepass")) // 2


TOKENIZER = Tokenizer("spreadsheet", _split)
