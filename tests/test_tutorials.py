"""The two tutorials that open the manual, run as they stand."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support.docs import DOCS, blocks
from tests.support.own_project import reviews, write_table

pytestmark = pytest.mark.slow


def run(command, folder, **settings):
    identity = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | identity | {"PATH": path, "DVC_SITE_CACHE_DIR": str(folder / "dvc-site")} | settings
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_pipelines_tutorial_ends_in_a_verdict_and_a_clean_project(tmp_path):
    output = run(["bash", "-ec", "".join(blocks("tutorial-pipeline.md", "sh"))], tmp_path)
    assert "recipes.published.options.alpha" in output and "colour" in output
    assert any(verdict in (tmp_path / "lab/compare.html").read_text("utf-8") for verdict in ("worse", "within noise"))
    assert run(["git", "-C", "lab", "status", "--porcelain"], tmp_path) == ""


def test_the_python_tutorial_runs_from_a_wheel_with_no_project(tmp_path):
    wheel = next(WheelBuilder(str(DOCS.parent)).build(directory=str(tmp_path), versions=["standard"]))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    (work := tmp_path / "work").mkdir()
    write_table(work / "reviews.csv", [[f"{row[1]} {row[2]}", row[3]] for row in reviews(150)], ["review", "mood"])
    script = "".join(blocks("tutorial-python.md", "python")) + "print(wordlab.__file__)"
    output = run([sys.executable, "-c", script], work, PYTHONPATH=str(tmp_path / "site"))
    assert "['good', '=bad']" in output and str(tmp_path / "site") in output
    assert {path.name for path in work.iterdir()} == {"reviews.csv", "model"}
