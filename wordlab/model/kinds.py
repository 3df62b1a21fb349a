"""The table of model kinds. To add one, register a `ModelKind`.

Checking params.yaml and opening a model both read this table, so it only names the code that fits each kind.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from wordlab.features.view_kinds import kind_of
from wordlab.params.messages import ParamError
from wordlab.params.view import ViewParams
from wordlab.runtime.deferred import Deferred
from wordlab.runtime.registry import Registry

if TYPE_CHECKING:
    import numpy as np

    from wordlab.model.scorers import Scorer

# (candidate, X, y, number of classes). `y` has class numbers, a 0/1 column for each label, or, with 0 classes, targets.
Fit = Callable[[Any, Any, "np.ndarray", int], "Scorer"]


@dataclass(frozen=True)
class Hints:
    """What a fit may know beside its labelled rows, as features like theirs. Never test rows."""

    names: "np.ndarray | None" = None  # of the classes, if there are more than two and a row has only one
    unlabelled: "np.ndarray | None" = None


@dataclass(frozen=True)
class ModelKind:
    """One value of `kind:` in params.yaml: how it is fitted, and which settings and views it takes."""

    name: str
    fit: Fit
    settings: tuple[str, ...] = ()  # the keys of a candidate that it reads, beside the weighting and the seed
    tasks: tuple[str, ...] = ("classify",)
    probabilities: bool = False  # its scores are log-odds, and not only a ranking
    takes_dense: bool = False  # otherwise the features of a dense view reach it as a sparse matrix
    check: Callable[[Any, Mapping[str, ViewParams]], None] | None = None  # given a candidate; raises `ParamError`
    # Gives the class of its members, for a kind that scores, saves or explains in its own way.
    member: Callable[[], Any] = Deferred("wordlab.model.member:Member").load
    # Used in place of `fit` wherever there are hints. The kind's views must be dense.
    fit_with_hints: Callable[[Any, Any, "np.ndarray", int, Hints], "Scorer"] | None = None
    # Used in place of `fit` for candidates that share their features, where that is quicker than one by one. It gives a
    # model for each candidate, and each must be the one that `fit` gives.
    fit_together: Callable[[Sequence[Any], Any, "np.ndarray", int], Sequence["Scorer"]] | None = None


def _needs_vectors(candidate: Any, views: Mapping[str, ViewParams]) -> None:
    for name in (name for name in candidate.views if kind_of(views[name]).sparse):
        raise ParamError(
            ("kind",),
            f"{candidate.kind} needs an encoder's vectors, and view '{name}' has counts. Choose another kind.",
        )


def _needs_counts(candidate: Any, views: Mapping[str, ViewParams]) -> None:
    for name in (name for name in candidate.views if not kind_of(views[name]).sparse):
        raise ParamError(("kind",), f"{candidate.kind} needs counts, and view '{name}' has none. Choose another kind.")


def _built_in() -> Iterator[ModelKind]:
    on_counts = partial(ModelKind, check=_needs_counts)
    on_vectors = partial(ModelKind, takes_dense=True, check=_needs_vectors)

    margin = Deferred("wordlab.tasks.supervised.kinds.margin:fit_margin_kind")
    solving = ("C", "solver", "intercept", "tol", "options")
    plain, on_ratios = (*solving, "word_vectors"), (*solving, "alpha", "beta", "ratio")
    yield ModelKind("svm", partial(margin, logistic=False, on_ratios=False), plain)
    yield ModelKind("logistic", partial(margin, logistic=True, on_ratios=False), plain, probabilities=True)
    yield on_counts("nbsvm", partial(margin, logistic=False, on_ratios=True), on_ratios)
    yield on_counts("nb_logistic", partial(margin, logistic=True, on_ratios=True), on_ratios, probabilities=True)

    bayes = Deferred("wordlab.tasks.supervised.kinds.bayes:fit_naive_bayes")
    yield on_counts("multinomial_nb", partial(bayes, complement=False), ("alpha",))
    yield on_counts("complement_nb", partial(bayes, complement=True), ("alpha",))

    sgd = Deferred("wordlab.tasks.supervised.kinds.scikit_learn:fit_sgd")
    ridge = Deferred("wordlab.tasks.supervised.kinds.scikit_learn:fit_ridge")
    ridges = Deferred("wordlab.tasks.supervised.kinds.scikit_learn:fit_ridges")
    yield ModelKind("sgd", sgd, ("intercept", "options"))
    yield ModelKind(
        "ridge", ridge, ("alpha", "intercept", "options"), ("regress",), takes_dense=True, fit_together=ridges
    )

    discriminant = Deferred("wordlab.tasks.supervised.kinds.dense:fit_discriminant")
    prototypes = Deferred("wordlab.tasks.supervised.kinds.dense:fit_prototypes")
    logistic = Deferred("wordlab.tasks.supervised.kinds.dense:fit_logistic")
    yield on_vectors("discriminant", discriminant, ("alpha",))
    yield on_vectors("prototypes", prototypes, ("alpha",), fit_with_hints=prototypes)
    yield on_vectors("dense_logistic", logistic, ("C",), probabilities=True)


MODEL_KINDS = Registry[ModelKind]("model", "wordlab.model_kinds", _built_in)
_ANY_ESTIMATOR = ModelKind(
    "",
    Deferred("wordlab.tasks.supervised.kinds.scikit_learn:fit_named"),
    ("options",),
    tasks=("classify", "regress"),
    takes_dense=True,
)


def model_kind(name: str) -> ModelKind:
    """A kind of the table or, for a dotted name, the scikit-learn estimator that it names."""
    return replace(_ANY_ESTIMATOR, name=name) if "." in name else MODEL_KINDS.require(name)
