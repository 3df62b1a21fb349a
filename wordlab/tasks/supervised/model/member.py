"""One fitted candidate: from the counts of its views to scores."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, hstack

from wordlab.features.weighting import TermWeighter
from wordlab.tasks.supervised.kinds.fitting import Linear, Scorer
from wordlab.tasks.supervised.params.candidate import Candidate


def features(
    weighers: Mapping[str, TermWeighter], counts: Mapping[str, csr_matrix], rows: np.ndarray | None = None
) -> csr_matrix:
    """The views side by side, each weighted and normalised on its own."""
    blocks = [weigher.transform(counts[view], rows) for view, weigher in weighers.items()]
    return blocks[0] if len(blocks) == 1 else hstack(blocks, "csr")


def as_outputs(scores: np.ndarray, binary: bool) -> np.ndarray:
    """Two classes have one output: the second's lead over the first."""
    return scores[..., 1:] - scores[..., :1] if binary and scores.shape[-1] == 2 else scores


@dataclass
class Member:
    candidate: Candidate
    weighers: dict[str, TermWeighter]
    model: Scorer

    @property
    def counts_every_token(self) -> bool:
        return isinstance(self.model, Linear) and self.model.per_token is not None

    def scores(
        self, counts: Mapping[str, csr_matrix], rows: np.ndarray | None = None, X: csr_matrix | None = None
    ) -> np.ndarray:
        """`X` spares the weighting where another member with the same weighers has done it."""
        scores = self.model.scores(features(self.weighers, counts, rows) if X is None else X)
        if isinstance(self.model, Linear) and self.model.per_token is not None:
            scores = scores + self.tokens(counts, rows) * self.model.per_token
        return scores

    def tokens(self, counts: Mapping[str, csr_matrix], rows: np.ndarray | None = None) -> np.ndarray:
        """Each row's length. A saved model, whose vocabulary is fixed, counts it apart, as `<view>.all`."""
        (view,) = self.weighers
        lengths = np.asarray(counts.get(f"{view}.all", counts[view]).sum(axis=1))
        return lengths if rows is None else lengths[rows]

    def coef_by_view(self, binary: bool) -> dict[str, np.ndarray]:
        assert isinstance(self.model, Linear)
        ends = np.cumsum([len(weigher.columns) for weigher in self.weighers.values()])
        return dict(zip(self.weighers, np.split(as_outputs(self.model.coef, binary), ends[:-1]), strict=True))
