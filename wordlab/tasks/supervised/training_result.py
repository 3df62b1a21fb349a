"""What training a supervised study gives: its models, and their predictions of held-out rows."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from wordlab.metrics.predictions import Predictions
from wordlab.model.model_files import UnsavedModel
from wordlab.model.rule import RULE_FILE, Rule
from wordlab.model.saved import load
from wordlab.model.store import save
from wordlab.model.text_model import TextModel
from wordlab.runtime.files import read_json, write_json


@dataclass
class TrainingResult:
    """Our model and the recipes, fitted on all training rows. One that could not be saved comes back as None."""

    model: TextModel | None
    recipes: dict[str, TextModel | None]
    matrices: dict[str, dict[str, int]]  # the size of the matrix that each recipe was fitted on
    rule: Rule | None
    headline: Predictions  # of the test rows, or else of the training rows out of fold
    training: Predictions | None = None  # of the training rows out of fold, if there are test rows
    at_random: Predictions | None = None  # out of fold when groups are ignored, if that was asked for
    unlabelled_rows: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))
    unlabelled_scores: dict[str, np.ndarray] = field(default_factory=dict)  # of those rows, by system

    def save(self, model_folder: Path, folder: Path) -> None:
        models = {model_folder: self.model} | {folder / "recipes" / name: each for name, each in self.recipes.items()}
        for place, model in models.items():
            assert model is not None
            save(model, place)
        write_json(folder / "recipes.json", self.matrices)
        if self.rule:
            write_json(folder / RULE_FILE, asdict(self.rule))
        for name, predictions in (("headline", self.headline), ("train", self.training), ("random", self.at_random)):
            if predictions:
                predictions.save(folder / name)
        if self.unlabelled_scores:
            (folder / "unlabelled").mkdir()
            np.save(folder / "unlabelled/rows.npy", self.unlabelled_rows)
            for system, scores in self.unlabelled_scores.items():
                np.save(_scores_file(folder, system), scores)

    @classmethod
    def load(cls, model_folder: Path, folder: Path) -> Self:
        matrices = read_json(folder / "recipes.json")
        result = cls(
            model=_saved_model(model_folder),
            recipes={name: _saved_model(folder / "recipes" / name) for name in matrices},
            matrices=matrices,
            rule=Rule(**read_json(folder / RULE_FILE)) if (folder / RULE_FILE).exists() else None,
            headline=Predictions.load(folder / "headline"),
            training=Predictions.load(folder / "train") if (folder / "train").exists() else None,
            at_random=Predictions.load(folder / "random") if (folder / "random").exists() else None,
        )
        if (folder / "unlabelled").exists():
            result.unlabelled_rows = np.load(folder / "unlabelled/rows.npy")
            result.unlabelled_scores = {system: np.load(_scores_file(folder, system)) for system in ["ours", *matrices]}
        return result


def _scores_file(folder: Path, system: str) -> Path:
    return folder / "unlabelled" / ("scores.npy" if system == "ours" else f"{system}.scores.npy")


def _saved_model(folder: Path) -> TextModel | None:
    try:
        return load(folder, allow_code=True)
    except UnsavedModel:
        return None
