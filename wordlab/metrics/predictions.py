"""Held-out predictions of a supervised study: what training hands to evaluation."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, Self

import numpy as np

from wordlab.metrics.output import Output
from wordlab.metrics.table import score
from wordlab.metrics.target_kinds import TARGET_KINDS, Kind, TargetKind
from wordlab.runtime.files import read_json, write_json

# `wordlab compare` reads these files from earlier commits too, so their names are fixed.
_FILES = {"rows": "rows.npy", "y_true": "truth.npy", "folds": "folds.npy"}


@dataclass
class Predictions:
    kind: Kind
    classes: list[str]
    split: Literal["given", "grouped", "random"]  # the last two are out of fold
    rows: np.ndarray  # positions in the corpus table
    y_true: np.ndarray  # class numbers, a 0/1 column for each label, or targets
    folds: np.ndarray  # the fold that held each row out; 0 with a given split
    systems: dict[str, Output]  # "ours", "majority" (in regression, the mean) and each recipe
    # Out of fold: how far each metric of ours is expected to move when the model is fitted on all rows.
    learning_gains: dict[str, float] = field(default_factory=dict)

    @property
    def target(self) -> TargetKind:
        return TARGET_KINDS[self.kind]

    @property
    def out_of_fold(self) -> bool:
        return self.split != "given"

    def score(self, metric: str, system: str = "ours") -> float:
        return score(metric, self.kind, self.y_true, self.systems[system], folds=self.folds)

    def only(self, kept: np.ndarray) -> Self:
        """The same for the rows where `kept` is true."""
        systems = {name: Output(output.y_pred[kept], output.scores[kept]) for name, output in self.systems.items()}
        return replace(self, rows=self.rows[kept], y_true=self.y_true[kept], folds=self.folds[kept], systems=systems)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        about = {"kind": self.kind, "classes": self.classes, "split": self.split, "systems": [*self.systems]}
        write_json(folder / "about.json", about | {"learning_gains": self.learning_gains})
        for name, file in _FILES.items():
            np.save(folder / file, getattr(self, name))
        for name, output in self.systems.items():
            np.save(folder / f"{name}.decided.npy", output.y_pred)
            np.save(folder / f"{name}.scores.npy", output.scores)

    @classmethod
    def load(cls, folder: Path) -> Self:
        about = read_json(folder / "about.json")
        systems = {
            name: Output(np.load(folder / f"{name}.decided.npy"), np.load(folder / f"{name}.scores.npy"))
            for name in about.pop("systems")
        }
        arrays = {name: np.load(folder / file) for name, file in _FILES.items()}
        return cls(**about, **arrays, systems=systems)
