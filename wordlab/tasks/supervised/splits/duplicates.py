"""Exact and near copies of a text: MinHash proposes pairs, and the words that they share decide."""

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.runtime.compiled import kernel
from wordlab.tasks.supervised.splits.word_sets import WordSets

HASHES = 64
# A row is compared with this many earlier rows of its bucket, so a crowded bucket stays linear.
NEIGHBOURS = 4
ONE_OFF_TEXTS = 2  # a code in more texts than this is a word
ONE_OFFS_PER_WORD = 3  # with more, they are what the text says, and it keeps them
# A word is rare, common (in over COMMON_SHARE of the texts) or everywhere (in over half).
RARE, COMMON, EVERYWHERE = range(3)
COMMON_SHARE = 0.03
# In a handful of texts, a share of them may be just the copies that we are looking for.
NEVER_COMMON = 10
# The kinds of key that bring rows together for comparing. MinHash bands follow.
ALL_WORDS, RARE_WORDS, FIRST_BAND = range(3)
SHARED, ONLY_FIRST, ONLY_SECOND = range(3)


def clusters(words: WordSets, threshold: float, ignore_one_offs: bool = True) -> np.ndarray:
    """A cluster number for each row, counting from 0 in order of first appearance. `_alike` has the rule."""
    rows, width = words.matrix.shape
    random = np.random.default_rng(0)
    codes = random.integers(0, 2**64, width, np.uint64)
    matrix = _without_one_offs(words, codes) if ignore_one_offs else words.matrix
    had_one_offs = np.diff(matrix.indptr) < np.diff(words.matrix.indptr)
    holders, texts = _distinct_holders(matrix, codes)
    limits = [max(share * texts, NEVER_COMMON) for share in (COMMON_SHARE, 0.5)]
    levels = np.searchsorted(limits, holders).astype(np.int8)

    # One signature, so one compilation, whichever index type SciPy chose.
    indptr, indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    multipliers = random.integers(0, 2**32, HASHES, np.uint32) | np.uint32(1)
    keys = np.zeros((FIRST_BAND + HASHES // _band_width(threshold), rows), np.uint32)
    _fill_keys(indptr, indices, levels, codes.astype(np.uint32), multipliers, keys)

    parent = np.arange(rows)
    with_words = np.flatnonzero(np.diff(indptr))
    for key in keys:
        by_key = with_words[np.argsort(key[with_words], kind="stable")]
        _join_buckets(by_key, key, indptr, indices, levels, had_one_offs, float(threshold), parent)
    while not np.array_equal(parent, above := parent[parent]):
        parent = above
    is_root = parent == np.arange(rows)
    return (np.cumsum(is_root) - 1)[parent]


def _distinct_holders(matrix: csr_matrix, codes: np.ndarray) -> tuple[np.ndarray, int]:
    """How many different texts hold each word, and how many there are. A much repeated text makes no word common."""
    distinct = np.unique(matrix @ codes, return_index=True)[1]
    return matrix[distinct].getnnz(axis=0), len(distinct)


def _without_one_offs(words: WordSets, codes: np.ndarray) -> csr_matrix:
    matrix = words.matrix.copy()
    one_off = words.one_off | (words.code & (_distinct_holders(matrix, codes)[0] <= ONE_OFF_TEXTS))
    lengths, one_offs = np.diff(matrix.indptr), matrix @ one_off.astype(np.int32)
    has_other_words = one_offs <= ONE_OFFS_PER_WORD * (lengths - one_offs)
    matrix.data = ~(one_off[matrix.indices] & np.repeat(has_other_words, lengths))
    matrix.eliminate_zeros()
    return matrix


def _band_width(threshold: float) -> int:
    """The most hashes to a band at which a pair right at the threshold is proposed 98 times in 100."""
    return next((size for size in (4, 2) if (1 - threshold**size) ** (HASHES // size) <= 0.02), 1)


@kernel
def _fill_keys(
    indptr: np.ndarray,
    indices: np.ndarray,
    levels: np.ndarray,
    codes: np.ndarray,
    multipliers: np.ndarray,
    keys: np.ndarray,
) -> None:
    """A hash of each row's words, one of its rare words, and bands that each mix a few MinHashes."""
    bands = len(keys) - FIRST_BAND
    band_width = len(multipliers) // bands
    least = np.empty(len(multipliers), np.uint32)
    for row in range(len(indptr) - 1):
        least[:] = 0xFFFFFFFF
        for word in indices[indptr[row] : indptr[row + 1]]:
            code = codes[word]
            keys[ALL_WORDS, row] += code
            if levels[word] == RARE:
                keys[RARE_WORDS, row] += code
            if levels[word] != EVERYWHERE:
                for h in range(len(least)):
                    least[h] = min(least[h], np.uint32(code * multipliers[h]))
        for band in range(bands):
            key = 0
            for h in range(band * band_width, (band + 1) * band_width):
                key = (key * 1_000_003 + least[h]) & 0xFFFFFFFF
            keys[FIRST_BAND + band, row] = key


@kernel
def _join_buckets(
    by_key: np.ndarray,
    key: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    levels: np.ndarray,
    had_one_offs: np.ndarray,
    threshold: float,
    parent: np.ndarray,
) -> None:
    """`by_key` are rows in order of their key. A cluster's root is always its first row."""
    overlap = np.empty((EVERYWHERE + 1, ONLY_SECOND + 1), np.int64)
    for place in range(1, len(by_key)):
        for earlier in range(place - 1, max(place - 1 - NEIGHBOURS, -1), -1):
            a, b = by_key[earlier], by_key[place]
            if key[a] != key[b]:
                break
            root_a, root_b = _root(parent, a), _root(parent, b)
            if root_a != root_b:
                _count_overlap(indices[indptr[a] : indptr[a + 1]], indices[indptr[b] : indptr[b + 1]], levels, overlap)
                if _alike(overlap, had_one_offs[a], had_one_offs[b], threshold):
                    parent[max(root_a, root_b)] = min(root_a, root_b)


@kernel
def _root(parent: np.ndarray, row: int) -> int:
    while parent[row] != row:
        parent[row] = parent[parent[row]]
        row = parent[row]
    return row


@kernel
def _count_overlap(first: np.ndarray, second: np.ndarray, levels: np.ndarray, overlap: np.ndarray) -> None:
    """For each level of word, how many of two sorted lists' words are in both, and in each alone."""
    overlap[:] = 0
    i = j = 0
    while i < len(first) or j < len(second):
        in_first = j == len(second) or (i < len(first) and first[i] <= second[j])
        in_second = i == len(first) or (j < len(second) and second[j] <= first[i])
        side = SHARED if in_first and in_second else ONLY_FIRST if in_first else ONLY_SECOND
        overlap[levels[first[i] if in_first else second[j]], side] += 1
        i += in_first
        j += in_second


@kernel
def _alike(overlap: np.ndarray, first_had_one_offs: bool, second_had_one_offs: bool, threshold: float) -> bool:
    of_all, of_rare = _similarity(overlap, EVERYWHERE), _similarity(overlap, RARE)
    # A near copy. A template would pass the first test for every text written on it, but not the other two.
    if of_all == 1 or (of_all >= threshold and _similarity(overlap, COMMON) >= threshold and of_rare >= threshold / 2):
        return True
    # Or a text sent again, whose one-off tokens came with common words of their own: "forwarded by", "ticket".
    if threshold == 1 or of_rare < 1 or of_all < threshold / 2:
        return False
    if overlap[RARE, SHARED] > 1:
        return first_had_one_offs or second_had_one_offs
    # One rare word is little evidence, so one text must hold the whole of the other.
    first_holds_second, second_holds_first = not overlap[:, ONLY_SECOND].any(), not overlap[:, ONLY_FIRST].any()
    return (first_had_one_offs and first_holds_second) or (second_had_one_offs and second_holds_first)


@kernel
def _similarity(overlap: np.ndarray, commonest: int) -> float:
    """Jaccard's, on the words up to that level."""
    return overlap[: commonest + 1, SHARED].sum() / max(overlap[: commonest + 1].sum(), 1)
