import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import outcomes
from wordlab.corpora.table import CorpusInfo
from wordlab.report.dvc_plots import PLOTS, define_plots
from wordlab.report.publish import publish
from wordlab.runtime.layout import StudyPaths

pytestmark = pytest.mark.slow

PROJECT = Path(__file__).parents[2]


def run(root, *command):
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def evaluated(root, name, outcome):
    outcome.tables = {name: table for name, table in outcome.tables.items() if name in PLOTS}
    outcome.word_tables = {}
    publish(StudyPaths(name, root), outcome, CorpusInfo(origin="made"), name, "classify")


def test_dvc_draws_two_revisions_of_any_study_with_our_templates(tmp_path):
    shutil.copytree(PROJECT / ".dvc/plots", tmp_path / ".dvc/plots")
    shutil.copy(PROJECT / ".dvc/config", tmp_path / ".dvc")
    evaluated(tmp_path, "mine", outcomes.classified(accuracy=0.7))
    evaluated(tmp_path, "themes", outcomes.topics())
    evaluated(tmp_path, "opinions", outcomes.clusters())
    run(tmp_path, "git", "init")
    run(tmp_path, "git", "add", ".dvc", "plots")
    run(tmp_path, "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "First")
    evaluated(tmp_path, "mine", outcomes.classified(accuracy=0.9))

    answer = json.loads(run(tmp_path, sys.executable, "-m", "dvc", "plots", "diff", "--json"))
    assert not answer.get("errors")
    specs = {Path(name).stem: plot["content"] for name, (plot,) in answer["data"].items()}
    assert specs.keys() == PLOTS.keys()
    assert "DVC_METRIC" not in json.dumps(specs)
    confusion = specs["confusion"]
    assert confusion["title"] == "mine: confusion matrix (invented sample)"
    assert confusion["spec"]["layer"][1]["encoding"]["text"]["field"] == "count"
    hits = {(row["rev"], row["count"]) for row in confusion["data"]["values"] if row["actual"] == row["predicted"]}
    assert hits == {("HEAD", "70"), ("workspace", "90")}
    assert {row["rev"] for row in specs["learning_curve"]["data"]["values"]} == {"HEAD", "workspace"}


def test_a_removed_study_loses_its_definitions(tmp_path):
    evaluated(tmp_path, "kept", outcomes.clusters())
    evaluated(tmp_path, "removed", outcomes.clusters())
    define_plots(tmp_path / "plots", ["kept"])
    definitions = (tmp_path / "plots/dvc.yaml").read_text()
    assert "kept/silhouette.csv" in definitions and "removed" not in definitions


def test_a_class_named_like_markup_does_not_break_the_page(tmp_path):
    shutil.copytree(PROJECT / ".dvc/plots", tmp_path / ".dvc/plots")
    shutil.copy(PROJECT / ".dvc/config", tmp_path / ".dvc")
    outcome = outcomes.classified(accuracy=0.7)
    table = outcome.tables["confusion"]
    outcome.tables = {"confusion": table.replace({table["actual"].iloc[0]: "</SCRIPT><!--<script>"})}
    evaluated(tmp_path, "mine", outcome)
    run(tmp_path, "git", "init")
    run(tmp_path, sys.executable, "-m", "dvc", "plots", "show")
    page = (tmp_path / "dvc_plots/index.html").read_text("utf-8")
    assert "/SCRIPT>" in page and "</SCRIPT" not in page and "<!--" not in page
