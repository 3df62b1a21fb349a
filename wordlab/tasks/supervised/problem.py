"""Everything that a fit needs, in a form that can be sent to another machine."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.estimators.naive_bayes import contrasts
from wordlab.features.counts import Counts
from wordlab.features.weighting import TermWeighter
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.kinds.fitting import fit_linear, label_columns
from wordlab.tasks.supervised.model.member import Member, features
from wordlab.tasks.supervised.params.candidate import Candidate, LabelledWeighting
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.targets import Targets


@dataclass
class Problem:
    counts: dict[str, Counts]
    floors: dict[str, int]  # each view's min_df
    targets: Targets

    @classmethod
    def of(cls, study: Study[SupervisedStudy], candidates: Iterable[Candidate]) -> Self:
        views = sorted({view for candidate in candidates for view in candidate.views})
        floors = {view: study.params.views[view].min_df for view in views}
        return cls({view: study.counts(view) for view in views}, floors, Targets.of(study))

    @property
    def matrices(self) -> dict[str, csr_matrix]:
        return {view: counts.matrix for view, counts in self.counts.items()}

    def weighers(self, weighting: LabelledWeighting, rows: np.ndarray) -> dict[str, TermWeighter]:
        return {view: self._weigher(view, weighting, rows) for view in weighting.views}

    def _weigher(self, view: str, weighting: LabelledWeighting, rows: np.ndarray) -> TermWeighter:
        # A view's min_df was applied over all rows. Applied again here, no test row can keep a term in.
        floored = weighting.model_copy(update={"view": view, "min_df": max(weighting.min_df, self.floors[view])})
        counts, groups = self.counts[view], self.targets.groups
        weigher = TermWeighter.fit(counts, rows, floored, groups)
        if not weighting.contrast:
            return weigher
        positive = label_columns(self.targets.y[rows], len(self.targets.classes))
        X, voices = weigher.transform(counts.matrix, rows), None if groups is None else groups[rows]
        strength = contrasts(X, positive, voices, weighting.contrast_alpha) ** weighting.contrast
        return replace(weigher, idf=weigher.idf * strength)

    def fit(self, candidates: Sequence[Candidate], rows: np.ndarray) -> Iterator[Member]:
        """Fit candidates that share a weighting to these rows, and to nothing else."""
        weighers = self.weighers(candidates[0].weighting, rows)
        X, y = features(weighers, self.matrices, rows), self.targets.y[rows]
        for candidate in candidates:
            yield Member(candidate, weighers, fit_linear(candidate, X, y, len(self.targets.classes)))

    def score(self, candidates: Sequence[Candidate], fitting: np.ndarray, scored: np.ndarray) -> list[np.ndarray]:
        """The scores of some rows under each candidate, fitted on others."""
        X, scores = None, []
        for member in self.fit(candidates, fitting):
            X = features(member.weighers, self.matrices, scored) if X is None else X
            scores.append(member.scores(self.matrices, scored, X))
        return scores
