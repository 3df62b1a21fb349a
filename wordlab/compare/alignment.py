"""Two runs' predictions in the same terms: the same class numbers, or the same scale of the target."""

from dataclasses import replace

import numpy as np

from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.target_kinds import Kind

LOG_SCALE = "log(1 + target)"


def with_same_classes(old: Predictions, new: Predictions) -> tuple[Predictions, Predictions] | None:
    """Classes are matched by name. None if the runs' targets are of kinds that cannot be compared."""
    if (old.kind, old.classes) == (new.kind, new.classes):
        return old, new
    kinds = {old.kind, new.kind}
    if kinds == {"multilabel"}:
        shared = [name for name in old.classes if name in new.classes]
        return (_only_labels(old, shared), _only_labels(new, shared)) if shared else None
    if kinds <= {"binary", "multiclass"}:
        every = list(dict.fromkeys(old.classes + new.classes))
        return _renumbered(old, every), _renumbered(new, every)
    return None


def on_scale(predictions: Predictions, scale: str) -> Predictions:
    """A regression that was fitted on the other scale, on this one."""

    def converted(values: np.ndarray) -> np.ndarray:
        if scale != LOG_SCALE:
            return np.expm1(values)
        # A model of the plain target may predict a value that has no logarithm.
        return np.log1p(np.maximum(values, max(min(predictions.y_true.min(), 0), -0.999999)))

    systems = {name: Output(*[converted(output.y_pred)] * 2) for name, output in predictions.systems.items()}
    return replace(predictions, y_true=converted(predictions.y_true), systems=systems)


def _only_labels(predictions: Predictions, labels: list[str]) -> Predictions:
    kept = [predictions.classes.index(name) for name in labels]
    systems = {name: Output(each.y_pred[:, kept], each.scores[:, kept]) for name, each in predictions.systems.items()}
    return replace(predictions, classes=labels, y_true=predictions.y_true[:, kept], systems=systems)


def _renumbered(predictions: Predictions, classes: list[str]) -> Predictions:
    columns = [classes.index(name) for name in predictions.classes]
    numbers = np.array([*columns, -1])  # the last entry keeps a declined row at -1
    systems = {}
    for name, output in predictions.systems.items():
        # A class that the run never knew gets its lowest score.
        scores = np.full((len(output.scores), len(classes)), output.scores.min(initial=0))
        scores[:, columns] = output.scores
        systems[name] = Output(numbers[output.y_pred], scores)
    kind: Kind = "binary" if len(classes) == 2 else "multiclass"
    return replace(predictions, kind=kind, classes=classes, y_true=numbers[predictions.y_true], systems=systems)
