"""Adds members' scores up into probabilities. One fit, on out-of-fold scores, both weighs and calibrates them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from wordlab.metrics.target_kinds import TARGET_KINDS, OutputArrays, TargetKind
from wordlab.model.temperature import KNOTS, factors, fit_inverse_temperatures

FITTING_CELLS = 2_000_000  # scores per member; more would not move a handful of weights
TEMPERATURE_ROWS = 1000  # fewer cannot place the knots
THRESHOLD_POSITIVES = 5  # with fewer, the best cut is luck
PARTS = ("weights", "bias", "thresholds", "inverse_temperatures", "knots", "non_negative")


@dataclass
class Blend:
    """A weighted sum of several members' scores, scaled so that its probabilities come true as often as they say."""

    kind: str  # binary, multiclass, multilabel or regression
    weights: np.ndarray  # members by outputs
    bias: np.ndarray
    thresholds: np.ndarray  # for each output; only several labels use them
    inverse_temperatures: np.ndarray  # a factor on the logits, at each of `knots`
    knots: np.ndarray  # probabilities of the likeliest class
    non_negative: np.ndarray  # one flag: no training target was negative, so no prediction is

    @classmethod
    def alone(cls, kind: str, outputs: int) -> Self:
        """A single member's scores as they are."""
        weights, bias, thresholds = np.ones((1, outputs)), np.zeros(outputs), np.full(outputs, 0.5)
        return cls(kind, weights, bias, thresholds, np.ones(len(KNOTS)), KNOTS, np.array(0.0))

    @classmethod
    def from_parts(cls, kind: str, parts: Mapping[str, Any]) -> Self:
        return cls(kind, *(np.asarray(parts[part]) for part in PARTS))

    def as_lists(self) -> dict[str, Any]:
        """For JSON; `from_parts` reads it back."""
        return {part: getattr(self, part).tolist() for part in PARTS}

    @classmethod
    def weigh(cls, kind: str, scores: Sequence[np.ndarray], y: np.ndarray) -> Self:
        """From each member's out-of-fold scores, as rows by outputs. Enough to tell how much each member matters."""
        from wordlab.model.stacking import fit_weights  # slow to import, and not needed to predict

        target, outputs = TARGET_KINDS[kind], scores[0].shape[1]
        rows = _fitting_rows(len(y), outputs)
        sample = np.array([own[rows] for own in scores], np.float64)
        weights, bias = fit_weights(target, sample, target.output_targets(y[rows], outputs))
        non_negative = np.array(float(target.numeric and y.min() >= 0))
        weights = np.outer(weights, np.ones(outputs))
        return replace(cls.alone(kind, outputs), weights=weights, bias=bias, non_negative=non_negative)

    def calibrate(self, scores: Sequence[np.ndarray], y: np.ndarray) -> Self:
        """The step after `weigh`. It leaves the members' shares as they are."""
        blend, rows = self, _fitting_rows(len(y), len(self.bias))
        if self.target.is_multilabel:
            blend = self._calibrate_each_label(scores, y)
        if self.target.is_multiclass and len(rows) >= TEMPERATURE_ROWS:
            logits = self.logits([own[rows] for own in scores])
            blend = replace(self, inverse_temperatures=fit_inverse_temperatures(logits, y[rows]))
        # Targets such as timestamps lie far from zero, and need their digits.
        digits = 12 if self.target.numeric else 5
        return type(self)(self.kind, *(_short(getattr(blend, part), digits) for part in PARTS))

    def _calibrate_each_label(self, scores: Sequence[np.ndarray], y: np.ndarray) -> Self:
        """Rare labels cannot afford weights of their own, but each gets its own slope, bias and threshold."""
        from wordlab.model.stacking import fit_weights

        slopes, bias, thresholds = np.empty((3, len(self.bias)))
        for label, logits in enumerate((self.logits(scores) - self.bias).T):
            (slopes[label],), (bias[label],) = fit_weights(self.target, logits[None, :, None].copy(), y[:, [label]])
            thresholds[label] = _best_threshold(self.target.link(slopes[label] * logits + bias[label]), y[:, label])
        return replace(self, weights=self.weights * slopes, bias=bias, thresholds=thresholds)

    def logits(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        return sum((weight * own for weight, own in zip(self.weights, scores, strict=True)), self.bias)

    @property
    def target(self) -> TargetKind:
        return TARGET_KINDS[self.kind]

    def confidence_factors(self, logits: np.ndarray) -> np.ndarray:
        """For each row, what its logits are multiplied by."""
        if not self.target.is_multiclass:
            return np.ones((len(logits), 1))
        return factors(logits, self.knots, self.inverse_temperatures)

    def answer(self, scores: Sequence[np.ndarray]) -> OutputArrays:
        """Decisions, and a probability for each class. In regression, the prediction twice."""
        logits = self.logits(scores)
        logits = np.maximum(logits, 0) if self.non_negative else logits * self.confidence_factors(logits)
        return self.target.decide_calibrated(logits, self.thresholds)


def _fitting_rows(count: int, outputs: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[: FITTING_CELLS // outputs])


def _short(values: np.ndarray, digits: int) -> np.ndarray:
    # An optimiser's last digits depend on the processor; a saved model should not.
    return np.array([float(f"{value:.{digits}g}") for value in values.flat]).reshape(values.shape)


def _best_threshold(probabilities: np.ndarray, positive: np.ndarray) -> float:
    """The cut with the best F1, half way between two neighbouring probabilities."""
    order = np.argsort(-probabilities, kind="stable")
    ranked = np.r_[probabilities[order], 0.0]
    f1 = np.cumsum(positive[order], dtype=np.int64) / (positive.sum() + np.arange(1, len(order) + 1))
    # Without a signal, F1 is best when every row gets the label; so a cut must lie well above the label's rate.
    floor = min(2 * positive.mean(), 0.5)
    f1 *= (ranked[:-1] > ranked[1:]) & (ranked[:-1] > floor)
    if positive.sum() < THRESHOLD_POSITIVES or not f1.any():
        return 0.5
    return max(float(ranked[f1.argmax() :][:2].mean()), floor)
