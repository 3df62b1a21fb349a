"""Ridge regression on sparse rows, for several penalties at the price of the smallest.

Each penalty takes the steps of conjugate gradients, as in scikit-learn's `Ridge`. Those steps stay in one sequence of
directions whatever the penalty is, so the Lanczos method finds the directions once, and all the penalties share them.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_matrix

from wordlab.runtime.compiled import kernel

TOLERANCE = 1e-4  # of the residual, as a share of the first one
MOST_STEPS_PER_UNKNOWN = 10
Product = Callable[[np.ndarray], np.ndarray]


def sparse_ridge(
    X: csr_matrix, y: np.ndarray, alphas: Sequence[float], intercept: bool
) -> list[tuple[np.ndarray, float]]:
    """For each of `alphas`, a weight for each column and the intercept. None depends on the other alphas."""
    (rows, columns), y = X.shape, y.astype(float)
    is_dual = columns > rows  # whichever of the two problems is the smaller
    matrix = X.T.tocsr() if is_dual else X
    arrays = matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data

    def to_columns(values: np.ndarray) -> np.ndarray:
        return _weighted_sum(X.indptr, X.indices, X.data, values, columns)

    # Centring X would fill it, so the means are taken off each product instead.
    means, level = (to_columns(np.full(rows, 1 / rows)), y.mean()) if intercept else (np.zeros(columns), 0.0)

    def centred(values: np.ndarray) -> np.ndarray:
        return values - values.mean() if intercept else values

    if is_dual:
        duals = _solve_shifted(lambda x: centred(_gram_product(*arrays, centred(x))), y - level, alphas)
        coefs = [to_columns(centred(dual)) for dual in duals]
    else:
        coefs = _solve_shifted(
            lambda x: _gram_product(*arrays, x) - rows * (means @ x) * means, to_columns(y - level), alphas
        )
    return [(coef, float(level - means @ coef)) for coef in coefs]


def _solve_shifted(product: Product, target: np.ndarray, shifts: Sequence[float]) -> list[np.ndarray]:
    """For each shift, the x that solves product(x) + shift * x = target. `product` is symmetric, and never negative."""
    size = float(np.linalg.norm(target))
    systems = [_ShiftedSystem(shift, len(target), size) for shift in shifts]
    previous, direction, coupling = np.zeros(len(target)), target / (size or 1), 0.0
    for _ in range(MOST_STEPS_PER_UNKNOWN * len(target)):
        unsolved = [system for system in systems if abs(system.residual) > TOLERANCE * size]
        if not unsolved:
            break
        following = product(direction) - coupling * previous
        diagonal = float(following @ direction)
        following -= diagonal * direction
        next_coupling = float(np.linalg.norm(following))
        for system in unsolved:
            system.advance(direction, diagonal, coupling, next_coupling)
        previous, direction, coupling = direction, following / (next_coupling or 1), next_coupling
    return [system.solution for system in systems]


class _ShiftedSystem:
    """In the Lanczos directions the system is tridiagonal. This eliminates one more row of it at each step."""

    def __init__(self, shift: float, unknowns: int, residual: float) -> None:
        self.solution, self.residual = np.zeros(unknowns), residual
        self._shift, self._step, self._pivot = shift, np.zeros(unknowns), 1.0

    def advance(self, direction: np.ndarray, diagonal: float, coupling: float, next_coupling: float) -> None:
        self._pivot = diagonal + self._shift - coupling**2 / self._pivot
        self._step = (direction - coupling * self._step) / self._pivot
        self.solution += self.residual * self._step
        self.residual *= -next_coupling / self._pivot


@kernel
def _gram_product(starts: np.ndarray, columns: np.ndarray, values: np.ndarray, x: np.ndarray) -> np.ndarray:
    """M.T @ (M @ x) for a sparse matrix M, each row of which is fetched from memory only once."""
    result, one = np.zeros(len(x)), np.uint64(1)
    for row in range(len(starts) - 1):
        at, end = starts[row], starts[row + 1]
        even = odd = 0.0  # two sums, so that each addition need not wait for the one before
        while at + one < end:
            even += values[at] * x[columns[at]]
            odd += values[at + one] * x[columns[at + one]]
            at += one + one
        dot = even + odd + (values[at] * x[columns[at]] if at < end else 0.0)
        for entry in range(starts[row], end):
            result[columns[entry]] += dot * values[entry]
    return result


@kernel
def _weighted_sum(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, weights: np.ndarray, width: int
) -> np.ndarray:
    """M.T @ weights. SciPy would first copy the whole matrix into double precision."""
    result = np.zeros(width)
    for row, weight in enumerate(weights):
        for at in range(starts[row], starts[row + 1]):
            result[columns[at]] += weight * values[at]
    return result
