"""Everything that a fit needs, in a form that can be sent to another machine."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from wordlab.estimators.naive_bayes import contrasts
from wordlab.features.view_kinds import Encoded, Matrix, Transform, kind_of
from wordlab.features.weighting import TermWeighter
from wordlab.params.view import ViewParams
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.model.member import Inputs, Member, features
from wordlab.tasks.supervised.params.candidate import Candidate, LabelledWeighting
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.targets import Targets


@dataclass
class Problem:
    views: Mapping[str, ViewParams]
    encoded: Mapping[str, Encoded]
    targets: Targets

    @classmethod
    def of(cls, study: Study[SupervisedStudy], candidates: Iterable[Candidate]) -> Self:
        names = sorted({view for candidate in candidates for view in candidate.views})
        views = {name: study.params.views[name] for name in names}
        return cls(views, {name: study.encoded(name) for name in names}, Targets.of(study))

    @property
    def matrices(self) -> dict[str, Matrix]:
        return {view: encoded.matrix for view, encoded in self.encoded.items()}

    def inputs(self, rows: np.ndarray) -> Inputs:
        return Inputs(self.matrices, rows)

    def transforms(self, weighting: LabelledWeighting, rows: np.ndarray) -> dict[str, Transform]:
        return {name: self._transform(name, weighting, rows) for name in weighting.views}

    def _transform(self, name: str, weighting: LabelledWeighting, rows: np.ndarray) -> Transform:
        view, encoded, groups = self.views[name], self.encoded[name], self.targets.groups
        transform = kind_of(view).fit_transform(
            view, encoded, rows, weighting.model_copy(update={"view": name}), groups
        )
        if not (weighting.contrast and isinstance(transform, TermWeighter)):
            return transform
        positive = self.targets.target.wanted(self.targets.y[rows], len(self.targets.classes))
        X, group_ids = transform.transform(encoded.matrix, rows), None if groups is None else groups[rows]
        strength = contrasts(X, positive, group_ids, weighting.contrast_alpha) ** weighting.contrast
        return replace(transform, idf=transform.idf * strength)

    def fit(self, candidates: Sequence[Candidate], rows: np.ndarray) -> Iterator[Member]:
        """Fit candidates that share a weighting to these rows, and to nothing else."""
        transforms = self.transforms(candidates[0].weighting, rows)
        X, y = features(transforms, self.inputs(rows)), self.targets.y[rows]
        for candidate in candidates:
            yield candidate.model_kind.member().fit(candidate, self.views, transforms, X, y, len(self.targets.classes))

    def score(self, candidates: Sequence[Candidate], fitting: np.ndarray, scored: np.ndarray) -> list[np.ndarray]:
        """The scores of some rows under each candidate, fitted on others."""
        inputs, X, scores = self.inputs(scored), None, []
        for member in self.fit(candidates, fitting):
            X = features(member.transforms, inputs) if X is None else X
            scores.append(member.scores(inputs, X))
        return scores
