"""Seeded sequences of the documented commands, edits and checkouts, in any order that a user might try."""

import random
import re
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from dvc.repo import Repo

from tests.support.live_project import LABELLED, commit, git, git_objects
from tests.support.own_project import reviews, wordlab, write_table
from wordlab.project.params_file import edit_params
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow
PLANTED = "zebrafish"
STEPS = 25
PLACES = ["", "data/", "data/corpora/mood/", "data/corpora/extra/", "data/predictions/mood/", "metrics/", "docs/"]


class Session:
    def __init__(self, dvc, seed):
        self.dvc, self.chance, self.number = dvc, random.Random(seed), 0
        self.mine, self.experiments, self.answers, self.refusals = {}, [], 0, 0
        self.edit_data()

    def new_table(self, path):
        self.number += 1
        rows = [[*row[:2], f"{row[2]} {PLANTED}", *row[3:]] for row in reviews(36, self.number)]
        path.parent.mkdir(parents=True, exist_ok=True)
        self.mine[path] = write_table(path, rows).read_bytes()
        return path

    def anywhere(self):
        self.number += 1
        return Path(f"{self.chance.choice(PLACES)}file{self.number}.csv")

    def edit_data(self):
        self.new_table(Path("reviews.csv"))

    def edit_params(self):
        alpha = self.chance.choice([0.5, 2, 4])
        edit_params(Path(), lambda text: re.sub(r"alpha: [\d.]+", f"alpha: {alpha}", text, count=1))

    def save_a_file(self):
        """One that lies where a run deletes must stop the run. It is then moved away, as the message asks."""
        path = self.new_table(self.anywhere())
        with suppress(WordlabError):
            if self.chance.random() < 0.5:
                wordlab("add", "extra", path, *LABELLED)
        try:
            self.dvc("repro", "train@mood")
        except WordlabError as error:
            assert path.name in str(error)
            self.mine[path.rename(path.name)] = self.mine.pop(path)

    def run(self):
        self.dvc("repro", self.chance.choice(["train@mood", "train@mood", "read@mood"]))

    def experiment(self):
        name, setting = f"try{len(self.experiments)}", f"studies.mood.model.alpha={self.chance.random():.3f}"
        self.dvc("exp", "run", "--name", name, "-S", setting, "train@mood")
        self.experiments.append(name)

    def apply(self):
        if self.experiments:
            self.dvc("exp", "apply", self.chance.choice(self.experiments))

    def commit(self):
        commit()

    def discard(self):
        git("checkout", "HEAD", ".")

    def switch_branch(self):
        commit()
        self.number += 1
        git(
            "checkout",
            "--quiet",
            "-b",
            f"b{self.number}",
            self.chance.choice(git("rev-list", "--branches").split()[:-2]),
        )

    def write_predictions(self):
        output = self.chance.choice([self.anywhere(), Path("reviews.csv")])
        output.parent.mkdir(parents=True, exist_ok=True)
        with suppress(WordlabError):
            wordlab("predict", "mood", "--lines", "--output", output, stdin=f"{PLANTED}\n")
            assert output not in self.mine
            self.mine[output] = output.read_bytes()

    def upgrade(self):
        wordlab("upgrade")

    def check(self, scratch):
        assert {path: path.read_bytes() for path in self.mine} == self.mine
        assert PLANTED.encode() not in git_objects()
        try:
            answer = wordlab("predict", "mood", "--lines", stdin="a lovely dim gadget\n").stdout
        except WordlabError as error:
            assert "Run: dvc checkout" in str(error)
            self.refusals += 1
            return
        assert answer == wordlab("predict", locked_model(scratch), "--lines", stdin="a lovely dim gadget\n").stdout
        self.answers += 1


def locked_model(scratch):
    """Fetched from DVC's cache by DVC itself."""
    outs = yaml.safe_load(Path("dvc.lock").read_text())["stages"]["train@mood"]["outs"]
    hashes = {Path(out["path"]).name: out["md5"] for out in outs}
    folder = scratch / hashes["arrays.npz"]
    if not folder.exists():
        folder.mkdir()
        with Repo() as repo:
            for name in ("model.json", "arrays.npz"):
                (folder / name).write_bytes(Path(repo.cache.local.oid_to_path(hashes[name])).read_bytes())
    return folder


ACTIONS = (
    "edit_data edit_params save_a_file run experiment apply commit discard switch_branch write_predictions upgrade"
)


@pytest.mark.parametrize("seed", [0, 1])
def test_no_file_changes_no_word_leaks_and_only_the_locked_model_answers(finished, tmp_path, seed):
    session = Session(finished, seed)
    actions = ACTIONS.split() * 3
    session.chance.shuffle(actions)
    for action in actions[:STEPS]:
        print("==", action)
        getattr(session, action)()
        session.check(tmp_path)
    assert session.answers and session.refusals
