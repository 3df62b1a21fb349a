"""One point of a grid: a weighting and the model fitted on it."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveFloat

from wordlab.model.kinds import MODEL_KINDS, ModelKind, model_kind
from wordlab.params.base import Seed
from wordlab.params.features import Weighting
from wordlab.runtime.errors import choices

_MODEL_SETTINGS = ("C", "alpha", "beta", "ratio", "word_vectors", "intercept", "solver", "tol", "options")


def _known_kind(kind: str) -> str:
    if "." not in kind and kind not in MODEL_KINDS:
        raise ValueError(
            f"'{kind}' is not a model. {choices(kind, MODEL_KINDS)} "
            "The full name of a scikit-learn estimator, such as sklearn.linear_model.Perceptron, also works."
        )
    return kind


def _enough_dimensions(size: int) -> int:
    if size == 1:
        raise ValueError("In one dimension every term has the same vector. Give a size such as 200, or 0 for none.")
    return size


class LabelledWeighting(Weighting):
    """A weighting that may also look at the training labels."""

    contrast: Annotated[float, Field(ge=0, le=4)] = 0.0
    contrast_alpha: PositiveFloat = 1.0


class Candidate(LabelledWeighting):
    kind: Annotated[str, AfterValidator(_known_kind)] = "svm"
    C: PositiveFloat = 1.0
    alpha: PositiveFloat = 1.0
    beta: Annotated[float, Field(ge=0, le=1)] = 1.0
    ratio: Literal["mass", "documents"] = "mass"
    word_vectors: Annotated[int, Field(ge=0, le=1000), AfterValidator(_enough_dimensions)] = 0
    intercept: bool = True
    solver: Literal["wordlab", "sklearn"] = "wordlab"
    tol: PositiveFloat = 0.01
    seed: Seed = 0
    options: dict[str, Any] = {}

    @property
    def model_kind(self) -> ModelKind:
        return model_kind(self.kind)

    def reads(self, key: str) -> bool:
        """Whether the parameter has any effect on this candidate."""
        if key == "contrast_alpha":
            return self.contrast > 0
        if key == "layer":
            return self.layer is not None
        if key not in _MODEL_SETTINGS:
            return True
        settings = self.model_kind.settings
        if "solver" in settings and key in ("tol", "options"):  # ours takes the one, scikit-learn's the other
            return (key == "tol") == (self.solver == "wordlab")
        return key in settings

    @property
    def effective(self) -> str:
        """Its settings that have an effect. Candidates that agree in this are the same model."""
        return repr([(key, value) for key, value in self if self.reads(key)])

    @property
    def weighting(self) -> LabelledWeighting:
        values = {name: getattr(self, name) for name in LabelledWeighting.model_fields}
        return LabelledWeighting.model_construct(**values)
