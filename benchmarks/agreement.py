"""Checks that two contenders gave the same result."""

import numpy as np


def close(ours: np.ndarray, theirs: np.ndarray, what: str, within: float) -> str:
    gap = float(np.abs(np.asarray(ours) - np.asarray(theirs)).max())
    if not gap <= within:
        raise AssertionError(f"{what} differ by {gap:.2g}")
    return f"{what} equal" if gap < 1e-12 else f"{what} within {gap:.1g}"
