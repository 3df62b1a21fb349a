"""The table of model kinds. To add one, register a `ModelKind`.

Checking params.yaml reads this table, so each kind imports its numerical code only when it is fitted.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from wordlab.params.view import ViewParams
from wordlab.runtime.registry import Registry

if TYPE_CHECKING:
    import numpy as np

    from wordlab.model.candidate import Candidate
    from wordlab.model.member import Member
    from wordlab.tasks.supervised.kinds.scorers import Scorer

# (candidate, X, y, number of classes). `y` has class numbers, a 0/1 column for each label, or, with 0 classes, targets.
Fit = Callable[["Candidate", Any, "np.ndarray", int], "Scorer"]


@dataclass(frozen=True)
class Hints:
    """What a fit may know beside its labelled rows, as features like theirs. Never test rows."""

    names: "np.ndarray | None" = None  # of the classes, if there are more than two and a row has only one
    unlabelled: "np.ndarray | None" = None


def _plain_member() -> "type[Member]":
    from wordlab.model.member import Member

    return Member


@dataclass(frozen=True)
class ModelKind:
    name: str  # the value of `kind:` in params.yaml
    fit: Fit
    settings: tuple[str, ...] = ()  # the keys of a candidate that it reads, beside the weighting and the seed
    tasks: tuple[str, ...] = ("classify",)
    probabilities: bool = False  # its scores are log-odds, and not only a ranking
    takes_dense: bool = False  # otherwise the features of a dense view reach it as a sparse matrix
    check: Callable[["Candidate", Mapping[str, ViewParams]], None] | None = None  # raises `Misplaced`
    member: Callable[[], "type[Member]"] = _plain_member  # for a kind that scores, saves or explains in its own way
    # Used in place of `fit` wherever there are hints. The kind's views must be dense.
    fit_with_hints: Callable[["Candidate", Any, "np.ndarray", int, Hints], "Scorer"] | None = None


def _fit_margin(logistic: bool, on_ratios: bool) -> Fit:
    def fit(candidate: "Candidate", X: Any, y: "np.ndarray", classes: int) -> "Scorer":
        from wordlab.tasks.supervised.kinds.margin import fit_margin_kind

        return fit_margin_kind(candidate, X, y, classes, logistic, on_ratios)

    return fit


def _fit_naive_bayes(complement: bool) -> Fit:
    def fit(candidate: "Candidate", X: Any, y: "np.ndarray", classes: int) -> "Scorer":
        from wordlab.estimators.naive_bayes import naive_bayes
        from wordlab.tasks.supervised.kinds.scorers import Linear, label_columns

        exclusive = y.ndim == 1 and classes > 2
        return Linear(*naive_bayes(X, label_columns(y, classes), candidate.alpha, complement, exclusive))

    return fit


def _fit_sgd(candidate: "Candidate", X: Any, y: "np.ndarray", classes: int) -> "Scorer":
    from wordlab.tasks.supervised.kinds.scikit_learn import fit_sgd

    return fit_sgd(candidate, X, y, classes)


def _fit_ridge(candidate: "Candidate", X: Any, y: "np.ndarray", classes: int) -> "Scorer":
    from wordlab.tasks.supervised.kinds.scikit_learn import fit_ridge

    return fit_ridge(candidate, X, y)


def _fit_named(candidate: "Candidate", X: Any, y: "np.ndarray", classes: int) -> "Scorer":
    from wordlab.tasks.supervised.kinds.scikit_learn import fit_named

    return fit_named(candidate, X, y, classes)


def _fit_discriminant(candidate: "Candidate", X: Any, y: "np.ndarray", classes: int) -> "Scorer":
    from wordlab.tasks.supervised.kinds.dense import fit_discriminant

    return fit_discriminant(candidate, X, y, classes)


def _fit_prototypes(
    candidate: "Candidate", X: Any, y: "np.ndarray", classes: int, hints: Hints | None = None
) -> "Scorer":
    from wordlab.tasks.supervised.kinds.dense import fit_prototypes

    return fit_prototypes(candidate, X, y, classes, hints or Hints())


def _fit_dense_logistic(candidate: "Candidate", X: Any, y: "np.ndarray", classes: int) -> "Scorer":
    from wordlab.tasks.supervised.kinds.dense import fit_logistic

    return fit_logistic(candidate, X, y, classes)


def _needs_vectors(candidate: "Candidate", views: Mapping[str, ViewParams]) -> None:
    from wordlab.features.view_kinds import kind_of
    from wordlab.params.messages import Misplaced

    for name in (name for name in candidate.views if kind_of(views[name]).sparse):
        raise Misplaced(
            ("kind",),
            f"{candidate.kind} needs an encoder's vectors, and view '{name}' has counts. Choose another kind.",
        )


def _needs_counts(candidate: "Candidate", views: Mapping[str, ViewParams]) -> None:
    from wordlab.features.view_kinds import kind_of
    from wordlab.params.messages import Misplaced

    for name in (name for name in candidate.views if not kind_of(views[name]).sparse):
        raise Misplaced(("kind",), f"{candidate.kind} needs counts, and view '{name}' has none. Choose another kind.")


def _built_in() -> Iterator[ModelKind]:
    margin = ("C", "solver", "intercept", "tol", "options")
    plain, on_ratios = (*margin, "word_vectors"), (*margin, "alpha", "beta", "ratio")
    yield ModelKind("svm", _fit_margin(logistic=False, on_ratios=False), plain)
    yield ModelKind("logistic", _fit_margin(logistic=True, on_ratios=False), plain, probabilities=True)
    yield ModelKind("nbsvm", _fit_margin(logistic=False, on_ratios=True), on_ratios, check=_needs_counts)
    yield ModelKind(
        "nb_logistic", _fit_margin(logistic=True, on_ratios=True), on_ratios, probabilities=True, check=_needs_counts
    )
    yield ModelKind("multinomial_nb", _fit_naive_bayes(complement=False), ("alpha",), check=_needs_counts)
    yield ModelKind("complement_nb", _fit_naive_bayes(complement=True), ("alpha",), check=_needs_counts)
    yield ModelKind("sgd", _fit_sgd, ("intercept", "options"))
    yield ModelKind("ridge", _fit_ridge, ("alpha", "intercept", "options"), tasks=("regress",), takes_dense=True)
    on_vectors = partial(ModelKind, takes_dense=True, check=_needs_vectors)
    yield on_vectors("discriminant", _fit_discriminant, ("alpha",))
    yield on_vectors("prototypes", _fit_prototypes, ("alpha",), fit_with_hints=_fit_prototypes)
    yield on_vectors("dense_logistic", _fit_dense_logistic, ("C",), probabilities=True)


MODEL_KINDS = Registry[ModelKind]("model", "wordlab.model_kinds", _built_in)
_ANY_ESTIMATOR = ModelKind("", _fit_named, ("options",), tasks=("classify", "regress"), takes_dense=True)


def model_kind(name: str) -> ModelKind:
    """A kind of the table or, for a dotted name, the scikit-learn estimator that it names."""
    return replace(_ANY_ESTIMATOR, name=name) if "." in name else MODEL_KINDS.require(name)
