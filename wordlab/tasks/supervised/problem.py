"""Everything that a fit needs, in a form that can be sent to another machine."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import attrgetter
from typing import Self

import numpy as np
import pyarrow as pa

from wordlab.estimators.naive_bayes import contrasts
from wordlab.features.view_kinds import Encoded, Matrix, Transform, kind_of
from wordlab.features.weighting import TermWeighter
from wordlab.model.candidate import Candidate, LabelledWeighting
from wordlab.model.kinds import Hints
from wordlab.model.member import Inputs, Member, features
from wordlab.params.view import ViewParams
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.targets import Targets

UNLABELLED_ROWS = 20_000  # more would only slow the fits
_BETWEEN_WORDS = re.compile(r"[\s_./-]+|(?<=[a-z])(?=[A-Z])")  # of card_lost, rec.autos or LateDelivery


@dataclass
class Problem:
    """The encoded rows and their targets. It fits candidates to any subset of the rows, here or on a cluster."""

    views: Mapping[str, ViewParams]
    encoded: Mapping[str, Encoded]
    targets: Targets
    class_names: Mapping[str, Matrix] = field(default_factory=dict)  # encoded, for the views of kinds that take hints

    @classmethod
    def of(cls, study: Study[SupervisedStudy], candidates: Iterable[Candidate]) -> Self:
        candidates, targets = list(candidates), Targets.of(study)
        names = sorted({view for candidate in candidates for view in candidate.views})
        views = {name: study.params.views[name] for name in names}
        hinted = {view for each in candidates if each.model_kind.fit_with_hints for view in each.views}
        class_names = {name: _encode_names(views[name], targets) for name in hinted if targets.target.is_multiclass}
        return cls(views, {name: study.encoded(name) for name in names}, targets, class_names)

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
        positive = self.targets.target.output_targets(self.targets.y[rows], len(self.targets.classes))
        X, group_ids = transform.transform(encoded.matrix, rows), None if groups is None else groups[rows]
        strength = contrasts(X, positive, group_ids, weighting.contrast_alpha) ** weighting.contrast
        return replace(transform, idf=transform.idf * strength)

    def fit(self, candidates: Sequence[Candidate], rows: np.ndarray) -> Iterator[Member]:
        """Fit candidates that share a weighting to these rows, and to nothing else."""
        transforms = self.transforms(candidates[0].weighting, rows)
        X, y, classes = features(transforms, self.inputs(rows)), self.targets.y[rows], len(self.targets.classes)
        for kind, of_one_kind in groupby(candidates, attrgetter("model_kind")):
            alike, member = list(of_one_kind), kind.member()
            if kind.fit_together:
                models = zip(alike, kind.fit_together(alike, X, y, classes), strict=True)
                yield from (member(each, self.views, transforms, model) for each, model in models)
            else:
                hints = self._hints(transforms) if kind.fit_with_hints else None
                yield from (member.fit(each, self.views, transforms, X, y, classes, hints) for each in alike)

    def _hints(self, transforms: Mapping[str, Transform]) -> Hints:
        unlabelled = np.random.default_rng(0).permutation(self.targets.score)[:UNLABELLED_ROWS]
        names = features(transforms, Inputs(self.class_names)) if transforms.keys() <= self.class_names.keys() else None
        return Hints(names, features(transforms, self.inputs(unlabelled)))

    def score(self, candidates: Sequence[Candidate], fitting: np.ndarray, scored: np.ndarray) -> list[np.ndarray]:
        """The scores of some rows under each candidate, fitted on others."""
        inputs, X, scores = self.inputs(scored), None, []
        for member in self.fit(candidates, fitting):
            X = features(member.transforms, inputs) if X is None else X
            scores.append(member.scores(inputs, X))
        return scores


def _encode_names(view: ViewParams, targets: Targets) -> Matrix:
    texts = [_BETWEEN_WORDS.sub(" ", name) for name in targets.classes]
    return kind_of(view).encode([pa.array(texts)], view).matrix
