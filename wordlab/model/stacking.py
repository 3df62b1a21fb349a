"""Fits a weight for each member and a bias for each output: a regression on the members' out-of-fold scores."""

import numpy as np
from scipy.optimize import Bounds, minimize

from wordlab.metrics.target_kinds import TargetKind

# How strongly weights are drawn towards equal shares, and biases towards 0. That matters on a few dozen rows only.
WEIGHT_PRIOR = 1.0
BIAS_PRIOR = 2.0
_ROUNDING_NOISE = 1e-12  # as a share of a value
_FITTED_CURVATURE = 0.3  # of the loss, beside that of a model that knows only the classes' rates; a guess serves
_OPTIONS = {"ftol": 1e-9, "maxcor": 20}


def fit_weights(target: TargetKind, scores: np.ndarray, y_true: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`scores` is (members, rows, outputs), in float64, and is overwritten. No weight is negative."""
    if target.is_multiclass:
        scores -= scores.mean(axis=2, keepdims=True)  # what a row's classes share says nothing
    # The priors need a scale that depends on neither a member's units nor the target's.
    centres = scores.mean(axis=(1, 2)) * target.numeric
    scores -= centres[:, None, None]
    spreads = np.sqrt(np.einsum("mro,mro->m", scores, scores) / scores[0].size)
    spreads[spreads <= _ROUNDING_NOISE * np.abs(centres)] = np.inf  # a constant member gets no weight
    scores /= spreads[:, None, None]
    shift, unit = (y_true.mean(), y_true.std() or 1.0) if target.numeric else (0.0, 1.0)

    weights, bias = _minimise(target, scores, (y_true - shift) / unit)
    weights = weights / spreads * unit
    return weights, bias * unit + shift - weights @ centres


def _minimise(target: TargetKind, scores: np.ndarray, y_true: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """L-BFGS needs few steps only if its variables are unrelated and the loss is equally curved along each.

    So they are the weights and each output's mean logit, not its bias, and each is scaled by its curvature.
    """
    members, rows, outputs = scores.shape
    means = scores.mean(axis=1)
    scores -= means[:, None]
    flat_scores = scores.reshape(members, -1)
    first_logits, curvatures = _without_members(target, y_true)
    scale = np.sqrt(np.r_[np.full(members, WEIGHT_PRIOR + curvatures.sum()), BIAS_PRIOR + curvatures])

    def unpack(scaled: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        variables = scaled / scale
        weights, mean_logits = variables[:members], variables[members:]
        return weights, mean_logits, mean_logits - weights @ means

    def loss_and_gradient(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        weights, mean_logits, bias = unpack(scaled)
        loss, errors = _loss(target, (weights @ flat_scores).reshape(rows, outputs) + mean_logits, y_true)
        excess = weights - 1 / members
        loss += (WEIGHT_PRIOR * excess @ excess + BIAS_PRIOR * bias @ bias) / 2
        by_weight = flat_scores @ errors.ravel() + WEIGHT_PRIOR * excess - BIAS_PRIOR * means @ bias
        return loss, np.concatenate([by_weight, errors.sum(axis=0) + BIAS_PRIOR * bias]) / scale

    start = np.r_[np.full(members, 1 / members), first_logits] * scale
    bounds = Bounds(np.r_[np.zeros(members), np.full(outputs, -np.inf)], np.inf)
    solution = minimize(loss_and_gradient, start, method="L-BFGS-B", jac=True, bounds=bounds, options=_OPTIONS)
    weights, _, bias = unpack(solution.x)
    return weights, bias


def _without_members(target: TargetKind, y_true: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each output's logit in a model that reads no text, and about how curved the loss will be along it."""
    rows, outputs = y_true.shape
    if target.numeric:
        return np.zeros(outputs), np.full(outputs, rows)
    rates = (y_true.sum(axis=0) + 0.5) / (rows + 1)
    logits = np.zeros(outputs) if target.is_multiclass else np.log(rates / (1 - rates))
    return logits, _FITTED_CURVATURE * rows * rates * (1 - rates)


def _loss(target: TargetKind, logits: np.ndarray, y_true: np.ndarray) -> tuple[float, np.ndarray]:
    """The squared error or the log loss, and its derivative by each logit. Overwrites `logits`."""
    if target.numeric:
        errors = logits - y_true
        return np.vdot(errors, errors) / 2, errors
    if target.is_multiclass:
        logits -= logits.max(axis=1, keepdims=True)
        odds = np.exp(logits)
        totals = odds.sum(axis=1, keepdims=True)
        return np.log(totals).sum() - np.vdot(logits, y_true), odds / totals - y_true
    fitted = target.link(logits)
    # log(1 + exp(logit)), from the likelier answer's probability, which never rounds to 0.
    softplus = np.maximum(logits, 0).sum() - np.log(np.maximum(fitted, 1 - fitted)).sum()
    return softplus - np.vdot(logits, y_true), fitted - y_true
