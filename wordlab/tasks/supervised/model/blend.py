"""Adds members' scores up into probabilities. One fit, on out-of-fold scores, both weighs and calibrates them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from wordlab.metrics.target_kinds import TARGET_KINDS, Answers, TargetKind
from wordlab.tasks.supervised.model.temperature import KNOTS, factors, fit_inverse_temperatures

# The priors matter on a few dozen rows and vanish on thousands.
WEIGHT_PRIOR = 1.0
BIAS_PRIOR = 2.0
FITTING_CELLS = 2_000_000  # scores per member; more would not move a handful of weights
TEMPERATURE_ROWS = 1000  # fewer cannot place the knots
THRESHOLD_POSITIVES = 5  # with fewer, the best cut is luck
PARTS = ("weights", "bias", "thresholds", "inverse_temperatures", "knots", "non_negative")


@dataclass
class Blend:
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
    def fit(cls, kind: str, scores: Sequence[np.ndarray], y: np.ndarray) -> Self:
        target, outputs = TARGET_KINDS[kind], scores[0].shape[1]
        rows = np.sort(np.random.default_rng(0).permutation(len(y))[: FITTING_CELLS // outputs])
        sample, y_true = np.array([found[rows] for found in scores], np.float64), y[rows]
        wanted = target.wanted(y_true, outputs)
        shared, bias = _fit_weights(kind, sample, wanted)
        blend = replace(cls.alone(kind, outputs), weights=np.outer(shared, np.ones(outputs)), bias=bias)
        if kind == "multilabel":
            # Rare labels cannot afford weights of their own, but each gets its own slope and threshold.
            for label, logits in enumerate((blend.logits(scores) - bias).T):
                slope, shift = _fit_weights(kind, logits[None, :, None], y[:, [label]])
                blend.weights[:, label] *= slope
                blend.bias[label] = shift[0]
                blend.thresholds[label] = _best_threshold(expit(slope * logits + shift), y[:, label])
        if kind == "multiclass" and len(y_true) >= TEMPERATURE_ROWS:
            blend.inverse_temperatures = fit_inverse_temperatures(blend.logits(list(sample)), y_true)
        blend.non_negative = np.array(float(target.numeric and y.min() >= 0))
        # Targets such as timestamps lie far from zero, and need their digits.
        digits = 12 if kind == "regression" else 5
        return cls(kind, *(_short(getattr(blend, part), digits) for part in PARTS))

    def logits(self, scores: Sequence[np.ndarray]) -> np.ndarray:
        return sum((weight * found for weight, found in zip(self.weights, scores, strict=True)), self.bias)

    @property
    def target(self) -> TargetKind:
        return TARGET_KINDS[self.kind]

    def confidence_factors(self, logits: np.ndarray) -> np.ndarray:
        """For each row, what its logits are multiplied by."""
        if not self.target.competing:
            return np.ones((len(logits), 1))
        return factors(logits, self.knots, self.inverse_temperatures)

    def answer(self, scores: Sequence[np.ndarray]) -> Answers:
        """Decisions, and a probability for each class. In regression, the prediction twice."""
        logits = self.logits(scores)
        logits = np.maximum(logits, 0) if self.non_negative else logits * self.confidence_factors(logits)
        return self.target.decide_calibrated(logits, self.thresholds)


def _short(values: np.ndarray, digits: int) -> np.ndarray:
    # An optimiser's last digits depend on the processor; a saved model should not.
    return np.array([float(f"{value:.{digits}g}") for value in values.flat]).reshape(values.shape)


def _fit_weights(kind: str, scores: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A weight of at least 0 for each member and a bias for each output, by projected Newton steps."""
    members, rows, outputs = scores.shape
    if kind == "multiclass":
        scores = scores - scores.mean(axis=2, keepdims=True)
    centre = scores.mean(axis=1, keepdims=True) * (kind == "regression")
    spread = np.sqrt(((scores - centre) ** 2).mean(axis=(1, 2))) + 1e-9
    standard = (scores - centre) / spread[:, None, None]
    shift, unit = (wanted.mean(), wanted.std() + 1e-12) if kind == "regression" else (0.0, 1.0)
    wanted = (wanted - shift) / unit
    prior = np.r_[np.full(members, 1 / members), np.zeros(outputs)]
    strength = np.r_[np.full(members, WEIGHT_PRIOR), np.full(outputs, BIAS_PRIOR)]
    floor = np.r_[np.zeros(members), np.full(outputs, -np.inf)]

    def measure(point: np.ndarray) -> tuple[float, np.ndarray]:
        loss, fitted = _loss(kind, np.einsum("m,mro->ro", point[:members], standard) + point[members:], wanted)
        return loss + (strength * (point - prior) ** 2).sum() / 2, fitted

    point = prior
    loss, fitted = measure(point)
    for _ in range(50):
        error = fitted - wanted
        gradient = np.r_[np.einsum("mro,ro->m", standard, error), error.sum(axis=0)] + strength * (point - prior)
        target = _bounded_minimum(_hessian(kind, standard, fitted) + np.diag(strength), gradient, point, floor)
        while (trial := measure(target))[0] > loss and np.abs(target - point).max() > 1e-9:
            target = (target + point) / 2
        moved, point, (loss, fitted) = np.abs(target - point).max(), target, trial
        if moved < 1e-3:
            break
    weights = point[:members] / spread * unit
    return weights, point[members:] * unit + shift - weights @ centre[:, 0]


def _loss(kind: str, logits: np.ndarray, wanted: np.ndarray) -> tuple[float, np.ndarray]:
    if kind == "regression":
        return ((logits - wanted) ** 2).sum() / 2, logits
    fitted = TARGET_KINDS[kind].link(logits)
    right = (fitted * wanted).sum(axis=1) if kind == "multiclass" else np.abs(1 - wanted - fitted)
    return -np.log(np.maximum(right, 1e-300)).sum(), fitted


def _hessian(kind: str, standard: np.ndarray, fitted: np.ndarray) -> np.ndarray:
    members = len(standard)
    curve = np.ones_like(fitted) if kind == "regression" else fitted if kind == "multiclass" else fitted - fitted**2
    bent = standard * curve
    corner, side = bent.reshape(members, -1) @ standard.reshape(members, -1).T, bent.sum(axis=1)
    hessian = np.block([[corner, side], [side.T, np.diag(curve.sum(axis=0))]])
    if kind == "multiclass":
        expected = np.vstack([bent.sum(axis=2), fitted.T])
        hessian -= expected @ expected.T
    return hessian


def _bounded_minimum(hessian: np.ndarray, gradient: np.ndarray, point: np.ndarray, floor: np.ndarray) -> np.ndarray:
    """The lowest point of the quadratic model around `point` that is nowhere under `floor`."""
    from scipy.optimize import lsq_linear

    root = np.linalg.cholesky(hessian)
    aim = root.T @ point - np.linalg.solve(root, gradient)
    return np.maximum(lsq_linear(root.T, aim, (floor, np.inf), method="bvls").x, floor)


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
