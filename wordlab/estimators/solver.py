"""Dual coordinate descent for the squared hinge and logistic losses, several labels in each pass.

For each label it minimises  |w|^2 / 2 + C * sum(loss(y * w . (scale * x))),  as liblinear does. The loop keeps
scale * w, so features are never multiplied out, and it stops on the duality gap, which bounds the error.
"""

import math

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.estimators.simd import WIDTH, add, load, multiply, splat, store
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import prefetch
from wordlab.runtime.workers import threads

AHEAD = np.uint64(128)  # entries of the next row to fetch early
OVERSHOOT = 1.25  # stepping a little past each minimum, as in successive over-relaxation, saves passes
MAX_PASSES = 1000
RESTING_MARGIN = 1.05  # a row this far beyond every margin is skipped until the final check
_CACHE_LINE = 64  # bytes
_PER_LINE = _CACHE_LINE // 4  # of the 32-bit numbers that fill the large arrays
# Knuth's linear congruential generator: the same order of rows on every machine, in every thread.
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407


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
    """Weights on the unscaled features (terms, labels), intercepts (labels,), and whether every label converged.

    `X` is (rows, terms), `positive` (rows, labels), and `scale`, if given, (terms, labels).
    """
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
    spare = np.zeros(rows * width + _PER_LINE, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + rows * width].reshape(rows, width)


@kernel(inline="always")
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


@kernel(inline="always")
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


@kernel(error_model="numpy")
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
            for label in range(norms.shape[1]):
                norms[row, label] = total
    return norms


@kernel(error_model="numpy")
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


@kernel(inline="always")
def _logistic_update(
    alpha: float, logit: float, margin: float, norm: float, C: float, first_pass: bool
) -> tuple[float, float, float, float]:
    """The change in a row's alpha, what the dual gains by it, the row's part of the duality gap, and its new logit."""
    share, new_logit = _logistic_step(alpha / C, logit, margin, C * norm)
    change = C * share - alpha
    slope = margin - 1.0 if first_pass else logit + margin
    gain = abs(change * slope) / 2  # this and the gap are second-order forms
    return change, gain, gain * (1 + C * norm * share * (1 - share)), new_logit


@kernel(inline="always")
def _hinge_update(alpha: float, margin: float, norm: float, C: float) -> tuple[float, float, float]:
    """The change in a row's alpha, what the dual gains by it, and the row's part of the duality gap."""
    slope = margin - 1 + alpha / (2 * C)
    curvature = norm + 1 / (2 * C)
    change = max(-OVERSHOOT * slope / curvature, -alpha)
    gain = -change * (slope + change * curvature / 2)
    gap = C * slope * slope if margin < 1 else alpha * (slope - alpha / (4 * C))
    return change, gain, gap


@kernel(inline="always")
def _shuffle(order: np.ndarray, count: int, state: np.uint64) -> np.uint64:
    """Fisher and Yates's shuffle of the first `count` places. Returns the generator's new state."""
    half = np.uint64(32)
    for place in range(count - 1, 0, -1):
        state = state * np.uint64(_MULTIPLIER) + np.uint64(_INCREMENT)
        other = (state >> half) * np.uint64(place + 1) >> half  # from 0 to `place`, without a division
        order[place], order[other] = order[other], order[place]
    return state


@kernel(inline="always")
def _prefetch_entries(indices: np.ndarray, data: np.ndarray, start: np.uint64, end: np.uint64) -> None:
    for at in range(start, min(end, start + AHEAD), np.uint64(_PER_LINE)):
        prefetch(indices, np.int64(at))
        prefetch(data, np.int64(at))


@kernel(error_model="numpy")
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
    """Fit `weights` and `bias` in place, for up to WIDTH labels. Returns whether all of them converged.

    Each row has one dual variable (alpha) for each label. A pass takes the active rows in random order, moves their
    alphas to their best values, and adds the change to the weights. `constant` is the feature that carries the bias.
    """
    rows, labels = signs.shape
    norms = _row_norms(indptr, indices, data, squares)
    alphas = np.zeros((rows, labels))
    logits = np.zeros((rows if logistic else 0, labels))
    dots, steps = np.zeros((1, WIDTH), np.float32), np.zeros((1, WIDTH), np.float32)
    gaps, duals, bias_sums = np.zeros(labels), np.zeros(labels), np.zeros(labels)
    order, active = np.arange(rows), rows  # the active rows come first in `order`
    random_state = np.uint64(seed)
    for passes_done in range(MAX_PASSES):
        first_pass = passes_done == 0
        random_state = _shuffle(order, active, random_state)
        visited, active = active, 0
        for label in range(labels):
            gaps[label] = bias_sums[label] = 0
        for place in range(visited):
            # Rows come in random order, which the processor cannot foresee: ask for the next one now.
            row, next_row = order[place], order[min(place + 1, visited - 1)]
            prefetch(indptr, order[min(place + 2, visited - 1)])
            _prefetch_entries(indices, data, indptr[next_row], indptr[next_row + 1])
            prefetch(alphas, next_row * labels)
            prefetch(norms, next_row * norms.shape[1])
            prefetch(signs, next_row * labels)

            # Score the row, find each label's step, and take them all at once.
            _dot(indices, data, indptr[row], indptr[row + 1], weights, dots)
            moved, resting = False, not logistic
            for label in range(labels):
                sign, alpha = signs[row, label], alphas[row, label]
                margin = sign * (dots[0, label] + bias[label])
                norm = norms[row, label] + constant
                if logistic:
                    change, gain, gap, logit = _logistic_update(alpha, logits[row, label], margin, norm, C, first_pass)
                    logits[row, label] = logit
                else:
                    change, gain, gap = _hinge_update(alpha, margin, norm, C)
                    resting = resting and alpha + change == 0 and margin > RESTING_MARGIN
                gaps[label] += gap
                duals[label] += gain
                alphas[row, label] = alpha + change
                steps[0, label] = sign * change
                bias[label] += sign * change * constant
                bias_sums[label] += bias[label]
                moved = moved or change != 0
            if moved:
                _move(indices, data, indptr[row], indptr[row + 1], weights, squares, steps)
            if first_pass or not resting:
                order[place], order[active] = order[active], row
                active += 1

        converged = not first_pass
        for label in range(labels):
            converged = converged and gaps[label] <= tol * duals[label]
        if converged and visited == rows:
            # Every step jolts the intercept, so its mean over the last pass is nearer the optimum than its end.
            for label in range(labels):
                bias[label] = bias_sums[label] / rows
            return True
        if converged:  # so far only for the active rows: check the resting ones too
            active = rows
    return False
