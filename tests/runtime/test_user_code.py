import sys

import pytest

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.user_code import resolve


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "params.yaml").touch()


@pytest.mark.parametrize("name", ["tokenizers", "code"])
@pytest.mark.parametrize("in_a_stage", [False, True])
def test_a_file_with_the_name_of_an_installed_module_is_refused(tmp_path, name, in_a_stage):
    (tmp_path / f"{name}.py").write_text("split = str.split")
    sys.path[:0] = [str(tmp_path)] * in_a_stage
    with pytest.raises(WordlabError, match=f"Your {name}.py has the name of an installed module"):
        resolve(f"{name}.split")


def test_the_project_that_an_experiment_was_copied_from_is_no_rival(tmp_path, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "params.yaml").touch()
    for folder in (tmp_path, home):
        (folder / "copied_code.py").write_text(f"def where(): return {folder.name!r}")
    sys.path[:0] = [str(tmp_path), str(home)]
    assert resolve("copied_code.where")() == tmp_path.name


def test_beside_a_copied_model_a_file_is_not_its_own_rival(tmp_path):
    (tmp_path / "params.yaml").unlink()
    (tmp_path / "beside_model.py").write_text("split = str.split")
    sys.path.insert(0, "")  # as in a notebook
    assert resolve("beside_model.split") is str.split


def test_a_folder_of_data_hides_no_installed_module(tmp_path):
    (tmp_path / "string").mkdir()
    assert resolve("string.capwords")("a b") == "A B"
