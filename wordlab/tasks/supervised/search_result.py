"""What the search of a supervised study hands to training and evaluation."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from wordlab.metrics.predictions import Predictions
from wordlab.runtime.files import read_json, write_json


@dataclass
class SearchResult:
    """The chosen candidates and their blend, and how that choice scored in cross-validation."""

    chosen: dict[str, Any]  # the metric, the winner, the members' numbers and settings, and the blend
    candidates: str  # a CSV table of every candidate's score
    out_of_fold: Predictions  # ours, of the training rows
    at_random: Predictions | None  # the same when groups are ignored, if that was asked for
    copies: np.ndarray  # a number for each row of the corpus, which it shares with its copies
    training_copies: np.ndarray  # the same, found among the training rows alone

    def save(self, folder: Path) -> None:
        write_json(folder / "search.json", self.chosen)
        (folder / "candidates.csv").write_bytes(self.candidates.encode())
        self.out_of_fold.save(folder / "folds")
        if self.at_random:
            self.at_random.save(folder / "random")
        np.save(folder / "duplicates.npy", self.copies)
        np.save(folder / "training_copies.npy", self.training_copies)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            chosen=read_json(folder / "search.json"),
            candidates=(folder / "candidates.csv").read_bytes().decode(),
            out_of_fold=Predictions.load(folder / "folds"),
            at_random=Predictions.load(folder / "random") if (folder / "random").exists() else None,
            copies=np.load(folder / "duplicates.npy"),
            training_copies=np.load(folder / "training_copies.npy"),
        )
