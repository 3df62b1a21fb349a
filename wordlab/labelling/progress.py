"""How good the model is so far, whether more labels still pay, and which labels are probably wrong."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wordlab.labelling.labels import Labels
from wordlab.labelling.pool import UNLABELLED_ROWS, Pool
from wordlab.labelling.quick_model import decide
from wordlab.metrics.intervals import Bootstrap
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import default_metric, suitable_metric
from wordlab.metrics.target_kinds import Kind

FOLDS = 5
RESAMPLES = 500
CURVE_POINTS = 6
FEWEST_MEASURING = 10
RECENT_ANSWERS = 50  # the verdict looks back over so many, or over a fifth of all labels if that is more
# A model has settled if those labels changed so few of its answers. Chosen on the benchmark's validation rows.
SETTLED_CHANGE, SETTLED_KAPPA = 0.02, 0.9

Verdict = Literal["too early", "pays", "levelled off"]


@dataclass
class Point:
    """The score of a model that had the first so many labels, with its 95% interval."""

    labels: int
    value: float
    low: float
    high: float


@dataclass
class Progress:
    labels: int
    measuring: int  # how many of them measure the model
    at_random: bool  # False while those are the file's own labels
    metric: str  # its name for people
    curve: list[Point]  # empty while too few rows measure
    recent: int  # how many of the latest labels the next two figures are about
    changed: float | None  # the share of the unlabelled rows whose predicted answer they changed
    verdict: Verdict
    unseen_classes: int  # that no row has yet


def measure(pool: Pool, labels: Labels, points: int = CURVE_POINTS) -> Progress:
    """Every point of the curve is measured on the same rows, so its shape is surer than its level."""
    total, measuring = len(labels.rows), np.flatnonzero(labels.measuring)
    kind: Kind = "multilabel" if pool.multilabel else "binary" if len(labels.classes) == 2 else "multiclass"
    metric = suitable_metric(pool.metric or default_metric(kind), kind)
    recent = min(max(RECENT_ANSWERS, total // 5), total)

    curve, is_rising = [], False
    if len(measuring) >= FEWEST_MEASURING:
        folds = _folds(pool.units[labels.rows[measuring]])
        first = labels.from_file if labels.from_file else max(total // points, 1)
        sizes = sorted({*np.linspace(total, first, points).round().astype(int).tolist()})
        outputs = {
            size: _as_output(_held_out_scores(pool, labels, measuring, folds, size), pool.multilabel)
            for size in {*sizes, total - recent}
        }
        Y = labels.indicator[measuring]
        truth = Y.astype(np.int8) if pool.multilabel else Y.argmax(axis=1)
        predictions = Predictions(kind, labels.classes, "random", labels.rows[measuring], truth, folds, {})
        bootstrap = Bootstrap(predictions, pool.units[predictions.rows], RESAMPLES, seed=0)
        estimates = {size: bootstrap.estimate(metric, outputs[size]) for size in sizes}
        curve = [
            Point(size, each.value, each.low, each.high) for size, each in estimates.items() if each.low == each.low
        ]
        is_rising = bootstrap.paired(metric, outputs[total], outputs[total - recent]).verdict == "better"

    changed, kappa = _recent_change(pool, labels, recent)
    is_settled = (changed or 0) < SETTLED_CHANGE and kappa >= SETTLED_KAPPA
    verdict: Verdict = "levelled off" if is_settled and not is_rising else "pays"
    if total < 2 * RECENT_ANSWERS or not curve:
        verdict = "too early"
    unseen = int((~labels.indicator.any(axis=0)).sum())
    at_random = labels.measured_at_random
    return Progress(total, len(measuring), at_random, metric.display_name, curve, recent, changed, verdict, unseen)


def likely_wrong(pool: Pool, labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Positions in `labels`, the most doubtful first, and for each the answer of a model that did not see its row."""
    everything, Y = np.arange(len(labels.rows)), labels.indicator
    scores = _held_out_scores(pool, labels, everything, _folds(pool.units[labels.rows]), len(everything))
    if pool.multilabel:
        doubt = np.where(Y, -scores, scores).max(axis=1)
    else:
        doubt = np.where(Y, -np.inf, scores).max(axis=1) - scores[Y]
    order = np.argsort(-doubt, kind="stable")
    return order, decide(scores[order], pool.multilabel)


def _folds(units: np.ndarray) -> np.ndarray:
    """Units are dealt out in turn, in the order of their first rows."""
    _, firsts, unit = np.unique(units, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[unit] % FOLDS


def _held_out_scores(pool: Pool, labels: Labels, scored: np.ndarray, folds: np.ndarray, size: int) -> np.ndarray:
    """Score each fold by a model that has the first `size` labels, but for those of the fold's copies and groups."""
    units, scores = pool.units[labels.rows], np.zeros((len(scored), len(labels.classes)), np.float32)
    for fold in np.unique(folds):
        inside = scored[folds == fold]
        model = pool.fit(labels, np.flatnonzero(~np.isin(units[:size], units[inside])))
        scores[folds == fold] = model.scores(pool.vectors[labels.rows[inside]])
    return scores


def _as_output(scores: np.ndarray, multilabel: bool) -> Output:
    if multilabel:
        return Output((scores > 0).astype(np.int8), scores)
    return Output(scores.argmax(axis=1), scores - scores.mean(axis=1, keepdims=True))


def _recent_change(pool: Pool, labels: Labels, recent: int) -> tuple[float | None, float]:
    """How the latest labels changed the answers for unlabelled rows: the share that changed, and Cohen's kappa
    between the old answers and the new. Kappa also notices changes in a class that few rows have."""
    X = pool.vectors[pool.without_copies_of(labels.rows)[:UNLABELLED_ROWS]]
    if not len(X) or not recent:
        return None, 1.0
    before, now = (pool.fit(labels, slice(size)).predict(X) for size in (len(labels.rows) - recent, None))
    shares = before.mean(axis=0), now.mean(axis=0)
    by_chance = (shares[0] * (1 - shares[1]) + shares[1] * (1 - shares[0])).sum()
    # A model that gives every row one answer has learnt nothing yet, however steady it is.
    kappa = 1 - (before != now).mean(axis=0).sum() / by_chance if by_chance else 0.0
    return float((before != now).any(axis=1).mean()), float(kappa)
