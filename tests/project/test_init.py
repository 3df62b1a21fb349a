import os
import re
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.live_project import Dvc, declare, git, git_objects
from tests.support.own_project import reviews, wordlab, write_table
from wordlab.project.scaffold import seed
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.load import load_params


def test_a_project_is_committed_even_with_no_git_identity(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (tmp_path / "mine.csv").write_text("private")
    wordlab("init", tmp_path)
    status = subprocess.run(["git", "status", "--porcelain"], cwd=tmp_path, capture_output=True, text=True)
    assert status.stdout == ""
    assert load_params(tmp_path / "params.yaml") == load_params(seed("params.yaml"))
    assert "analytics = false" in (tmp_path / ".dvc/config").read_text()


def test_an_empty_project_has_no_study_and_no_stage_that_needs_the_checkout(tmp_path):
    wordlab("init", tmp_path, "--empty")
    params = load_params(tmp_path / "params.yaml")
    assert not (params.corpora or params.studies or params.baselines)
    stages = {name: stage.get("do", stage) for name, stage in YAML().load(tmp_path / "dvc.yaml")["stages"].items()}
    assert all(path.startswith(("data/", "params.yaml")) for stage in stages.values() for path in stage.get("deps", ()))
    assert "download" not in stages and stages["search"]["cmd"] == "python -m wordlab.stages.search ${key}"


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    with pytest.raises(WordlabError, match="already holds params.yaml"):
        wordlab("init", tmp_path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("params.yaml", "mine")]


def stage_names(root):
    return set(YAML().load(root / "dvc.yaml")["stages"])


def test_a_project_holds_only_the_named_studies_and_what_they_need(tmp_path):
    wordlab("init", tmp_path, "--studies", "toxic,lexicons")
    params = load_params(tmp_path / "params.yaml")
    assert (params.study_names, list(params.corpora)) == (["toxic", "lexicons"], ["toxic", "imdb"])
    assert params.studies["toxic"] == load_params(seed("params.yaml")).studies["toxic"]
    assert {path.name for path in (tmp_path / "data/samples").iterdir()} == {"toxic", "wheels", "README.md"}
    assert "download" in stage_names(tmp_path) and "baselines" not in stage_names(tmp_path)


def test_the_baselines_are_a_study_that_brings_its_corpora_and_stages(tmp_path):
    wordlab("init", tmp_path, "--studies", "baselines")
    params = load_params(tmp_path / "params.yaml")
    assert (params.study_names, set(params.corpora)) == (["baselines"], {"imdb", "sentiment"})
    assert {"baselines", "tabulate"} <= stage_names(tmp_path)


def test_a_study_keeps_its_comments_and_gets_no_other_studys(tmp_path):
    def comments(text):
        return re.findall(r" # (.*)", text.partition("\nstudies:")[2])

    wordlab("init", tmp_path, "--studies", "books")
    of_books = comments(seed("params.yaml").read_text("utf-8").rpartition("\n  toxic:")[0])
    assert comments((tmp_path / "params.yaml").read_text("utf-8")) == of_books != []


@pytest.mark.parametrize(
    ("options", "profile", "mirror"),
    [
        (["--mirror", "beside"], "full", "{here}/beside"),
        (["--mirror", "project/inside", "--profile", "quick"], "quick", "inside"),
        (["--mirror", "http://127.0.0.1:1/m", "--profile", "full"], "full", "http://127.0.0.1:1/m"),
    ],
)
def test_a_mirror_is_written_so_that_the_project_finds_it(tmp_path, monkeypatch, options, profile, mirror):
    monkeypatch.chdir(tmp_path)
    Path("beside").mkdir()
    Path("project/inside").mkdir(parents=True)
    wordlab("init", "project", "--studies", "tweets", *options)
    params = load_params(Path("project/params.yaml"))
    assert (params.profile, params.mirror) == (profile, mirror.format(here=tmp_path.resolve().as_posix()))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--studies", "book"], "Did you mean 'books'"),
        (["--studies", "books", "--empty"], "Give one of them"),
        (["--mirror", "nowhere"], "nowhere is not a folder"),
    ],
)
def test_a_wrong_option_makes_nothing(tmp_path, options, message):
    with pytest.raises(WordlabError, match=message):
        wordlab("init", tmp_path / "project", *options)
    assert not (tmp_path / "project").exists()


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """Someone's repository with work in every state: committed, staged, edited and untracked."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.chdir(tmp_path)
    git("init", "--quiet")
    Path(".gitignore").write_text("data/\n*.lock\nscratch/\n")
    Path("edited.txt").write_text("old")
    git("add", "--all")
    git("-c", "user.name=Ada", "-c", "user.email=ada@example.org", "commit", "--quiet", "--message", "Mine")
    for name in ("edited.txt", "staged.txt", "untracked.txt"):
        Path(name).write_text("new")
    git("add", "staged.txt")


def test_inside_a_repository_only_the_projects_files_are_committed(repository):
    status, config = git("status", "--porcelain"), Path(".git/config").read_text()
    said = wordlab("init", "work/lab", "--studies", "tweets").output
    assert not Path("work/lab/.git").exists() and "uses the git repository" in said
    committed = git("show", "--name-only", "--format=").split()
    assert "work/lab/params.yaml" in committed and all(name.startswith("work/lab/") for name in committed)
    assert (git("status", "--porcelain"), Path(".git/config").read_text()) == (status, config)
    assert "git config user.name" in said


def test_a_folder_that_the_repository_ignores_gets_its_own(repository):
    head = git("rev-parse", "HEAD")
    wordlab("init", "scratch/lab", "--empty")
    assert Path("scratch/lab/.git").is_dir() and git("rev-parse", "HEAD") == head


def test_a_folder_with_tracked_files_is_told_that_git_now_ignores_new_ones(repository):
    Path("work").mkdir()
    Path("work/notes.md").write_text("mine")
    git("add", "work")
    assert "now ignores any new file" in wordlab("init", "work", "--empty").output
    assert "A  work/notes.md" in git("status", "--porcelain")


@pytest.mark.slow
def test_experiments_and_guards_work_in_a_subfolder(repository, tmp_path_factory, monkeypatch):
    dvc, outside = Dvc(monkeypatch, tmp_path_factory.mktemp("dvc")), git("status", "--porcelain")
    git("config", "user.name", "Ada")
    git("config", "user.email", "ada@example.org")
    wordlab("init", "work/lab", "--empty")
    monkeypatch.chdir("work/lab")
    write_table(Path("reviews.csv"), reviews(36))
    declare(mood="reviews.csv")
    dvc("repro")
    git("add", ".")
    git("commit", "--quiet", "--message", "A run", "--", ".")

    dvc("exp", "run", "--temp", "--name", "smoother", "-S", "studies.mood.model.alpha=50")
    assert "model.alpha=50" in wordlab("compare", "--rank", "mood").output
    wordlab("compare", "HEAD", "smoother", "--html", "compare.html")
    wordlab("predict", "mood", "reviews.csv", "--keep-columns", "--output", "labelled.csv")
    with pytest.raises(WordlabError, match="would replace"):
        wordlab("predict", "mood", "reviews.csv", "--output", "reviews.csv")
    assert git("status", "--porcelain") == outside and b"martini" not in git_objects()
