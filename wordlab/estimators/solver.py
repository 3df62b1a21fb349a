"""Dual coordinate descent for the squared hinge and logistic losses, several labels in each pass.

For each label it minimises  |w|^2 / 2 + C * sum(loss(y * w . (scale * x))),  as liblinear does. The loop keeps
scale * w, so features are never multiplied out, and it stops on the duality gap, which bounds the error.
"""

import math

import numpy as np
from numba import njit
from scipy.sparse import csr_matrix

from wordlab.estimators.simd import WIDTH, add, load, multiply, splat, store
from wordlab.features.intrinsics import prefetch
from wordlab.runtime.workers import threads

AHEAD = np.uint64(128)  # entries of the next row to fetch early
OVERSHOOT = 1.25  # stepping a little past each minimum, as in successive over-relaxation, saves passes
MAX_PASSES = 1000
RESTING_MARGIN = 1.05  # a row this far beyond every margin is skipped until the final check


def solve(
    X: csr_matrix,
    positive: np.ndarray,
    scale: np.ndarray | None,
    C: float,
    logistic: bool,
    intercept: bool,
    tol: float,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, bool]:
    """Weights on the unscaled features (terms by labels), intercepts, and whether every label converged."""
    rows = (
        X.indptr.astype(np.uint64),
        X.indices.astype(np.int32, copy=False).view(np.uint32),
        np.ascontiguousarray(X.data, np.float32),
    )
    labels = positive.shape[1]
    width = 1 if labels == 1 else WIDTH
    coef = np.empty((X.shape[1], labels), np.float32)

    def block(start: int) -> tuple[np.ndarray, bool]:
        chosen = slice(start, start + width)
        signs = np.where(positive[:, chosen], 1, -1).astype(np.int8, order="C")
        weights = _aligned(X.shape[1], width)
        squares = _aligned(0 if scale is None else X.shape[1], width)
        if scale is not None:
            np.square(scale[:, chosen], out=squares[:, : signs.shape[1]])
        bias = np.zeros(signs.shape[1])
        settings: tuple = float(C), bool(logistic), float(intercept), float(tol), int(seed)
        converged = _descend(*rows, signs, squares, weights, bias, *settings)
        coef[:, chosen] = weights[:, : signs.shape[1]]
        return bias, converged

    biases, converged = zip(*threads(block, range(0, labels, width)), strict=True)
    return coef, np.concatenate(biases), all(converged)


def _aligned(rows: int, width: int) -> np.ndarray:
    # A row that straddles two cache lines costs two misses.
    spare = np.zeros(rows * width + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + rows * width].reshape(rows, width)


@njit(cache=True, nogil=True, inline="always")
def _dot(indices: np.ndarray, data: np.ndarray, start: int, end: int, table: np.ndarray, out: np.ndarray) -> None:
    # Two sums, so that each addition need not wait for the one before.
    one, two = np.uint64(1), np.uint64(2)
    at = start
    if table.shape[1] == 1:
        even = odd = np.float32(0)
        while at + one < end:
            even += table[indices[at], 0] * data[at]
            odd += table[indices[at + one], 0] * data[at + one]
            at += two  # type: ignore[assignment]
        if at < end:
            even += table[indices[at], 0] * data[at]
        out[0, 0] = even + odd
    else:
        evens = odds = splat(0)
        while at + one < end:
            evens = add(evens, multiply(load(table, indices[at]), splat(data[at])))
            odds = add(odds, multiply(load(table, indices[at + one]), splat(data[at + one])))
            at += two  # type: ignore[assignment]
        if at < end:
            evens = add(evens, multiply(load(table, indices[at]), splat(data[at])))
        store(out, 0, add(evens, odds))


@njit(cache=True, nogil=True, inline="always")
def _move(
    indices: np.ndarray,
    data: np.ndarray,
    start: int,
    end: int,
    table: np.ndarray,
    squares: np.ndarray,
    by: np.ndarray,
) -> None:
    scaled = len(squares) > 0
    if table.shape[1] == 1:
        step = by[0, 0]
        for at in range(start, end):
            term = indices[at]
            table[term, 0] += step * data[at] * (squares[term, 0] if scaled else np.float32(1))
    else:
        steps = load(by, 0)
        for at in range(start, end):
            term = indices[at]
            change = multiply(steps, splat(data[at]))
            if scaled:
                change = multiply(change, load(squares, term))
            store(table, term, add(load(table, term), change))


@njit(cache=True, nogil=True, error_model="numpy")
def _row_norms(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, squares: np.ndarray) -> np.ndarray:
    norms = np.zeros((len(indptr) - 1, squares.shape[1]), np.float32)
    for row in range(len(norms)):
        if len(squares) and squares.shape[1] > 1:
            totals = splat(0)
            for at in range(indptr[row], indptr[row + 1]):
                totals = add(totals, multiply(load(squares, indices[at]), splat(data[at] * data[at])))
            store(norms, row, totals)
        else:
            total = np.float32(0)
            for at in range(indptr[row], indptr[row + 1]):
                total += data[at] * data[at] * (squares[indices[at], 0] if len(squares) else np.float32(1))
            for lane in range(norms.shape[1]):
                norms[row, lane] = total
    return norms


@njit(cache=True, nogil=True, error_model="numpy")
def _logistic_step(share: float, logit: float, margin: float, stiffness: float) -> tuple[float, float]:
    """Solve  u + margin + stiffness * (sigmoid(u) - share) = 0  by Newton's method inside a shrinking bracket."""
    low, high = -margin - stiffness * (1 - share), -margin + stiffness * share
    value = share
    if share == 0 or not low <= logit <= high:
        logit = min(max(logit, low), high)
        value = 1 / (1 + math.exp(-logit))
    for _ in range(40):
        excess = logit + margin + stiffness * (value - share)
        if excess > 0:
            high = logit
        else:
            low = logit
        move = -excess / (1 + stiffness * value * (1 - value))
        if abs(move) > 1 and abs(move) > (high - low) / 2 and stiffness > 1:
            move = (low + high) / 2 - logit
        logit += move
        value = 1 / (1 + math.exp(-logit))
        if abs(move) < 0.3:
            break
    return value, logit


@njit(cache=True, nogil=True, error_model="numpy")
def _descend(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    signs: np.ndarray,
    squares: np.ndarray,
    weights: np.ndarray,
    bias: np.ndarray,
    C: float,
    logistic: bool,
    constant: float,
    tol: float,
    seed: int,
) -> bool:
    rows, labels = signs.shape
    norms = _row_norms(indptr, indices, data, squares)
    alphas = np.zeros((rows, labels))
    logits = np.zeros((rows if logistic else 0, labels))
    dots, steps = np.zeros((1, WIDTH), np.float32), np.zeros((1, WIDTH), np.float32)
    gaps, duals, bias_sums = np.zeros(labels), np.zeros(labels), np.zeros(labels)
    order, active = np.arange(rows), rows
    state = np.uint64(seed)
    for done in range(MAX_PASSES):
        for place in range(active - 1, 0, -1):
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            other = (state >> np.uint64(32)) * np.uint64(place + 1) >> np.uint64(32)
            order[place], order[other] = order[other], order[place]
        visited, active = active, 0
        for label in range(labels):
            gaps[label] = bias_sums[label] = 0
        for place in range(visited):
            # Rows come in random order, which the processor cannot foresee.
            row, coming = order[place], order[min(place + 1, visited - 1)]
            prefetch(indptr, order[min(place + 2, visited - 1)])
            for at in range(indptr[coming], min(indptr[coming + 1], indptr[coming] + AHEAD), np.uint64(16)):
                prefetch(indices, np.int64(at))
                prefetch(data, np.int64(at))
            prefetch(alphas, coming * labels)
            prefetch(norms, coming * norms.shape[1])
            prefetch(signs, coming * labels)
            _dot(indices, data, indptr[row], indptr[row + 1], weights, dots)
            moved, resting = False, not logistic
            for label in range(labels):
                sign, alpha = signs[row, label], alphas[row, label]
                margin = sign * (dots[0, label] + bias[label])
                norm = norms[row, label] + constant
                if logistic:
                    before, logit = alpha / C, logits[row, label]
                    share, logits[row, label] = _logistic_step(before, logit, margin, C * norm)
                    change = C * share - alpha
                    # Second-order forms of the row's gap and of the gain in the dual.
                    slope = (logit + margin) if done else margin - 1.0
                    gain = abs(change * slope) / 2
                    gaps[label] += gain * (1 + C * norm * share * (1 - share))
                else:
                    slope = margin - 1 + alpha / (2 * C)
                    curve = norm + 1 / (2 * C)
                    change = max(-OVERSHOOT * slope / curve, -alpha)
                    gain = -change * (slope + change * curve / 2)
                    gaps[label] += C * slope * slope if margin < 1 else alpha * (slope - alpha / (4 * C))
                    resting = resting and alpha + change == 0 and margin > RESTING_MARGIN
                duals[label] += gain
                alphas[row, label] = alpha + change
                steps[0, label] = sign * change
                bias[label] += sign * change * constant
                bias_sums[label] += bias[label]
                moved = moved or change != 0
            if moved:
                _move(indices, data, indptr[row], indptr[row + 1], weights, squares, steps)
            if not resting or done == 0:
                order[place], order[active] = order[active], row
                active += 1
        converged = done > 0
        for label in range(labels):
            converged = converged and gaps[label] <= tol * duals[label]
        if converged and visited == rows:
            # Every step jolts the intercept, so its mean over the last pass is nearer the optimum than its end.
            for label in range(labels):
                bias[label] = bias_sums[label] / rows
            return True
        if converged:
            active = rows
    return False
