"""One fitted candidate: from the rows of its views to scores. It saves, loads and explains itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from scipy.sparse import csr_matrix, hstack, issparse

from wordlab.features.view_kinds import Arrays, Matrix, Transform, kind_of
from wordlab.metrics.target_kinds import TargetKind
from wordlab.model.candidate import Candidate
from wordlab.model.kinds import Hints
from wordlab.model.model_files import prefixed, under
from wordlab.model.scorers import Linear, Scorer
from wordlab.params.view import ViewParams


@dataclass
class Inputs:
    """Texts to score: some rows of an encoded corpus, or new texts with their encodings."""

    matrices: Mapping[str, Matrix]  # by view
    rows: np.ndarray | None = None
    columns: Mapping[str, list[str]] | None = None  # of new texts only


@dataclass
class Contributions:
    """One text's score for one output: `bias`, plus each view's row times its slopes, plus `other`."""

    bias: float
    slopes: dict[str, np.ndarray]
    other: dict[str, float] = field(default_factory=dict)  # what belongs to no word, by the name to show


def features(transforms: Mapping[str, Transform], inputs: Inputs) -> Matrix:
    """The views side by side, each transformed on its own."""
    blocks = [transform.transform(inputs.matrices[view], inputs.rows) for view, transform in transforms.items()]
    if len(blocks) == 1:
        return blocks[0]
    return hstack(list(map(csr_matrix, blocks)), "csr") if any(map(issparse, blocks)) else np.hstack(blocks)


@dataclass
class Member:
    """One fitted candidate of a blend: how it weighs each view's rows, and the model that scores them."""

    candidate: Candidate
    views: Mapping[str, ViewParams]
    transforms: dict[str, Transform]
    model: Scorer

    @classmethod
    def fit(
        cls,
        candidate: Candidate,
        views: Mapping[str, ViewParams],
        transforms: dict[str, Transform],
        X: Matrix,
        y: np.ndarray,
        classes: int,
        hints: Hints | None = None,
    ) -> Self:
        kind = candidate.model_kind
        if hints and kind.fit_with_hints:
            return cls(candidate, views, transforms, kind.fit_with_hints(candidate, X, y, classes, hints))
        X = X if kind.takes_dense or issparse(X) else csr_matrix(X)
        return cls(candidate, views, transforms, kind.fit(candidate, X, y, classes))

    def scores(self, inputs: Inputs, X: "Matrix | None" = None) -> np.ndarray:
        """`X` spares the transforms' work where another member with the same ones has done it."""
        return self.model.scores(features(self.transforms, inputs) if X is None else X)

    @property
    def savable(self) -> bool:
        return isinstance(self.model, Linear)

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {"coef": self._linear.coef, "intercept": self._linear.intercept}
        for view, transform in self.transforms.items():
            arrays |= prefixed(view, transform.arrays())
        return arrays

    @classmethod
    def load(
        cls, candidate: Candidate, views: Mapping[str, ViewParams], widths: Mapping[str, int], arrays: Arrays
    ) -> Self:
        """From `arrays`, and the width of each view's rows. Raises ValueError if they do not agree."""
        transforms = {
            name: kind_of(views[name]).load_transform(candidate.weighting, under(name, arrays), widths[name])
            for name in candidate.views
        }
        linear = Linear(arrays["coef"], arrays["intercept"])
        if linear.coef.shape != (sum(transform.size for transform in transforms.values()), len(linear.intercept)):
            raise ValueError("its weights do not match its features")
        return cls(candidate, views, transforms, linear)

    def coef_by_view(self, target: TargetKind) -> dict[str, np.ndarray]:
        """Features by outputs."""
        ends = np.cumsum([transform.size for transform in self.transforms.values()])
        return dict(zip(self.transforms, np.split(target.as_outputs(self._linear.coef), ends[:-1]), strict=True))

    def explain(self, inputs: Inputs, target: TargetKind, output: int) -> Contributions:
        """`inputs` holds one text."""
        contributions = Contributions(float(target.as_outputs(self._linear.intercept)[output]), {})
        for view, coef in self.coef_by_view(target).items():
            slopes, offset = self.transforms[view].slopes(inputs.matrices[view], coef[:, output])
            contributions.slopes[view] = slopes
            contributions.bias += offset
        return contributions

    @property
    def _linear(self) -> Linear:
        assert isinstance(self.model, Linear)
        return self.model
