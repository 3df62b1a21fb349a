"""The four kinds of target, each with everything that depends on which it is.

`y` holds class numbers, a 0/1 column for each label, or numbers. A model has one *output* for two classes (the second's
lead over the first) and for a number, and otherwise one for each class.
"""

from abc import ABC, abstractmethod
from typing import Any, Literal

import numpy as np

Kind = Literal["binary", "multiclass", "multilabel", "regression"]
# y_pred, and scores with a column for each class; for a number, y_pred twice
OutputArrays = tuple[np.ndarray, np.ndarray]


def _expit(logits: np.ndarray) -> np.ndarray:
    from scipy.special import expit  # slow to import, and the report needs only the kinds' names

    return expit(logits)


class TargetKind(ABC):
    """What a model predicts, and how its raw outputs turn into answers."""

    name: Kind
    numeric = False  # a number, with no classes
    is_multilabel = False  # a row may have any number of labels
    is_multiclass = False  # the outputs share one probability between them

    def outputs(self, classes: int) -> int:
        return classes

    def as_outputs(self, scores: np.ndarray) -> np.ndarray:
        """From an estimator's scores, which may have a column for each of two classes."""
        return scores

    def indicator(self, y: np.ndarray, classes: int) -> np.ndarray:
        """Rows by classes: whether the row has the class."""
        return y[:, None] == np.arange(classes)

    def output_targets(self, y: np.ndarray, classes: int) -> np.ndarray:
        """Rows by outputs: what each output is fitted to."""
        return self.indicator(y, classes)

    @abstractmethod
    def link(self, logits: np.ndarray) -> np.ndarray:
        """From the outputs' logits to estimates of `output_targets`."""

    @abstractmethod
    def decide(self, outputs: np.ndarray) -> OutputArrays:
        """The answers of an uncalibrated model, whose scores only rank."""

    def decide_calibrated(self, logits: np.ndarray, thresholds: np.ndarray) -> OutputArrays:
        """The answers of a calibrated model, with probabilities."""
        return logits.argmax(axis=1), self.link(logits)

    def constant(self, y: np.ndarray, classes: int, rows: int) -> OutputArrays:
        """What a model that reads no text would answer for `rows` texts, having learnt from `y`."""
        shares = np.tile(np.bincount(y, minlength=classes) / len(y), (rows, 1))
        return shares.argmax(axis=1), shares

    def named(self, y: np.ndarray, classes: list[str]) -> list[Any]:
        """For each row its class, its list of labels or its number."""
        return [classes[number] for number in y.tolist()]


class Binary(TargetKind):
    name = "binary"

    def outputs(self, classes: int) -> int:
        return 1

    def as_outputs(self, scores: np.ndarray) -> np.ndarray:
        return scores[..., 1:] - scores[..., :1] if scores.shape[-1] == 2 else scores

    def output_targets(self, y: np.ndarray, classes: int) -> np.ndarray:
        return y[:, None] == 1

    def link(self, logits: np.ndarray) -> np.ndarray:
        return _expit(logits)

    def decide(self, outputs: np.ndarray) -> OutputArrays:
        scores = outputs * [-1, 1] if outputs.shape[1] == 1 else outputs
        return scores.argmax(axis=1), scores

    def decide_calibrated(self, logits: np.ndarray, thresholds: np.ndarray) -> OutputArrays:
        return (logits[:, 0] > 0).astype(np.int64), _expit(logits * [-1, 1])


class Multiclass(TargetKind):
    name = "multiclass"
    is_multiclass = True

    def link(self, logits: np.ndarray) -> np.ndarray:
        from scipy.special import softmax

        return softmax(logits, axis=1) if len(logits) else logits

    def decide(self, outputs: np.ndarray) -> OutputArrays:
        return outputs.argmax(axis=1), outputs


class Multilabel(TargetKind):
    name = "multilabel"
    is_multilabel = True

    def indicator(self, y: np.ndarray, classes: int) -> np.ndarray:
        return y.astype(bool)

    def link(self, logits: np.ndarray) -> np.ndarray:
        return _expit(logits)

    def decide(self, outputs: np.ndarray) -> OutputArrays:
        return (outputs > 0).astype(np.int8), outputs

    def decide_calibrated(self, logits: np.ndarray, thresholds: np.ndarray) -> OutputArrays:
        probabilities = _expit(logits)
        return (probabilities > thresholds).astype(np.int8), probabilities

    def constant(self, y: np.ndarray, classes: int, rows: int) -> OutputArrays:
        shares = np.tile(y.mean(axis=0), (rows, 1))
        return (shares > 0.5).astype(np.int8), shares

    def named(self, y: np.ndarray, classes: list[str]) -> list[Any]:
        return [[name for name, on in zip(classes, row, strict=True) if on] for row in y.tolist()]


class Regression(TargetKind):
    name = "regression"
    numeric = True

    def outputs(self, classes: int) -> int:
        return 1

    def output_targets(self, y: np.ndarray, classes: int) -> np.ndarray:
        return y[:, None]

    def link(self, logits: np.ndarray) -> np.ndarray:
        return logits

    def decide(self, outputs: np.ndarray) -> OutputArrays:
        return outputs[:, 0], outputs[:, 0]

    def decide_calibrated(self, logits: np.ndarray, thresholds: np.ndarray) -> OutputArrays:
        return self.decide(logits)

    def constant(self, y: np.ndarray, classes: int, rows: int) -> OutputArrays:
        return np.full(rows, y.mean()), np.full(rows, y.mean())

    def named(self, y: np.ndarray, classes: list[str]) -> list[Any]:
        return y.tolist()


TARGET_KINDS: dict[str, TargetKind] = {kind.name: kind for kind in (Binary(), Multiclass(), Multilabel(), Regression())}


def has_class(y: np.ndarray, number: int) -> np.ndarray:
    """One column of `indicator`, for any kind of target that has classes."""
    return y[:, number] == 1 if y.ndim == 2 else y == number
