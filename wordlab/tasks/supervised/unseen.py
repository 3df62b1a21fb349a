"""Classes that held-out rows have and no training row had."""

from dataclasses import replace

import numpy as np

from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions


def with_unseen_classes(predictions: Predictions, unseen: list[str]) -> Predictions:
    """With a column for each such class. No system ever chooses one."""
    if not unseen:
        return predictions
    padding = [(0, 0), (0, len(unseen))]
    systems = {
        name: Output(output.y_pred, np.pad(output.scores, padding, constant_values=min(output.scores.min(), 0)))
        for name, output in predictions.systems.items()
    }
    return replace(predictions, kind="multiclass", classes=predictions.classes + unseen, systems=systems)
