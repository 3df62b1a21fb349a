"""How many decimals a number keeps."""

import math
from typing import Any

# Thread count and processor move the last digits of a metric.
DIGITS = 5


def places_for(size: float, usual: int = DIGITS, significant: int = 3) -> int:
    """`usual`, or more for a small number: an error in a target's own units must not read as 0."""
    if not 0 < abs(size) < 1:
        return usual
    return max(usual, significant - 1 - math.floor(math.log10(abs(size))))


def rounded(value: Any) -> Any:
    """Plain JSON values with rounded floats; NaN becomes null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rounded(item) for item in value]
    if isinstance(value, float):
        return None if value != value else round(value, places_for(value)) + 0.0
    return value
