from pathlib import Path

import pytest
from ruamel.yaml import YAML

from stages import report
from wordlab.corpora.table import CorpusInfo
from wordlab.report.publish import publish
from wordlab.report.wording import decimal
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import StudyPaths
from wordlab.tasks.outcome import Outcome

PARAMS = Path(__file__).parents[2] / "params.yaml"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def keep_studies(*names):
    yaml = YAML(typ="safe")
    params = yaml.load(PARAMS)
    del params["baselines"]
    yaml.dump(params | {"studies": {name: params["studies"][name] for name in names}}, Path("params.yaml"))


def evaluated(name, value, origin):
    systems = {
        "ours": {"value": value, "low": 0.7, "high": 0.95},
        "published": {"value": 0.6, "low": None, "high": None},
    }
    metrics = {
        "split": "given",
        "systems": {"given": {system: {"accuracy": estimate} for system, estimate in systems.items()}},
        "paired": {"against": "published", "verdict": "better", "difference": 0.2, "low": 0.1, "high": 0.3},
    }
    publish(StudyPaths(name), Outcome({"accuracy": value}, metrics), CorpusInfo(origin=origin), name, "classify")


def test_the_summary_holds_the_studies_of_params_and_marks_made_samples(capsys):
    keep_studies("toxic", "newsgroups")
    for name, value, origin in [("toxic", 0.9, "made"), ("newsgroups", 0.8, "real"), ("tweets", 0.7, "real")]:
        evaluated(name, value, origin)
    report.main()

    summary = {"toxic": {"accuracy": 0.9, "made": True}, "newsgroups": {"accuracy": 0.8}}
    assert read_json(Path("metrics/summary.json")) == summary
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.strip().splitlines()]
    assert "toxic invented sample accuracy 0.600 0.900 0.700 to 0.950 better" in lines
    assert "newsgroups real accuracy 0.600 0.800 0.700 to 0.950 better" in lines
    assert lines[-1].endswith("report.html")
    header, *claims = Path("metrics/claims.csv").read_text("utf-8").splitlines()
    assert header == "study,claim,published,ours,verdict,note"
    assert {claim.split(",")[0] for claim in claims} == {"toxic"}
    assert "study-tweets" not in report.PAGE.read_text("utf-8")


def test_a_project_without_studies_gets_empty_outputs_and_a_hint(capsys):
    keep_studies()
    report.main()
    assert read_json(Path("metrics/summary.json")) == {}
    assert Path("metrics/claims.csv").read_text().count("\n") == 1
    assert report.PAGE.exists()
    assert "wordlab add" in capsys.readouterr().out


def test_a_study_that_has_not_run_is_named():
    keep_studies("toxic")
    with pytest.raises(WordlabError, match="toxic has no results yet. Run: dvc repro"):
        report.main()


def test_a_huge_error_stays_short_enough_for_a_table():
    assert [decimal(value) for value in (4.86893e29, 1234.5, None)] == ["4.869e+29", "1,234.500", "-"]
