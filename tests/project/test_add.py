import difflib
import subprocess
from itertools import product
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.own_project import reviews, run_stages, wordlab, write_table
from wordlab.model.saved import load
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.load import load_params

pytestmark = pytest.mark.slow

LABELLED = ["--text", "body", "--label", "mood"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    wordlab("init", tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")
    write_table(Path("r.csv"), reviews(40))
    return Path.cwd()


def git(*arguments):
    return subprocess.run(["git", *arguments], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_rest_of_the_file_stays_byte_for_byte(project, line_end):
    file = Path("params.yaml")
    before = file.read_bytes().decode().replace("\n", line_end)
    file.write_bytes(before.encode())
    wordlab("add", "mine", "r.csv", *LABELLED)
    changes = difflib.ndiff(before.splitlines(True), file.read_bytes().decode().splitlines(True))
    (changed,) = [line for line in changes if line.startswith("- ")]
    assert changed.startswith("- own_corpora: {}") and changed.endswith(line_end)
    assert load_params().own_corpora["mine"].label == ("mood",)


def test_awkward_names_survive_yaml_and_gitignore(project):
    name = "my [2024] #1: no.csv"
    write_table(Path(name), [row[2:4] + ["a", "b"] for row in reviews(40)], ["no", "1e3", "größe: #", "group"])
    wordlab("add", "on", name, "--text", "no", "--label", "1e3", "--category", "größe: #", "--category", "group")
    spec = load_params().own_corpora["on"]
    assert (spec.path, spec.text, spec.label) == (name, ("no",), ("1e3",))
    assert {view.column for view in load_params().studies["on"].views.values()} == {"text", "größe: #", "GROUP"}
    Path(".gitignore").write_text("/.cache/\n")  # as on going back to a commit of an earlier release
    assert git("ls-files", "--others", "--exclude-standard") == "r.csv\n"


def test_paths_are_relative_inside_the_project_and_absolute_outside(project, monkeypatch):
    outside = write_table(project.parent / "held out.csv", reviews(8, seed=1))
    monkeypatch.chdir("data")
    wordlab("add", "mine", "../r.csv", "--test", "../../held out.csv", *LABELLED)
    spec = load_params(project / "params.yaml").own_corpora["mine"]
    assert (spec.path, spec.test) == ("r.csv", outside.as_posix())


def test_a_file_that_git_tracks_brings_a_warning(project):
    git("add", "--force", "r.csv")
    assert "git rm -r --cached" in wordlab("add", "mine", "r.csv", *LABELLED).stdout


def test_no_labels_give_one_study_of_topics(project):
    wordlab("add", "mine", "r.csv", "--text", "body")
    assert [(name, study.task) for name, study in load_params().studies.items() if "mine" in name] == [
        ("mine", "topics")
    ]
    run_stages("mine", ["read", "vectorize", "search", "train", "evaluate"])
    assert Path("metrics/mine.json").is_file()


def test_texts_of_emoji_alone_are_counted_by_character(project):
    pairs = product("🎬🍿🎭🎵🎨", repeat=2)
    rows = [[first + second + "😀😡"[number % 2], number % 2] for number, (first, second) in enumerate(pairs)]
    wordlab("add", "mine", write_table(Path("e.csv"), rows, ["text", "mood"]), "--label", "mood")
    run_stages("mine")
    assert load("data/models/mine").predict(["🎬😀", "🎬😡"]) == ["0", "1"]


def test_subfolders_are_classes_unless_declined(project):
    for number, row in enumerate(reviews(12)):
        Path("letters", row[3]).mkdir(parents=True, exist_ok=True)
        Path("letters", row[3], f"{number}.txt").write_text(row[2])
    wordlab("add", "sorted", "letters")
    wordlab("add", "unsorted", "letters", "--no-labels")
    assert [load_params().studies[name].task for name in ("sorted", "unsorted")] == ["classify", "topics"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["20", "r.csv", *LABELLED], "cannot be a name"),
        (["v1.2", "r.csv", *LABELLED], "cannot be a name"),
        (["IMDB", "r.csv", *LABELLED], "is taken"),
        (["Baselines", "r.csv", *LABELLED], "is taken"),
        (["mine", "lost.csv", *LABELLED], "no file or folder"),
        (["mine", "r.csv", "--label", "mood"], "no column 'text'. Allowed: Ref, Title, Body"),
        (["mine", "r.csv", *LABELLED, "--target", "price"], "not both"),
        (["mine", "r.csv", *LABELLED, "--log"], "--log needs --target"),
        (["mine", "."], "holds the project itself"),
        (["mine", "data"], "writes and deletes"),
    ],
)
def test_a_refusal_changes_nothing(project, arguments, message):
    with pytest.raises(WordlabError, match=message):
        wordlab("add", *arguments)
    assert git("status", "--porcelain") == ""
    assert not YAML(typ="safe").load(Path("params.yaml"))["own_corpora"]
