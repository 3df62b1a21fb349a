import shutil

import pytest

from tests.support.live_project import Dvc, commit, start_project


@pytest.fixture
def dvc(tmp_path, monkeypatch):
    """In a project whose study `mood` has not run."""
    return start_project(monkeypatch, tmp_path)


@pytest.fixture(scope="session")
def _finished_project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    with pytest.MonkeyPatch.context() as patch:
        start_project(patch, folder)("repro")
        commit()
    return folder / "project"


@pytest.fixture
def finished(_finished_project, tmp_path, monkeypatch):
    """Like `dvc`, but the study has run and been committed."""
    monkeypatch.chdir(shutil.copytree(_finished_project, tmp_path / "project"))
    return Dvc(monkeypatch, tmp_path)
