"""A user's whole path, from a built wheel, outside the checkout."""

import csv
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.support.own_project import reviews, write_table
from wordlab import __version__

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[2]
PLANTED = "zqxplantedword"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    return next(WheelBuilder(str(CHECKOUT)).build(directory=str(folder), versions=["standard"]))


def test_the_wheel_holds_the_whole_package_and_the_stages_and_nothing_else(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {name.split("/")[0] for name in names} == {"wordlab", f"wordlab-{__version__}.dist-info"}
    for folder, inside in (("wordlab", ""), ("stages", "wordlab/")):
        files = [path for path in (CHECKOUT / folder).rglob("[!.]*.*") if "__pycache__" not in path.parts]
        assert {inside + path.relative_to(CHECKOUT).as_posix() for path in files} <= names


def test_from_a_wheel_to_a_model_in_use(wheel, tmp_path):
    site, project = tmp_path / "site", tmp_path / "project"
    # The libraries are borrowed from the tests' environment; PYTHONPATH puts the wheel's wordlab first.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")} | {
        "PYTHONPATH": str(site),
        "PATH": os.pathsep.join([str(site / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "HOME": str(tmp_path),  # so git has no identity
    }

    def run(*command, cwd=project):
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def stages_run(*command):
        return {line.split("'")[1] for line in run("dvc", *command).splitlines() if line.startswith("Running stage")}

    def rows_read():
        return json.loads((project / "metrics/mine.json").read_text())["reading"]["rows"]

    run("python", "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel, cwd=tmp_path)
    assert run("python", "-c", "import wordlab; print(wordlab.__file__)", cwd=tmp_path).startswith(str(site))
    run("wordlab", "init", "project", "--empty", cwd=tmp_path)

    rows = reviews(100)
    for row in rows:
        row[0] = f"{PLANTED}{row[0]}"
        row[2] += f" {PLANTED}" * (row[3] == "good")
    write_table(project / "train.csv", rows[:70])
    write_table(tmp_path / "test.csv", rows[70:90])
    options = "--test ../test.csv --text title --text body --label mood --id ref --group ref"
    run("wordlab", "add", "mine", "train.csv", *options.split())
    run("dvc", "repro", "evaluate@mine")
    assert rows_read() == 90

    answers = list(csv.DictReader(io.StringIO(run("wordlab", "predict", "mine", "../test.csv"))))
    assert [row["label"].lstrip("'") for row in answers] == [row[3] for row in rows[70:90]]
    assert PLANTED in run("wordlab", "explain", "mine", f"a {PLANTED} lamp")

    with (site / "wordlab/report/publish.py").open("a") as file:
        file.write("# as after an upgrade\n")
    assert stages_run("repro", "evaluate@mine") == {"fingerprint", "evaluate@mine"}

    # A queued run works in a copy of the project, which lacks the ignored train.csv.
    write_table(tmp_path / "test.csv", rows[70:])
    run("dvc", "exp", "run", "--temp", "--name", "more", "-S", "studies.mine.search.seed=1")
    run("dvc", "exp", "apply", "more")
    assert rows_read() == 100
    run("dvc", "exp", "run")
    run("git", "add", "--all")
    assert PLANTED in (project / "plots/report.html").read_text("utf-8")
    everything = run("git", "cat-file", "--batch-all-objects", "--batch")
    assert "own_corpora.mine" in everything
    assert PLANTED not in everything
