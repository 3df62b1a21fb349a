"""The changes that people really make, run through real git and DVC in a project that is a repository's subfolder."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from typer.testing import CliRunner

from tests.support.browser import CHROMIUM, browser
from tests.support.live_project import Dvc, commit, git, git_objects, replace_in
from tests.support.own_project import wordlab, write_table
from wordlab.cli.main import app
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
MARKUP = "<script>document.title='ran'</script><img src=absent.png>"
MOODS = ["glad", "sad", "<b>cross"]
PARAMS = """\
profile: quick
corpora: {}
own_corpora:
  mood: {path: train.csv, test: test.csv, text: [Body], label: [Mood]}
studies:
  mood:
    task: classify
    corpus: mood
    views: {words: {tokens: words}}
    model: {kind: logistic, C: 1.0}
    search: {folds: 3, grid: []}
    recipes:
      published: {kind: multinomial_nb, max_features: 500}
    evaluate: {resamples: 200, curve: {points: 2, repeats: 1}}
"""


def messages(count, seed):
    """A text has two telling words, and one in four of those misleads. Test rows end in markup."""
    chance, rows = random.Random(seed), []
    for number in range(count):
        mood = chance.randrange(3)
        telling = [
            f"mood{mood if chance.random() < 0.75 else chance.randrange(3)}x{chance.randrange(25)}" for _ in "ab"
        ]
        filler = [f"filler{chance.randrange(60)}" for _ in range(14)]
        rows.append([" ".join([*telling, *filler, f"secret{seed}x{number}", MARKUP * (seed == 2)]), MOODS[mood]])
    return rows


def write(name, rows):
    write_table(Path(name), rows, ["Body", "Mood"])


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("experiments")
    with pytest.MonkeyPatch.context() as patch:
        dvc = Dvc(patch, folder)
        git("init", folder / "repository")
        wordlab("init", folder / "repository/models/mood", "--empty")
        patch.chdir(folder / "repository/models/mood")
        train, test = messages(450, 1), messages(300, 2)
        write("train.csv", train)
        write("test.csv", test)
        Path("params.yaml").write_text(PARAMS)
        dvc("repro")
        commit()

        def experiment(name, *settings):
            dvc("exp", "run", "--name", name, *settings, "evaluate@mood")
            git("checkout", "--", ".")

        write(
            "train.csv",
            [[text, random.Random(n).choice(MOODS) if n % 2 else mood] for n, (text, mood) in enumerate(train)],
        )
        experiment("shuffled")
        write("train.csv", train)
        write("test.csv", messages(20, 3) + [[test[0][0], "other"]] + test[1:])
        experiment("grown")
        write("test.csv", test)
        replace_in("params.yaml", "    recipes:", "    decision: {min_accuracy: 0.85}\n    recipes:")
        experiment("rule")
        experiment("few-words", "-S", "studies.mood.recipes.published.max_features=20")
        dvc("repro")
        yield Path.cwd()


def compare(*words):
    return CliRunner().invoke(app, ["compare", *map(str, words)], catch_exceptions=False)


def study_of(*words):
    return json.loads(compare(*words, "--json").stdout)["studies"][0]


def verdicts(study):
    return [(change["system"], change["metric"], change["verdict"]) for change in study["changes"]]


def test_a_changed_recipe_leads_and_our_model_is_unchanged():
    study = study_of("HEAD", "few-words")
    assert study["verdict"] == "worse"
    assert verdicts(study) == [
        ("published", "accuracy", "worse"),
        ("published", "macro_f1", "worse"),
        ("ours", "accuracy", "unchanged"),
    ]


def test_a_recipes_experiments_are_ranked_apart_and_without_the_test_rows():
    entries = json.loads(compare("--rank", "mood", "--json").stdout)["entries"]
    baseline, tried = (entry for entry in entries if entry["result"]["system"] == "published")
    assert [(entry["rank"], entry["run"]) for entry in (baseline, tried)] == [(1, "HEAD"), (2, "few-words")]
    assert (tried["result"]["test"], tried["result"]["verdict"]) == ("paired", "worse")
    recorded = read_json(Path("metrics/mood.json"))["systems"]
    assert baseline["result"]["b"] == recorded["cross_validation"]["published"]["accuracy"]["value"]
    assert baseline["test_score"] == recorded["given"]["published"]["accuracy"]["value"]
    assert {entry["run"] for entry in entries[2:]} == {"HEAD", "shuffled", "grown", "rule"}
    text = compare("--rank", "mood").stdout
    assert text.startswith("mood, recipe published:") and " max_features=20" in text


def test_shuffled_training_labels_are_worse_on_the_same_test_rows():
    study = study_of("HEAD", "shuffled")
    assert (study["verdict"], study["changes"][0]["test"], study["notes"]) == ("worse", "paired", [])


def test_rows_are_paired_though_new_ones_shifted_their_ids():
    study = study_of("HEAD", "grown")
    assert (study["verdict"], study["changes"][0]["test"]) == ("unchanged", "paired")
    assert "Unchanged" not in compare("HEAD", "grown").stdout
    assert (
        "the 299 held-out rows that both runs have with the same label, of 300 in the first and 320"
        in study["notes"][1]
    )


def test_a_changed_rule_leads_with_what_the_saved_model_now_does():
    study = study_of("HEAD", "rule")
    assert verdicts(study) == [
        ("saved model", "answered", "worse"),
        ("saved model", "accuracy", "better"),
        ("ours", "accuracy", "unchanged"),
    ]
    commit_of_rule = git("for-each-ref", "--format=%(objectname)", "refs/exps/*/*/rule").strip()
    recorded = json.loads(git("show", f"{commit_of_rule}:./metrics/mood.json"))
    answered, accuracy, _ = study["changes"]
    assert (answered["a"], answered["b"]) == (1, recorded["decision"]["held_out"]["answered"]["value"])
    assert (accuracy["a"], accuracy["test"]) == (recorded["headline"]["accuracy"], "paired")
    assert accuracy["b"] == recorded["decision"]["held_out"]["accuracy"]["value"]
    assert "was none, and is now min_accuracy 0.85" in study["notes"][0]


@pytest.mark.parametrize(
    ("runs", "status"), [("HEAD shuffled", 3), ("HEAD few-words", 3), ("rule HEAD", 3), ("shuffled HEAD", 0), ("", 0)]
)
def test_fail_if_worse_exits_with_3_on_worse_alone(runs, status):
    result = compare(*runs.split(), "--fail-if-worse", "--json")
    assert result.exit_code == status and json.loads(result.stdout)
    assert ("is worse than" in result.stderr) == bool(status)
    assert compare(*runs.split()).exit_code == 0


def test_the_report_and_compare_name_a_run_by_the_same_code():
    codes = json.loads(compare("HEAD", "few-words", "--json").stdout)
    shown = re.search(r"shows run <code>(\w+)", Path("plots/report.html").read_text("utf-8"))[1]
    assert shown == codes["a_code"] != codes["b_code"]


@pytest.mark.parametrize("name", ["compare.html", "docs/figures/compare.html", "../../compare.html"])
def test_the_page_stays_out_of_git(name):
    compare("HEAD", "shuffled", "--html", name)
    assert "secret2x" in Path(name).read_text("utf-8")
    git("add", "--all", ":/")
    assert b"secret2x" not in git_objects()
    git("reset")


def test_the_page_replaces_neither_an_output_nor_a_file_that_git_tracks():
    with pytest.raises(WordlabError, match="place outside"):
        compare("--html", "plots/report.html")
    Path("index.html").write_text("mine")
    git("add", "--force", "index.html")
    with pytest.raises(WordlabError, match="git tracks"):
        compare("HEAD", "shuffled", "--html", "index.html")
    git("reset")
    assert Path("index.html").read_text() == "mine"


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
def test_in_a_browser_the_page_holds_every_part_and_runs_nothing(tmp_path):
    page = tmp_path / "compare.html"
    change = study_of("HEAD", "few-words", "--html", page)["changes"][0]
    with browser(tmp_path / "profile") as tab:
        for width in (1280, 360):
            tab.open(page, width)
            tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true) || true")
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
        text = tab.evaluate("document.body.innerText")
        assert "recipes.published.max_features" in text and "the recipe published" in text and MARKUP in text
        assert tab.evaluate("document.querySelector('.badge.worse').innerText") == "worse"
        assert tab.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True]
        assert set(tab.evaluate("[...document.querySelectorAll('.classes tbody th')].map(th => th.innerText)")) == {
            *MOODS
        }
        assert tab.evaluate("[document.title, document.scripts.length]") == ["wordlab: Two runs compared", 0]
        assert tab.requests == [page.as_uri()] and tab.complaints == []
    fixed, broken = (int(re.search(rf"{what}: (\d+) of 300", text)[1]) for what in ("Fixed", "Broken"))
    assert fixed > 0 and (fixed - broken) / 300 == pytest.approx(change["change"])


def test_a_ranking_can_be_a_page_too(tmp_path):
    compare("--rank", "mood", "--html", tmp_path / "ranking.html")
    assert re.search(
        "recipe published.*few-words.*max_features=20", (tmp_path / "ranking.html").read_text("utf-8"), re.S
    )


def test_the_documented_ci_job_fails_a_pull_request_that_is_worse(project, tmp_path, monkeypatch):
    workflow = re.search(r"```yaml\n(.*?)```", (CHECKOUT / "docs/compare.md").read_text("utf-8"), re.S)[1]
    script = yaml.safe_load(workflow)["jobs"]["compare"]["steps"][-1]["run"]
    git("clone", project.parents[1], tmp_path / "runner")
    monkeypatch.chdir(tmp_path / "runner/models/mood")
    # A cache has the layout of a remote, so the original project's cache stands in for one.
    Path(".dvc/config.local").write_text(
        f"[core]\nremote = shared\n['remote \"shared\"']\nurl = {project}/.dvc/cache\n"
    )
    base = git("rev-parse", "HEAD").strip()
    replace_in("params.yaml", "max_features: 500", "max_features: 20")
    commit("Keep fewer words")
    environment = os.environ | {
        "BASE": base,
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": str(CHECKOUT),
    }
    done = subprocess.run(["bash", "-ec", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 3, done.stderr
    assert re.search(r"accuracy of published .* worse \|", (tmp_path / "summary.md").read_text("utf-8"))
