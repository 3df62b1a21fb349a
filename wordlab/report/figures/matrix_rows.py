"""Which classes a confusion matrix shows, in the figure and on the page alike."""

from collections import Counter
from collections.abc import Sequence

from wordlab.report.figures.style import MOST_ROWS, PICKED_ROWS


def matrix_classes(cells: Sequence[tuple[str, str, int]]) -> tuple[list[str], str]:
    """From each cell's actual class, predicted class and count: the classes to show, and a remark on them.

    If there are too many, both classes of each of the most confused pairs stand side by side.
    """
    names = list(dict.fromkeys([cell[0] for cell in cells] + [cell[1] for cell in cells]))
    if len(names) <= MOST_ROWS:
        return names, "our model, on held-out documents"
    mistakes: Counter[tuple[str, str]] = Counter()
    for actual, predicted, count in cells:
        if count and actual != predicted:
            mistakes[(predicted, actual) if (predicted, actual) in mistakes else (actual, predicted)] += count
    confused = [name for pair, _ in mistakes.most_common() for name in pair]
    remark = f"the {PICKED_ROWS} most confused of {len(names):,} classes"
    return list(dict.fromkeys(confused + names))[:PICKED_ROWS], remark
