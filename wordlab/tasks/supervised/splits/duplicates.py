"""Exact and near duplicates: MinHash proposes pairs, and their Jaccard similarity decides."""

import numpy as np
from numba import njit

from wordlab.features.counts import Counts

HASHES = 64
# A row is compared with this many earlier rows of its bucket, so a crowded bucket stays linear.
NEIGHBOURS = 4
# In a handful of documents, "most of them" may be just the copies that we are looking for.
NEVER_COMMON = 10


def clusters(counts: Counts, threshold: float) -> np.ndarray:
    """A cluster number for each row, counting from 0 in order of first appearance.

    Two rows are joined when they share at least `threshold` of their distinct terms. That must also hold
    without the terms found in most documents, or a template would join every text written on it.
    """
    matrix = counts.matrix
    rows, width = matrix.shape
    # One signature, so one compilation, whichever index type SciPy chose.
    indptr, indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    documents = np.zeros(width, np.int32)
    np.add.at(documents, indices, np.int32(1))
    telling = documents <= max(rows // 2, NEVER_COMMON)

    random = np.random.default_rng(0)
    codes = random.integers(0, 2**32, width, np.uint32)
    multipliers = random.integers(0, 2**32, HASHES, np.uint32) | np.uint32(1)
    keys = np.zeros((HASHES // _band_width(threshold) + 1, rows), np.uint32)
    _fill_keys(indptr, indices, telling, codes, multipliers, keys)

    parent = np.arange(rows)
    filled = np.flatnonzero(np.diff(indptr)).astype(np.uint64)
    for band in keys:
        ordered = np.sort(band[filled].astype(np.uint64) << np.uint64(32) | filled)
        members = (ordered & np.uint64(2**32 - 1)).astype(np.int64)
        _join_buckets(members, band, indptr, indices, telling, float(threshold), parent)
    while not np.array_equal(parent, above := parent[parent]):
        parent = above
    return (np.cumsum(parent == np.arange(rows)) - 1)[parent]


def _band_width(threshold: float) -> int:
    """The most hashes to a band at which a pair right at the threshold is proposed 98 times in 100."""
    return next((size for size in (4, 2) if (1 - threshold**size) ** (HASHES // size) <= 0.02), 1)


@njit(cache=True, nogil=True)
def _fill_keys(
    indptr: np.ndarray,
    indices: np.ndarray,
    telling: np.ndarray,
    codes: np.ndarray,
    multipliers: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Band 0 is a hash of the whole row, for exact copies. The others each mix a few MinHashes."""
    band_width = len(multipliers) // (len(keys) - 1)
    least = np.empty(len(multipliers), np.uint32)
    for row in range(len(indptr) - 1):
        for h in range(len(least)):
            least[h] = 0xFFFFFFFF
        for entry in range(indptr[row], indptr[row + 1]):
            code = codes[indices[entry]]
            keys[0, row] += code
            if telling[indices[entry]]:
                for h in range(len(least)):
                    least[h] = min(least[h], np.uint32(code * multipliers[h]))
        for band in range(len(keys) - 1):
            key = 0
            for h in range(band * band_width, (band + 1) * band_width):
                key = (key * 1_000_003 + least[h]) & 0xFFFFFFFF
            keys[band + 1, row] = key


@njit(cache=True, nogil=True)
def _join_buckets(
    members: np.ndarray,
    band: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    telling: np.ndarray,
    threshold: float,
    parent: np.ndarray,
) -> None:
    """`members` are rows in order of their key. A cluster's root is always its first row."""
    for place in range(1, len(members)):
        for earlier in range(place - 1, max(place - 1 - NEIGHBOURS, -1), -1):
            a, b = members[earlier], members[place]
            if band[a] != band[b]:
                break
            root_a, root_b = _root(parent, a), _root(parent, b)
            if root_a != root_b and _alike(
                indices[indptr[a] : indptr[a + 1]], indices[indptr[b] : indptr[b + 1]], telling, threshold
            ):
                parent[max(root_a, root_b)] = min(root_a, root_b)


@njit(cache=True, nogil=True)
def _root(parent: np.ndarray, row: int) -> int:
    while parent[row] != row:
        parent[row] = parent[parent[row]]
        row = parent[row]
    return row


@njit(cache=True, nogil=True)
def _alike(a: np.ndarray, b: np.ndarray, telling: np.ndarray, threshold: float) -> bool:
    if min(len(a), len(b)) / max(len(a), len(b)) < threshold:
        return False
    i = j = union = shared = telling_union = telling_shared = 0
    while i < len(a) or j < len(b):
        in_a = j == len(b) or (i < len(a) and a[i] <= b[j])
        in_b = i == len(a) or (j < len(b) and b[j] <= a[i])
        tells = telling[a[i] if in_a else b[j]]
        union += 1
        shared += in_a and in_b
        telling_union += tells
        telling_shared += tells and in_a and in_b
        i += in_a
        j += in_b
    return shared == union or min(shared / union, telling_shared / max(telling_union, 1)) >= threshold
