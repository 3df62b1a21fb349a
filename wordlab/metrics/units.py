"""The files among a study's results that let `wordlab compare` resample two runs alike.

Each has a number for every row of some predictions: its group or set of copies, or LEFT_OUT.
"""

from io import BytesIO

import numpy as np

# By the predictions' folder. They are read from earlier commits too, so the names are fixed.
UNIT_FILES = {"headline": "groups.npy", "train": "train_groups.npy"}
LEFT_OUT = -1  # not in the score: a test row that copies a training row, or a row picked for being hard
# Beside them, if the study has a decision rule: the saved model's answer for each row of the score.
DECIDED_FILE = "decided.npy"


def unit_file(units: np.ndarray) -> bytes:
    file = BytesIO()
    np.save(file, units.astype(np.int32))
    return file.getvalue()
