"""Korean morphemes, by kiwipiepy."""

import re
import threading
from functools import cache
from itertools import pairwise
from typing import Any

from wordlab.params.tokenizers import Token, TokenOptions
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.surrogates import without_surrogates

_LONG_RUN = re.compile(r"\S{1000}")
_kiwi_lock = threading.Lock()


def morphemes(texts: list[str], options: TokenOptions) -> list[list[Token]]:
    pieces = []
    for row, text in enumerate(texts):
        # Kiwi refuses lone surrogates, and takes quadratic time over a long run without white space.
        text = without_surrogates(text)
        cuts = [0, *(match.end() for match in _LONG_RUN.finditer(text)), len(text)]
        pieces += [(row, start, text[start:end]) for start, end in pairwise(cuts)]
    by_text: list[list[Token]] = [[] for _ in texts]
    with _kiwi_lock:  # Kiwi spreads a batch over the cores itself
        batch = _kiwi().tokenize([piece for _, _, piece in pieces])
        for (row, start, _), tokens in zip(pieces, batch, strict=True):
            by_text[row] += [(token.form, start + token.start, start + token.end) for token in tokens]
    return by_text


@cache
def _kiwi() -> Any:
    try:
        from kiwipiepy import Kiwi
    except ImportError:
        raise WordlabError(
            "tokens: morphemes needs the Korean analyser, which is the extra 'korean'. "
            "Run: pip install kiwipiepy (or, in wordlab's checkout: pip install '.[korean]')"
        ) from None
    # Its dictionary of phrases doubles the time to load, and would give tokens that look like n-grams.
    return Kiwi(num_workers=-1, load_multi_dict=False)
