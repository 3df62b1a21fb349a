"""The experiments on a published recipe in docs/experiments.md, typed into a shell as they stand.

The project is the one that `make full` leaves, with the invented books for a mirror.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from copy import deepcopy
from functools import reduce
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.docs import DOCS, blocks
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.selection.variants import full_path, variants

pytestmark = pytest.mark.slow

CHECKOUT = DOCS.parent
STUDIES = YAML(typ="safe").load(CHECKOUT / "params.yaml")["studies"]
MANUAL = (DOCS / "experiments.md").read_text("utf-8")
EXPERIMENTS = ("alpha", "hinge", "no-idf")
each_study = pytest.mark.parametrize("study", ["books", "newsgroups", "toxic"])


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copyfile(CHECKOUT / "params.yaml", folder / "params.yaml")
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": str(CHECKOUT),
        "DVC_SITE_CACHE_DIR": str(folder / "dvc-site"),
    }

    def run(script, where=folder / "runs/full"):
        done = subprocess.run(["bash", "-ec", script], cwd=where, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    mirror = shlex.quote(str(CHECKOUT / "data/samples/books"))
    run.make_full = lambda: run(f"python -m tools.full --study books --mirror {mirror}", folder)
    run.make_full()
    run.root = folder / "runs/full"
    steps = blocks("experiments.md", "sh", "Experiments on a published recipe")
    run.ran, run.ranked, run.shown_by_dvc, run.searched = map(run, steps)
    return run


def scores(shell, revision):
    commit = shell(f"git for-each-ref --format='%(objectname)' 'refs/exps/*/*/{revision}'").strip() or revision
    return json.loads(shell(f"git show {commit}:metrics/summary.json"))["books"]


def test_each_experiment_closes_with_the_recipes_score_and_leaves_our_model_alone(shell):
    before = scores(shell, "HEAD")
    for name in EXPERIMENTS:
        after = scores(shell, name)
        assert f"books: recipe published, accuracy {after['recipes']['published']:.4g}" in shell.ran
        assert after["accuracy"] == before["accuracy"]
    assert "Running stage 'search" not in shell.ran
    assert scores(shell, "hinge")["recipes"]["published"] != before["recipes"]["published"]


def test_the_ranking_is_by_the_recipes_score(shell):
    ranking = shell.ranked.partition("From HEAD")[0]
    listed = sorted(EXPERIMENTS, key=lambda name: re.search(rf" {name} ", ranking).start())
    values = [scores(shell, name)["recipes"]["published"] for name in listed]
    assert values == sorted(values, reverse=True) and all(f"{value:.4f}" in ranking for value in values)


def test_the_page_and_dvc_show_the_change(shell):
    page, score = (shell.root / "compare.html").read_text("utf-8"), scores(shell, "hinge")["recipes"]["published"]
    assert "epsilon_insensitive" in page and f"{score:.4f}" in page
    assert "books.recipes.published " in shell.shown_by_dvc and "books.accuracy" not in shell.shown_by_dvc


def test_the_grid_search_scores_the_present_recipe_as_the_pipeline_did(shell):
    present = next(line for line in shell.searched.splitlines() if "(present)" in line)
    assert f"{scores(shell, 'HEAD')['recipes']['published']:.4f}" in present and "best of 96 variants" in shell.searched


def test_making_it_again_reruns_nothing_and_loses_no_experiment(shell):
    head = shell("git rev-parse HEAD")
    assert re.findall("Running stage '(.*)'", shell.make_full()) == ["fingerprint"]  # which always runs
    assert shell("git rev-parse HEAD") == head and shell("git status --porcelain") == ""
    assert sorted(shell("dvc exp list --name-only").split()) == list(EXPERIMENTS)


def table_after(words):
    """The rows of the manual's table whose header has these words, as lists of cells."""
    lines = MANUAL[MANUAL.index(words) :].partition("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def as_set_by_dvc(study, setting):
    """The checked study after `-S setting`, which refuses a missing key without a +, and a present one with it."""
    key, _, value = setting.partition("=")
    *path, last = key.lstrip("+~").split(".")[2:]
    holder = reduce(dict.__getitem__, path, values := deepcopy(STUDIES[study]))
    assert (last in holder) != key.startswith("+"), setting
    holder.pop(last) if key.startswith("~") else holder.update({last: YAML(typ="safe").load(value)})
    return SupervisedStudy.model_validate(values)


@each_study
def test_each_listed_setting_of_a_recipe_changes_that_recipe_alone(study):
    column, released = ["books", "newsgroups", "toxic"].index(study) + 1, SupervisedStudy(**STUDIES[study])
    for setting in filter(None, (row[column].strip("`") for row in table_after("| Setting |"))):
        changed = as_set_by_dvc(study, f"studies.{study}.recipes.published.{setting}")
        assert changed.recipes["published"] != released.recipes["published"], setting
        assert changed.candidates() == released.candidates()


@each_study
def test_the_other_examples_of_a_change_suit_the_study(study):
    for line in blocks("experiments.md", "sh", "Changing one setting")[0].splitlines():
        as_set_by_dvc(study, shlex.split(line)[-1])
    examples = [example for row in table_after("| `KEY` can be |") for example in re.findall("`'?(.*?)'?`", row[1])]
    assert len(examples) > 5
    for key, _, listed in (example.partition("=") for example in examples):
        first, second = variants(STUDIES[study], {full_path(key): YAML(typ="safe").load(f"[{listed}]")})
        assert first.params != second.params, key
