"""When classes are so unequal that accuracy hides the rare one."""

from collections.abc import Iterable

# A class is rare when the largest has more than this many times its rows: with two classes, under a fifth of all.
LOPSIDED = 4
# A label with fewer rows, or with fewer rows that lack it, gives a figure that is mostly chance.
MIN_LABEL_ROWS = 5


def rare_class(class_sizes: Iterable[int]) -> int | None:
    """The place of the smallest class, if it is rare. Among many, those too small to measure are passed over."""
    sizes = list(class_sizes)
    measurable = [size for size in sizes if size >= MIN_LABEL_ROWS]
    considered = measurable if len(measurable) > 1 else [size for size in sizes if size]
    return sizes.index(min(considered)) if considered and min(considered) * LOPSIDED < max(sizes) else None


def headline_for(class_sizes: Iterable[int]) -> str | None:
    """The metric that shows a rare class, for texts of one class each. None where accuracy will do."""
    sizes = list(class_sizes)
    if rare_class(sizes) is None:
        return None
    return "average_precision" if len(sizes) == 2 else "macro_f1"
