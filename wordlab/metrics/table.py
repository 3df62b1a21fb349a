"""The table of metrics. To add one, register a `Metric`; wordlab/metrics/tallies.py shows how to write its tally.

Checking params.yaml reads this table, so NumPy is imported only when something is scored.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING, Literal

from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.registry import Registry

if TYPE_CHECKING:
    import numpy as np

    from wordlab.metrics.output import Output
    from wordlab.metrics.tallies import ScoredRows, Tally
    from wordlab.metrics.target_kinds import Kind

ONE_CLASS: "tuple[Kind, ...]" = ("binary", "multiclass")
CLASSES: "tuple[Kind, ...]" = (*ONE_CLASS, "multilabel")
SHARE = (0.0, 1.0)

Tallier = Callable[["ScoredRows"], Iterable["Tally"]]


@dataclass(frozen=True)
class Metric:
    name: str  # as in `search.metric` and the metrics files
    display_name: str
    explanation: str  # one sentence for the report
    targets: "tuple[Kind, ...]"  # the kinds of target that it suits
    tally: Tallier  # gives the parts, such as one for each label, whose mean is the metric
    lower_is_better: bool = False
    reads: Literal["decisions", "scores"] = "decisions"
    by_class: bool = False  # a rare class weighs as much in it as a common one
    bounds: tuple[float, float] = (-inf, inf)  # its intervals stay inside these

    def gain(self, difference: float) -> float:
        """A value or a difference, signed so that more is better."""
        return -difference if self.lower_is_better else difference


def _tally(name: str) -> Tallier:
    def tally(rows: "ScoredRows") -> Iterable["Tally"]:
        from wordlab.metrics import tallies

        return getattr(tallies, name)(rows)

    return tally


_BUILT_IN = [
    Metric(
        "accuracy",
        "accuracy",
        "The share of texts whose answer is wholly right.",
        CLASSES,
        _tally("accuracy"),
        bounds=SHARE,
    ),
    Metric(
        "balanced_accuracy",
        "balanced accuracy",
        "The share of each class's texts that were found, averaged so that a rare class counts as much as any.",
        ONE_CLASS,
        _tally("balanced_accuracy"),
        by_class=True,
        bounds=SHARE,
    ),
    Metric(
        "macro_f1",
        "macro F1",
        "Each class's balance of precision and recall, averaged so that a rare class counts as much as any.",
        CLASSES,
        _tally("macro_f1"),
        by_class=True,
        bounds=SHARE,
    ),
    Metric(
        "roc_auc",
        "ROC AUC",
        "The chance that a text with a label scores above a text without it; guessing gets 0.5.",
        CLASSES,
        _tally("roc_auc"),
        by_class=True,
        reads="scores",
        bounds=SHARE,
    ),
    Metric(
        "average_precision",
        "average precision",
        "The share of right answers on the way down the ranking to each text of the rare class; "
        "guessing gets that class's share of the texts.",
        CLASSES,
        _tally("average_precision"),
        by_class=True,
        reads="scores",
        bounds=SHARE,
    ),
    Metric(
        "rmse",
        "RMSE",
        "The root of the mean squared error: a typical miss, in the target's own units. Lower is better.",
        ("regression",),
        _tally("rmse"),
        lower_is_better=True,
        bounds=(0.0, inf),
    ),
]
METRICS: Registry[Metric] = Registry("metric", "wordlab.metrics", lambda: _BUILT_IN)

# What every evaluation reports for a kind of target. The first is the headline, unless `search.metric` names another.
REPORTED: "dict[Kind, tuple[str, ...]]" = {
    "binary": ("accuracy", "macro_f1", "roc_auc"),
    "multiclass": ("accuracy", "macro_f1"),
    "multilabel": ("roc_auc", "macro_f1", "accuracy"),
    "regression": ("rmse",),
}


def default_metric(kind: "Kind") -> str:
    return REPORTED[kind][0]


def suitable_metric(name: str, kind: "Kind") -> Metric:
    """The metric of this name, or an error if there is none or it cannot score this kind of target."""
    metric = METRICS.require(name)
    if kind not in metric.targets:
        allowed = [other.name for other in METRICS.values() if kind in other.targets]
        raise WordlabError(f"search.metric: '{name}' does not suit a {kind} task. {choices(name, allowed)}")
    return metric


def score(
    metric: str,
    kind: "Kind",
    y_true: "np.ndarray",
    output: "Output",
    weights: "np.ndarray | None" = None,
    folds: "np.ndarray | None" = None,
) -> float:
    """NaN where the metric is undefined. For out-of-fold answers, pass the fold that held each row out."""
    from wordlab.metrics.tallies import ScoredRows, mean_value

    return mean_value(suitable_metric(metric, kind).tally(ScoredRows.of(kind, y_true, output, folds)), weights)
