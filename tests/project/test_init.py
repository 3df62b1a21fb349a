import os
import subprocess

import pytest
import sklearn
from ruamel.yaml import YAML

from tests.support.own_project import wordlab
from wordlab.project import fingerprints
from wordlab.project.scaffold import code_dependencies, seed, stage_bodies
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.load import load_params


def test_a_project_is_committed_even_with_no_git_identity(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (tmp_path / "mine.csv").write_text("private")
    wordlab("init", tmp_path)
    status = subprocess.run(["git", "status", "--porcelain"], cwd=tmp_path, capture_output=True, text=True)
    assert status.stdout == "?? mine.csv\n"
    assert (tmp_path / "params.yaml").read_text("utf-8") == seed("params.yaml").read_text("utf-8")
    assert "analytics = false" in (tmp_path / ".dvc/config").read_text()


def test_an_empty_project_has_no_study_and_no_stage_that_needs_the_checkout(tmp_path):
    wordlab("init", tmp_path, "--empty")
    params = load_params(tmp_path / "params.yaml")
    assert not (params.corpora or params.studies or params.baselines)
    stages = stage_bodies(YAML(typ="safe").load(tmp_path / "dvc.yaml"))
    assert all(path.startswith(("data/", "params.yaml")) for stage in stages.values() for path in stage.get("deps", ()))
    assert "data/fingerprints/code/search" in stages["search"]["deps"]


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    with pytest.raises(WordlabError, match="already holds params.yaml"):
        wordlab("init", tmp_path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("params.yaml", "mine")]


def test_a_library_upgrade_changes_only_the_stages_that_import_it(monkeypatch):
    def prints():
        return {stage: fingerprints.fingerprint(paths) for stage, paths in code_dependencies().items()}

    before, installed = prints(), fingerprints._version
    monkeypatch.setattr(fingerprints, "_version", lambda name: "99" if name == "matplotlib" else installed(name))
    changed = {stage for stage, after in prints().items() if after != before[stage]}
    assert "evaluate" in changed
    assert not changed & {"read", "vectorize", "search", "train"}
    assert f"sklearn {sklearn.__version__}\n" in before["search"]
