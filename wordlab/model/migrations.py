"""Brings what an earlier release saved up to today's model format."""

from typing import Any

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


def upgraded_group_description(description: dict[str, Any]) -> dict[str, Any]:
    """A topic or clustering model of format 3 has no themes, and gives a group to whatever its encoder is shown."""
    lacking = {"themes": [], "skips_unreadable": False, "labelling": {}}
    return description | lacking if description["format"] < 4 else description
