import os
import subprocess

import pytest
from ruamel.yaml import YAML

from tests.support.own_project import wordlab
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
    assert (tmp_path / "params.yaml").read_text("utf-8") == seed("params.yaml").read_text("utf-8")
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
