"""Brings what an earlier release saved up to today's model format."""

import numpy as np

from wordlab.features.view_kinds import Arrays


def upgraded_arrays(arrays: dict[str, np.ndarray], version: int) -> Arrays:
    """The arrays of an earlier format, as today's would hold them."""
    if version < 2:
        arrays["blend.knots"] = np.linspace(0, 1, 4)
    if version < 3:
        arrays["blend.inverse_temperatures"] = arrays.pop("blend.sharpness")
        arrays["blend.non_negative"] = np.array(False)
    return arrays
