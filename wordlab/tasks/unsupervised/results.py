"""What the search and the training of a topic or clustering study hand on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wordlab.model.group_model import GroupModel, save
from wordlab.runtime.files import read_json, write_json
from wordlab.tasks.unsupervised.grouping import Grouping


@dataclass
class SweepResult:
    """Each number of groups that was tried, and the one chosen."""

    chosen: int
    groupings: dict[int, Grouping]  # by their number of groups
    scores: list[dict[str, float]]  # in the same order

    def save(self, folder: Path) -> None:
        write_json(folder / "search.json", {"chosen": self.chosen, "sizes": [*self.groupings], "scores": self.scores})
        for size, grouping in self.groupings.items():
            grouping.save(folder / f"{size}.npz")

    @classmethod
    def load(cls, folder: Path) -> Self:
        search = read_json(folder / "search.json")
        groupings = {size: Grouping.load(folder / f"{size}.npz") for size in search["sizes"]}
        return cls(search["chosen"], groupings, search["scores"])


@dataclass
class GroupingResult:
    """The model, and how every system grouped the corpus from each of its seeds."""

    model: GroupModel | None  # evaluation does not need it, so `load` leaves it out
    groupings: dict[tuple[str, int], Grouping]  # by system and seed

    def save(self, model_folder: Path, folder: Path) -> None:
        assert self.model is not None
        save(self.model, model_folder)
        for (name, seed), grouping in self.groupings.items():
            grouping.save(folder / f"{name}.{seed}.npz")

    @classmethod
    def load(cls, model_folder: Path, folder: Path) -> Self:
        files = {(path.name.partition(".")[0], int(path.suffixes[0][1:])): path for path in folder.glob("*.*.npz")}
        return cls(None, {key: Grouping.load(path) for key, path in files.items()})
