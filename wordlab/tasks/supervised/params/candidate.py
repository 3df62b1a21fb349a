"""One point of a grid: a weighting and the model fitted on it."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveFloat

from wordlab.params.base import Seed
from wordlab.params.features import Weighting
from wordlab.runtime.errors import choices

MARGIN_KINDS = ("svm", "logistic", "nbsvm", "nb_logistic")
BAYES_KINDS = ("multinomial_nb", "complement_nb", "spreadsheet_nb")
KINDS = (*MARGIN_KINDS, *BAYES_KINDS, "sgd", "ridge")
_READ_BY = {
    "C": MARGIN_KINDS,
    "solver": MARGIN_KINDS,
    "intercept": (*MARGIN_KINDS, "sgd", "ridge"),
    "alpha": ("nbsvm", "nb_logistic", "multinomial_nb", "complement_nb", "ridge"),
    "beta": ("nbsvm", "nb_logistic"),
    "ratio": ("nbsvm", "nb_logistic"),
    "word_vectors": ("svm", "logistic"),
}


def _known_kind(kind: str) -> str:
    if kind not in KINDS and "." not in kind:
        raise ValueError(
            f"'{kind}' is not a model. {choices(kind, KINDS)} "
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

    def reads(self, key: str) -> bool:
        """Whether the parameter has any effect on this candidate."""
        if key == "contrast_alpha":
            return self.contrast > 0
        if key == "options":
            return self.kind not in BAYES_KINDS and (self.kind not in MARGIN_KINDS or self.solver == "sklearn")
        if key == "tol":
            return self.kind in MARGIN_KINDS and self.solver == "wordlab"
        return key not in _READ_BY or self.kind in _READ_BY[key]

    @property
    def weighting(self) -> LabelledWeighting:
        values = {name: getattr(self, name) for name in LabelledWeighting.model_fields}
        return LabelledWeighting.model_construct(**values)
