"""What a saved model remembers of its training rows, to set new rows beside them. No test row has a part in it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

ARRAYS = ("texts", "words", "unseen", "confidence", "predicted", "actual")


@dataclass
class Reference:
    """A summary of the training rows, each measured as a new row would be."""

    rows: int  # independent pieces of evidence: a group, or the copies of a text, is one
    metrics: dict[str, dict[str, Any]]  # cross-validated, each with value, low and high; the first is the headline
    texts: np.ndarray  # sorted hashes of the training texts
    words: np.ndarray  # sorted hashes of the training texts' words
    # Quantiles over the training texts, each seen as a new text would be:
    unseen: np.ndarray  # the share of its words that no other text has
    confidence: np.ndarray  # out of fold; empty in regression
    # The share of each class among the out-of-fold answers, and among the labels; in regression, quantiles.
    predicted: np.ndarray
    actual: np.ndarray
    probabilities: list[float] = field(default_factory=list)  # each class's mean, out of fold
    repeats: float | None = None  # how much of them was one text over again; models before format 4 do not know
