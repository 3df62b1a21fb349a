"""Awkward texts, and what scikit-learn or the plain-Python rules make of them."""

from collections import Counter

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st

from wordlab.features.views import term_spans

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)

# Few distinct pieces, so that terms repeat and share prefixes; each has a reason to be mishandled.
_PIECES = [
    *("a", "b", "ab", "The", "of", "abcdefg", "abcdefgh", "abcdefghijklmnop", "_", "7", "²"),
    *(" ", " ", " ", "  ", "\n", "\t", "\x1c", "\x85", "\xa0", "\u2003", "\0", "\x01", "\x7f"),
    *(".", ". ", ": ", "'", "\\", "“", "½", "´", "…", "™"),
    *("Σ", "σ", "İ", "ß", "ǅ", "é", "e\u0301", "\u0345", "ﬁ", "ﷺ", "한", "국어", "中", "😀", "𐐀", "\U0010ffff"),
    *(
        "l",
        "’",
        "ı",
        "\u0307",
        "\u0323",
        "\xad",
        "\u200d",
        "\ufe0f",
        "文",
        "ก",
        "\u0e48",
        "न",
        "\u093c",
        "\u094d",
        "ｶ",
        "ﾞ",
    ),
]


def texts(surrogates):
    pieces = st.sampled_from(_PIECES + ["\ud800", "\udc80"] * surrogates)
    anything = st.characters(exclude_categories=[] if surrogates else ["Cs"])
    return st.lists(st.lists(pieces | pieces | anything, max_size=25).map("".join), min_size=1, max_size=6)


ngram_ranges = st.tuples(st.integers(1, 5), st.integers(1, 5)).map(lambda pair: tuple(sorted(pair)))


def rows_of(matrix, terms):
    """Each row as {term: count}, after checking that its columns are sorted and distinct."""
    rows = [matrix[[row]] for row in range(matrix.shape[0])]
    assert all((np.diff(part) > 0).all() for part in np.split(matrix.indices, matrix.indptr[1:-1]))
    return [{terms[column]: count for column, count in zip(row.indices, row.data, strict=True)} for row in rows]


def plain_rows(documents, view):
    return [Counter(term for term, _, _ in term_spans(text, view)) for text in documents]


def made_corpus(documents, seed=0):
    """Zipf-distributed words of two to twenty letters, a few of them not ASCII."""
    random = np.random.default_rng(seed)
    words = ["".join(random.choice(list("abcdeÉ한"), size)) for size in random.integers(2, 21, 30_000)]
    sizes = random.integers(0, 60, documents)
    return [" ".join(words[rank % len(words)] for rank in random.zipf(1.2, size)) for size in sizes]
