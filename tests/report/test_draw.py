import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support import outcomes
from wordlab.report.figures import draw
from wordlab.report.figures.canvas import Canvas
from wordlab.report.figures.style import Subject

SUBJECT = Subject("mail", "accuracy")
TABLE = outcomes.frame("label count share", [("ham", 3, 0.75), ("spam", 1, 0.25)])


@pytest.fixture
def encoded(tmp_path, monkeypatch):
    """The suffix of each figure that was really drawn."""
    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "cache"))
    calls, encode = [], Canvas.encode
    monkeypatch.setattr(Canvas, "encode", lambda canvas, suffix: calls.append(suffix) or encode(canvas, suffix))
    return calls


@pytest.mark.parametrize(("label", "suffix"), [("ham", ".png"), ("体育", ".svg")])
def test_a_kept_figure_has_the_bytes_of_one_drawn_among_others(tmp_path, encoded, monkeypatch, label, suffix):
    tables = {"labels": TABLE.replace("ham", label)}
    draw.draw_figures(tables, SUBJECT, tmp_path)["labels"].unlink()
    path = draw.draw_figures(tables, SUBJECT, tmp_path)["labels"]
    kept = path.read_bytes()
    assert encoded == [suffix] and path.suffix == suffix

    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "empty"))
    assert draw.draw_figures(outcomes.profile_tables() | tables, SUBJECT, tmp_path)["labels"].read_bytes() == kept


def test_whatever_shapes_a_figure_redraws_it(tmp_path, encoded, monkeypatch):
    def redrawn(table=TABLE, subject=SUBJECT):
        encoded.clear()
        draw.draw_figures({"labels": table}, subject, tmp_path)
        return bool(encoded)

    assert redrawn() and not redrawn()
    assert redrawn(TABLE.replace(3, 4)) and redrawn(TABLE[::-1]) and redrawn(subject=replace(SUBJECT, invented=True))
    monkeypatch.setattr(draw, "version", lambda library: "99")
    assert redrawn()
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * (path.name == "style.py"))
    assert redrawn() and not redrawn()


@pytest.mark.slow
def test_matplotlib_is_not_imported_when_every_figure_is_kept(tmp_path, encoded):
    draw.draw_figures(outcomes.profile_tables(), SUBJECT, tmp_path)["lengths"].unlink()
    code = (
        "import pathlib, sys, wordlab.report.publish as p; from tests.support.outcomes import profile_tables as tables;"
        "p.draw_figures(tables(), p.Subject('mail', 'accuracy'), pathlib.Path(sys.argv[1]));"
        "sys.exit(bool({'matplotlib', 'sklearn'} & {*sys.modules}))"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path], cwd=Path(__file__).parents[2]).returncode == 0
    assert (tmp_path / "lengths.png").exists()
