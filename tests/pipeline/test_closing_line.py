"""A recipe's score in metrics/summary.json and in the line that closes a run."""

from pathlib import Path

import pytest

from tests.support.live_project import git
from wordlab.pipeline.closing_line import SinceLastCommit
from wordlab.pipeline.headlines import write_headlines
from wordlab.runtime.files import read_json, write_json

PARAMS = (
    "studies:\n  books:\n    model: {{C: {C}}}\n    recipes: {{first: {{seed: {seed}}}, published: {{C: {theirs}}}}}\n"
)


def ran(scores=(0.9, 0.7, 0.8), C=1, seed=0, theirs=1, **more):
    Path("params.yaml").write_text(PARAMS.format(C=C, seed=seed, theirs=theirs))
    by_system = dict(zip(("ours", "first", "published", "majority"), (*scores, 0.5), strict=True))
    metrics = {
        "headline": {"accuracy": scores[0]},
        "data": {"origin": "real"},
        "split": "grouped",
        "matrices": {"first": {}, "published": {}},
        "systems": {"grouped": {name: {"accuracy": {"value": value}} for name, value in by_system.items()}},
    }
    write_json(Path("metrics/books.json"), metrics | more)


@pytest.fixture(autouse=True)
def committed(tmp_path, monkeypatch):
    """A project in a subfolder of its repository."""
    git("init", "--quiet", tmp_path)
    (tmp_path / "lab").mkdir()
    monkeypatch.chdir(tmp_path / "lab")
    ran()
    git("add", ".")
    git("-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--quiet", "--message", "A run")


@pytest.mark.parametrize(
    ("change", "line"),
    [
        ({}, "accuracy 0.9; recipe published 0.8"),
        ({"C": 2, "scores": (0.85, 0.7, 0.8)}, "accuracy 0.85 (was 0.9); recipe published 0.8"),
        ({"theirs": 2, "scores": (0.9, 0.7, 0.5)}, "recipe published, accuracy 0.5 (was 0.8); ours 0.9"),
        ({"seed": 1}, "recipe first, accuracy 0.7; ours 0.9; recipe published 0.8"),
    ],
)
def test_the_line_leads_with_the_system_that_was_changed(change, line):
    ran(**change)
    assert SinceLastCommit().closing_line("books") == f"books: {line}"
    assert SinceLastCommit().has_changed("books") == bool(change)


def test_a_first_run_has_nothing_to_differ_from():
    git("update-ref", "-d", "HEAD")
    assert SinceLastCommit().closing_line("books") == "books: accuracy 0.9; recipe published 0.8"
    assert not SinceLastCommit().has_changed("books")


def test_the_summary_has_one_score_for_each_recipe_and_the_figures_of_a_rule():
    ran(decision={"held_out": {"accuracy": {"value": 0.98}, "answered": {"value": 0.6}}})
    write_headlines(["books"])
    assert read_json(Path("metrics/summary.json"))["books"] == {
        "accuracy": 0.9,
        "recipes": {"first": 0.7, "published": 0.8},
        "decision": {"accuracy": 0.98, "answered": 0.6},
    }
    assert "accuracy under its rule 0.98, answered under its rule 0.6" in SinceLastCommit().closing_line("books")
