"""Where in a text each of its terms stands."""

from collections.abc import Iterator
from itertools import accumulate

from wordlab.features.analyzer import Analyzer
from wordlab.features.normalizer import Normalizer
from wordlab.params.tokenizers import Token


def locate_terms(text: str, analyzer: Analyzer) -> list[Token]:
    """Every n-gram that counting finds, with its start and end in `text` as given."""
    assert analyzer.tokenizer is not None
    plain, origins = _normalised(text, analyzer.normalizer)
    (tokens,) = analyzer.tokenizer.split([plain], analyzer.options)
    if analyzer.tokenizer.within_words:
        terms = [term for token in tokens for term in _word_ngrams(token, *analyzer.ngrams)]
    elif analyzer.by_character:
        terms = list(_ngrams(tokens, *analyzer.ngrams, ""))
    else:
        kept = [token for token in tokens if token[0] not in analyzer.stop_words]
        terms = list(_ngrams(kept, *analyzer.ngrams, " "))
    if origins is None:
        return terms
    # An end is the next character's origin, so that a stripped accent stays with its letter.
    return [
        (term, origins[start], max(origins[end], origins[end - 1] + 1) if end > start else origins[start])
        for term, start, end in terms
    ]


def _normalised(text: str, normalizer: Normalizer) -> tuple[str, list[int] | None]:
    """The text as it is tokenised and, if it could have moved, where each character came from."""
    if text.isascii():
        return normalizer(text), None
    pieces = list(normalizer.pieces(text))
    normalised = {piece: normalizer(piece) for piece in set(pieces)}
    starts = accumulate(map(len, pieces), initial=0)
    origins = [start for piece, start in zip(pieces, starts, strict=False) for _ in normalised[piece]]
    return "".join(normalised[piece] for piece in pieces), [*origins, len(text)]


def _ngrams(tokens: list[Token], low: int, high: int, joint: str) -> Iterator[Token]:
    words = [token[0] for token in tokens]
    for n in range(low, high + 1):
        for first in range(len(tokens) - n + 1):
            yield joint.join(words[first : first + n]), tokens[first][1], tokens[first + n - 1][2]


def _word_ngrams(token: Token, low: int, high: int) -> Iterator[Token]:
    # The padding is not in the text: it takes the place of the letter beside it.
    word, start, end = token
    letters = [(char, at, at + 1) for at, char in enumerate(word, start)]
    padded = [(" ", start, start + 1), *letters, (" ", end - 1, end)]
    return _ngrams(padded, min(low, len(padded)), min(high, len(padded)), "")
