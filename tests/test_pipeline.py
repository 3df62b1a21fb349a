"""The whole pipeline under DVC, in a copy of the checkout, on invented samples and with no network."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML

from tests.support.archives import write_tar, write_zip
from tests.support.supervised import contents
from wordlab.runtime.written import names_in

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]
COPIED = "wordlab stages data/samples data/overrides .dvc/plots .dvc/config .dvc/.gitignore dvc.yaml params.yaml"
COPIED += " .gitignore .dvcignore .gitattributes"
STUDIES = "books toxic newsgroups newsgroups_raw imdb tweets nsmc lexicons topics opinions baselines".split()  # noqa: SIM905


def invented_mirror(folder, groups):
    """Stands in for the wheels, in the formats of the full profile."""
    random = np.random.default_rng(0)

    def text(theme):
        words = [f"word{chr(97 + n % 26)}{chr(97 + n // 26)}" for n in random.integers(0, 200, 12)]
        return " ".join(words + [theme + chr(97 + n) for n in random.integers(0, 9, 2)]).encode()

    def lines(theme, start=b""):
        return b"".join(start + text(theme) + b"\n" for _ in range(30))

    splits, sides = ("train", "test"), ("pos", "neg")
    posts = {
        f"20news-bydate-{split}/{group}/{100 * splits.index(split) + n}": b"From: a\n\n" + text(group.replace(".", ""))
        for split in splits
        for group in [*groups, "alt.atheism", "talk.religion.misc", "sci.crypt"]
        for n in range(12)
    }
    write_tar(folder / "newsgroups/20news-bydate.tar.gz", posts)
    reviews = {f"aclImdb/{split}/{side}/{n}_5.txt": text(side) for split in splits for side in sides for n in range(40)}
    write_tar(folder / "sentiment/aclImdb_v1.tar.gz", reviews)
    write_tar(folder / "sentiment/rt-polaritydata.tar.gz", {f"rt-polarity.{side}": lines(side) for side in sides})
    write_tar(folder / "sentiment/rotten_imdb.tar.gz", {f"{n}.tok.gt9.5000": lines(n) for n in ("quote", "plot")})
    long = {f"{side}/cv{n}_1.txt": text(side) for side in sides for n in range(20)}
    write_tar(folder / "sentiment/review_polarity.tar.gz", long)
    for name in ("mpqa.all", "custrev.all"):
        (folder / "sentiment" / name).write_bytes(lines("neg", b"0 ") + lines("pos", b"1 "))
    lexicon = b"a\t1\t0.5\t0\tposa#1\tmade\na\t2\t0\t0.5\tnega#1\tmade\n"
    write_zip(folder / "sentiwordnet/sentiwordnet.zip", {"sentiwordnet/SentiWordNet_3.0.0.txt": lexicon})


class Project:
    def __init__(self, root):
        self.root = root
        identity = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
        self.environment = os.environ | identity | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "DVC_SITE_CACHE_DIR": str(root.parent / "dvc-site"),
        }  # fmt: skip
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)  # bytecode must not look like changed code

    def run(self, *command):
        done = subprocess.run(command, cwd=self.root, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def stages_run(self, *command):
        """But for the first, which always runs."""
        lines = self.run("dvc", *command).splitlines()
        return {line.split("'")[1] for line in lines if line.startswith("Running stage")} - {"fingerprint"}

    def restore(self):
        self.run("git", "reset", "--hard")
        self.run("dvc", "checkout", "--force")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(root := tmp_path_factory.mktemp("pipeline") / "project")
    for name in COPIED.split():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy)(CHECKOUT / name, root / name)
    values = YAML(typ="safe").load(root / "params.yaml") | {"profile": "quick", "mirror": None, "cluster": None}
    invented_mirror(root / "data/samples/made", values["corpora"]["topics"]["source"]["full"]["groups"])
    for name in ("newsgroups", "newsgroups_raw", "topics", "imdb", "sentiment"):
        source = values["corpora"][name]["source"]
        source["quick"] = json.loads(json.dumps(source["full"])) | {"sample": "data/samples/made"}
    YAML().dump(values, root / "params.yaml")
    project.run("git", "init")
    project.first_output = project.run("dvc", "repro")
    project.run("git", "add", "--all")
    project.run("git", "commit", "--message", "First run")
    return project


def test_one_repro_gives_every_study_and_a_second_runs_nothing(project):
    summary = json.loads((project.root / "metrics/summary.json").read_text())
    assert set(STUDIES) <= set(summary)
    assert summary["books"]["made"] and summary["books"]["accuracy"] > 0.6 and summary["toxic"]["roc_auc"] > 0.9
    assert "report.html" in project.first_output
    assert (project.root / "plots/books/learning_curve.png").read_bytes().startswith(b"\x89PNG")
    with (project.root / "metrics/claims.csv").open() as file:
        assert {row["verdict"] for row in csv.DictReader(file) if row["study"] == "toxic"} == {"not comparable"}
    assert project.stages_run("repro") == set()
    assert project.run("git", "status", "--porcelain") == ""


def test_one_model_parameter_reruns_one_study_from_its_search_on(project):
    ran = project.stages_run("exp", "run", "-S", "studies.toxic.model.C=0.01")
    assert ran == {"search@toxic", "train@toxic", "evaluate@toxic", "report"}
    assert list(json.loads(project.run("dvc", "metrics", "diff", "--json"))["metrics/summary.json"]) == [
        "toxic.roc_auc"
    ]
    project.restore()


def test_plotting_code_is_no_input_of_fetching_counting_or_fitting(project):
    with (project.root / "wordlab/report/figures/curves.py").open("a") as file:
        file.write("# edited\n")
    project.run("dvc", "repro", "fingerprint")
    changed = {stage.split("@")[0] for stage in json.loads(project.run("dvc", "status", "--json"))}
    assert {"evaluate", "tabulate"} <= changed <= {"fingerprint", "evaluate", "tabulate", "report"}
    project.restore()


@pytest.mark.parametrize("stage", ["preprocess", "vectorize", "search.classify", "train.classify", "evaluate.classify"])
def test_a_stages_fingerprint_covers_the_modules_that_it_really_imports(project, stage):
    # Parameters are checked first: that imports the schema of every task, whichever runs.
    script = f"""
import importlib, sys
from wordlab.tasks.load import load_params
load_params()
before = set(sys.modules)
importlib.import_module("stages.{stage.partition(".")[0]}").main("tweets")
imported = {{name for name in set(sys.modules) - before if name.startswith("wordlab.")}}
from wordlab.pipeline.stage_code import stage_closures
print("uncovered:", sorted(imported - dict(stage_closures())["{stage}"].files.keys()))
"""
    assert project.run(sys.executable, "-c", script).endswith("uncovered: []\n")


WORK_IN_PROGRESS = {
    "download": "data/raw",
    "preprocess": "data/corpora",
    "vectorize": "data/counts",
    "search": "data/search",
    "train": "data/models",
    "evaluate": "data/results",
}


@pytest.mark.parametrize("stage", WORK_IN_PROGRESS)
def test_an_interrupted_or_killed_stage_leaves_nothing_that_spoils_the_next_run(project, stage):
    command, folder = [sys.executable, "-m", f"stages.{stage}", "books"], project.root / WORK_IN_PROGRESS[stage]
    before = contents(folder)
    for stop in (signal.SIGINT, signal.SIGKILL):
        shutil.rmtree(folder / "books", ignore_errors=True)  # as DVC does
        with subprocess.Popen(command, cwd=project.root, env=project.environment, stderr=subprocess.PIPE) as running:
            while not (folder / ".partial.books").exists() and not (folder / "books/.partial..wordlab").exists():
                assert running.poll() is None
            running.send_signal(stop)
            assert b"Traceback" not in running.stderr.read()
        assert not names_in(folder / "books") or contents(folder) == before
    project.run(*command)
    assert contents(folder) == before
    assert project.run("git", "status", "--porcelain") == ""


@pytest.mark.parametrize("stage", WORK_IN_PROGRESS)
def test_a_write_that_fails_gets_a_message_and_spoils_nothing(project, stage):
    # A limit on file size fails a write part of the way through, as a full disk does.
    limited = "import resource, runpy, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000)); "
    limited += f"sys.dont_write_bytecode = True; runpy.run_module('stages.{stage}', run_name='__main__')"
    before = contents(project.root / "data"), contents(project.root / "metrics"), contents(project.root / "plots")
    done = subprocess.run(
        [sys.executable, "-c", limited, "toxic"],
        cwd=project.root,
        env=project.environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "disk space" in done.stderr and "Traceback" not in done.stderr, done.stderr
    assert before == (
        contents(project.root / "data"),
        contents(project.root / "metrics"),
        contents(project.root / "plots"),
    )


def test_a_new_clone_pulls_everything_and_reruns_nothing(project):
    clone = Project(project.root.with_name("clone"))
    project.run("git", "clone", ".", clone.root)
    for each, verb in ((project, "push"), (clone, "pull")):
        each.run("dvc", "remote", "add", "--local", "--default", "store", project.root.with_name("store"))
        each.run("dvc", verb)
    assert clone.stages_run("repro") == set()
