"""Predictions in the form that a Kaggle competition takes."""

import numpy as np
import pandas as pd

from wordlab.runtime.spreadsheet import safe_cell
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.held_out import HeldOut


def submission(held: HeldOut, _switch: bool) -> Outcome:
    """Write an id and a probability for each class, for the held-out rows and those without a label."""
    headline = held.headline
    labelled = (headline.rows, headline.systems["ours"].scores)
    rows, scores = map(np.concatenate, zip(labelled, held.unlabelled("ours"), strict=True))
    if held.study.params.model.log_target:
        scores = np.expm1(scores)
    order = np.argsort(rows)
    ids = pd.Index([safe_cell(name) for name in held.cells("id", rows[order])], name="id")
    table = pd.DataFrame(scores[order], ids, [safe_cell(name) for name in headline.classes] or ["target"])
    return Outcome({}, files={"submission.csv": table.to_csv(float_format="%.6g", lineterminator="\n").encode()})
