"""Topics as communities in the graph that links each document to its nearest neighbours.

The Louvain method cuts that graph coarsely or finely, as its resolution is set. To judge a cut, each document is
first averaged with its neighbours, which takes out what is peculiar to it, and the silhouette is then measured.

The constants were set on training rows of corpora with 4 to 150 classes (docs/topics.md).
"""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_matrix, issparse
from sklearn.preprocessing import normalize

from wordlab.estimators.groups import group_sums, merges, renumbered, silhouette
from wordlab.estimators.louvain import louvain
from wordlab.estimators.neighbours import neighbour_links
from wordlab.runtime.workers import threads

NEIGHBOURS = 20
NEIGHBOURS_BY_TERMS = 30  # more, or the texts that share one rare word would be a community
SMOOTHING_STEPS = 2
SKETCH_DIMENSIONS = 256  # sparse rows are projected at random into this many, which keeps their cosines roughly
RESOLUTIONS = 2 ** np.arange(-1.5, 16, 0.5)
# Cuts whose silhouettes differ by about this much are equally good.
TOLERANCE = 0.02
# A cut must keep this share of the links inside its topics. Among noisy texts, far finer ones only seem well separated.
LEAST_COVERAGE = 0.5


def smallest_topic(documents: int) -> int:
    """The fewest documents that make a topic: 10 from 1,500 documents on, 6 below 1,000, and fewer below 36."""
    return max(min(max(documents // 150, 6), 10, documents // 6), 2)


@dataclass
class Cut:
    """One way to divide the graph."""

    groups: np.ndarray
    silhouette: float

    @property
    def size(self) -> int:
        return int(self.groups.max()) + 1


@dataclass
class DocumentGraph:
    """Documents linked to their nearest neighbours."""

    directed: csr_matrix  # from each document to its own neighbours, the nearer ones weighing more
    links: csr_matrix  # the same, both ways
    smoothed: np.ndarray  # each document averaged with those around it, at length 1
    _found: dict[tuple[float, int], np.ndarray] = field(default_factory=dict, repr=False)  # by resolution and seed

    @classmethod
    def of(cls, X: Any) -> Self:
        """X holds vectors or weighted terms, and has no empty row."""
        X = normalize(X).astype(np.float32, copy=False)
        directed = neighbour_links(X, NEIGHBOURS_BY_TERMS if issparse(X) else NEIGHBOURS)
        links = _both_ways(directed)
        if issparse(X):
            X = normalize(X @ np.random.default_rng(0).standard_normal((X.shape[1], SKETCH_DIMENSIONS), np.float32))
            X = normalize(X - X.mean(axis=0))
        walk, unlinked = normalize(links, "l1"), links.getnnz(axis=1) == 0
        for _ in range(SMOOTHING_STEPS):
            X = walk @ X + X * unlinked[:, None]
        return cls(directed, links, normalize(X))

    def arrays(self) -> dict[str, np.ndarray]:
        links = self.directed
        return {"data": links.data, "indices": links.indices, "indptr": links.indptr, "smoothed": self.smoothed}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        shape = (len(arrays["smoothed"]),) * 2
        directed = csr_matrix((arrays["data"], arrays["indices"], arrays["indptr"]), shape)
        return cls(directed, _both_ways(directed), arrays["smoothed"])

    def cuts(self, fewest: int, most: int, seed: int) -> Iterator[Cut]:
        """Ever finer cuts into between `fewest` and `most` topics."""

        def cut(resolution: float) -> Cut | None:
            """None once the cuts are too fine."""
            groups = self._without_fragments(self._communities(resolution, seed))
            if groups.max() >= most or self._coverage(groups) < LEAST_COVERAGE:
                return None
            return Cut(groups, silhouette(self.smoothed, groups))

        useful = RESOLUTIONS[len(self.smoothed) / 25 + 2 > RESOLUTIONS]  # a higher one leaves only fragments
        for found in threads(cut, useful):
            if found is None:
                return
            if found.size >= fewest:
                yield found

    def divide(self, size: int, seed: int) -> np.ndarray:
        """Each document's topic, out of `size`: the coarsest cut that has enough, with its closest topics merged."""
        cut = partial(self._communities, seed=seed)

        def has_enough(resolution: float) -> bool:
            return bool((np.bincount(cut(resolution)) >= least).sum() >= size)

        # Whoever asks for very many topics must accept small ones.
        least = min(smallest_topic(len(self.smoothed)), max(len(self.smoothed) // (3 * size), 1))
        # A resolution gives at least about as many communities as its value, and seldom 32 times as many.
        likely = RESOLUTIONS[(size / 32 <= RESOLUTIONS) & (size * 2 >= RESOLUTIONS)]
        if (found := bisect_left(likely, True, key=has_enough)) < len(likely):
            groups = self._without_fragments(cut(likely[found]), least)
        else:  # the graph has no such division, so the largest pieces of a finer one must do
            enough = (finer for finer in RESOLUTIONS if finer > likely[-1] and cut(finer).max() + 1 >= size)
            groups = self._largest(cut(next(enough, RESOLUTIONS[-1])), 2 * size)
        steps = merges(group_sums(self.smoothed, groups), np.bincount(groups))
        return next(parents for parents in steps if parents.max() < size)[groups]

    def _communities(self, resolution: float, seed: int) -> np.ndarray:
        if (resolution, seed) not in self._found:
            self._found[resolution, seed] = louvain(self.links, resolution, seed)
        return self._found[resolution, seed]

    def _coverage(self, groups: np.ndarray) -> float:
        crossing = np.repeat(groups, np.diff(self.links.indptr)) != groups[self.links.indices]
        return 1 - float(self.links.data[crossing].sum() / (self.links.data.sum() or 1))

    def _without_fragments(self, groups: np.ndarray, least: int | None = None) -> np.ndarray:
        large = np.bincount(groups) >= (least or smallest_topic(len(groups)))
        return self._largest(groups, max(int(large.sum()), 1))

    def _largest(self, groups: np.ndarray, count: int) -> np.ndarray:
        """Keeps the `count` largest groups. Each member of another joins the nearest of those."""
        kept = np.argsort(-np.bincount(groups), kind="stable")[:count]
        centres, strays = normalize(group_sums(self.smoothed, groups)[kept]), ~np.isin(groups, kept)
        groups = groups.copy()
        groups[strays] = kept[(self.smoothed[strays] @ centres.T).argmax(axis=1)]
        return renumbered(groups)


def _both_ways(directed: csr_matrix) -> csr_matrix:
    return csr_matrix(directed + directed.T).sorted_indices()


def best_size(cuts: Sequence[Cut]) -> int:
    """The number of topics: a geometric mean of the best cuts' sizes.

    Many cuts are often nearly as good as the best, and which of them wins is luck. Their mean is far steadier.
    """
    silhouettes = np.array([cut.silhouette for cut in cuts])
    weights = np.exp((silhouettes - silhouettes.max()) / TOLERANCE)
    return round(np.exp(np.average(np.log([cut.size for cut in cuts]), weights=weights)))
