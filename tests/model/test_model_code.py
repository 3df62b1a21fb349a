import importlib
import sys

import pytest

from wordlab import WordlabError
from wordlab.model.model_code import check_code_unchanged, code_record
from wordlab.pipeline.stage_settings import Settings

CODE = """
from text_helpers import tidy

if __name__ == "__main__":
    import demonstration
"""
MODEL = {"cleaning": {"steps": ["text_steps.tidy"]}}


@pytest.fixture
def trained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "text_steps.py").write_text(CODE)
    (tmp_path / "text_helpers.py").write_text("tidy = str.lower")
    (tmp_path / "demonstration.py").write_text("raise SystemExit")
    yield MODEL | code_record(MODEL)
    for module in ("text_steps", "text_helpers"):
        sys.modules.pop(module, None)


def test_an_edit_to_a_file_that_the_step_imports_is_refused(trained, tmp_path):
    (tmp_path / "text_helpers.py").write_text("tidy = str.upper")
    with pytest.raises(WordlabError, match="text_helpers is not as it was"):
        check_code_unchanged(trained, tmp_path)


def test_a_file_that_the_step_never_runs_is_neither_run_nor_needed(trained, tmp_path):
    check_code_unchanged(trained, tmp_path)
    (tmp_path / "demonstration.py").unlink()
    check_code_unchanged(trained, tmp_path)
    assert "demonstration" in trained["code"] and "demonstration" not in sys.modules


def test_a_retrained_model_is_refused_while_python_runs_the_old_code(trained, tmp_path):
    check_code_unchanged(trained, tmp_path)
    (tmp_path / "text_helpers.py").write_text("tidy = str.upper")
    with pytest.raises(WordlabError, match="earlier version of the module text_helpers. Restart"):
        check_code_unchanged(MODEL | code_record(MODEL), tmp_path)
    importlib.reload(sys.modules["text_helpers"])
    check_code_unchanged(MODEL | code_record(MODEL), tmp_path)


def test_a_word_list_that_the_step_reads_belongs_to_the_model(trained, tmp_path):
    (tmp_path / "text_helpers.py").write_text("STOP = open('stop.txt').read()\ntidy = str.lower")
    (tmp_path / "stop.txt").write_text("lamp\n")
    model = MODEL | code_record(MODEL)
    (tmp_path / "stop.txt").write_bytes(b"lamp\r\n")  # as git checks it out on Windows
    check_code_unchanged(model, tmp_path)
    (tmp_path / "stop.txt").write_text("box\n")
    with pytest.raises(WordlabError, match="stop.txt is not as it was"):
        check_code_unchanged(model, tmp_path)
    (tmp_path / "stop.txt").unlink()
    with pytest.raises(WordlabError, match="needs stop.txt"):
        check_code_unchanged(model, tmp_path)


@pytest.mark.parametrize("section", ["corpora", "own_corpora"])
def test_an_edit_that_changes_no_row_still_retrains(trained, tmp_path, section):
    settings = Settings(tmp_path)
    corpora = {"corpora": {}, "own_corpora": {}, section: {"shop": {"clean": MODEL["cleaning"]}}}
    settings.values = corpora | {"profile": "quick", "studies": {"shop": {"corpus": "shop"}}}
    before = settings.fingerprint("train@shop")
    (tmp_path / "text_steps.py").write_text(f"{CODE}# A remark.")
    assert settings.fingerprint("train@shop") != before
