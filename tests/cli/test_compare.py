"""A real git and DVC project with one small study, measured in this process and recorded by DVC."""

import json
import shutil
import subprocess

import pytest
from dvc.repo import Repo
from ruamel.yaml import YAML
from typer.testing import CliRunner

from tests.support.evaluated import invented_rows, trained_study
from wordlab.cli.main import app
from wordlab.corpora.table import CorpusInfo
from wordlab.pipeline.freshness import Workspace
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic_folder, read_json, write_json
from wordlab.runtime.rounding import rounded

pytestmark = pytest.mark.slow

STAGES = """
stages:
  train:
    foreach: ${studies}
    do: {cmd: "true", outs: ["data/predictions/${key}/.wordlab"]}
  evaluate:
    foreach: ${studies}
    do:
      cmd: "true"
      deps: ["data/predictions/${key}/.wordlab", "data/corpora/${key}"]
      params: ["studies.${key}"]
      outs: ["data/results/${key}", {"metrics/${key}.json": {cache: false}}]
"""


def git(*words):
    subprocess.run(["git", *words], check=True, capture_output=True)


def record(root, rows, private=False, **model):
    """What `dvc repro` would leave behind."""
    entry = {"task": "classify", "corpus": "made", "views": {"words": {}}, "model": model}
    corpus = {"path": "texts.csv", "text": ["text"], "label": ["label"]}
    YAML().dump({"own_corpora": {"made": corpus}, "studies": {"made": entry}}, root / "params.yaml")
    study = trained_study(root, rows, CorpusInfo(private=private), model=model)
    outcome = study.evaluate()
    with atomic_folder(study.paths.results) as out:
        for name, content in outcome.files.items():
            (out / name).write_bytes(content)
    write_json(
        study.paths.metrics, rounded({"data": {"origin": "made"}, "headline": outcome.headline} | outcome.metrics)
    )
    with Repo(str(root)) as repo:
        repo.commit(force=True)


def isolate(patch, folder):
    patch.setenv("DVC_NO_ANALYTICS", "1")
    patch.setenv("DVC_SITE_CACHE_DIR", str(folder / "site"))
    patch.setenv("WORDLAB_CACHE", str(folder / "cache"))


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """HEAD is a weak model. The experiments are a better one, a worse one, and one on other data."""
    folder = tmp_path_factory.mktemp("history")
    root, rows = folder / "project", invented_rows(400, test_share=0.5)
    root.mkdir()
    with pytest.MonkeyPatch.context() as patch:
        isolate(patch, folder)
        patch.chdir(root)
        git("init")
        git("config", "user.name", "Test")
        git("config", "user.email", "test@example.org")
        Repo.init().close()
        (root / "dvc.yaml").write_text(STAGES)
        (root / ".gitignore").write_text("/data/\n")
        record(root, rows, max_features=3)
        git("add", ".")
        git("commit", "-m", "Weak")
        other_rows = [row | {"id": f"other {row['id']}"} for row in invented_rows(400, test_share=0.5, seed=1)]
        for name, data, features in [("other", other_rows, 100), ("narrow", rows, 1), ("wide", rows, 100)]:
            record(root, data, max_features=features)
            with Repo() as repo:
                repo.experiments.save(name=name)
    return root


@pytest.fixture
def project(history, tmp_path, monkeypatch):
    isolate(monkeypatch, tmp_path)
    root = shutil.copytree(history, tmp_path / "project")
    monkeypatch.chdir(root)
    return root


def compare(*words):
    return CliRunner().invoke(app, ["compare", *words], catch_exceptions=False).output


def study_of(*words):
    return json.loads(compare(*words, "--json"))["studies"][0]


def test_head_against_the_workspace_is_paired_from_any_folder(project, monkeypatch):
    monkeypatch.chdir(project / "metrics")
    found = json.loads(compare("--json"))
    assert found["params"] == [{"path": "studies.made.model.max_features", "a": 3, "b": 100}]
    change = found["studies"][0]["changes"][0]
    assert (change["metric"], change["test"], change["verdict"]) == ("accuracy", "paired", "better")
    assert 0 < change["low"] < change["b"] - change["a"] < change["high"]


def test_experiments_by_name_and_either_way_round(project):
    assert study_of("wide", "narrow")["verdict"] == "worse"
    assert study_of("narrow", "wide")["verdict"] == "better"
    assert "Unchanged: made." in compare("wide", "workspace")


def test_a_name_that_two_experiments_have_needs_a_hash(project):
    git("update-ref", f"refs/exps/ab/{'c' * 38}/wide", "HEAD")
    git("update-ref", "refs/exps/exec/EXEC_BASELINE", "HEAD")
    with pytest.raises(WordlabError, match="Several experiments are named 'wide'"):
        compare("wide")
    assert "EXEC" not in compare("--rank", "made")


def test_a_branch_that_only_the_remote_has_is_found(project):
    git("update-ref", "refs/remotes/origin/release", "HEAD")
    assert study_of("release")["verdict"] == "better"


def test_other_data_get_no_verdict(project):
    found = study_of("HEAD", "other")
    assert (found["verdict"], found["reason"], found["changes"][0]["change"]) == ("no verdict", "the data differ", None)


def test_without_the_cache_the_interval_is_unpaired(project):
    (project / ".dvc/cache").rename(project / "gone")
    change = study_of()["changes"][0]
    assert (change["test"], change["verdict"]) == ("unpaired", "better")
    assert "better*" in compare()


def test_parameters_edited_since_the_run_get_no_verdict(project):
    path = project / "params.yaml"
    path.write_text(path.read_text().replace("max_features: 100", "max_features: 7"))
    assert "run dvc repro" in study_of()["reason"]


def test_data_edited_since_the_run_get_no_verdict(project, monkeypatch):
    monkeypatch.setattr(Workspace, "stale_reason", lambda workspace, study: "the data has changed")
    assert study_of("wide")["reason"] == "the data has changed in workspace since the last run; run dvc repro"
    assert study_of("HEAD", "wide")["verdict"] == "better"


@pytest.mark.parametrize(
    ("after", "intervals", "verdict"), [(0.52, True, "within noise"), (0.6, True, "better"), (0.6, False, "untested")]
)
def test_a_study_without_predictions_is_judged_by_its_own_intervals(project, after, intervals, verdict):
    for value in (0.5, after):
        git("commit", "-am", "Topics")
        spread = {"nmi": {"low": value - 0.02, "high": value + 0.02}} if intervals else {}
        write_json(project / "metrics/made.json", {"headline": {"nmi": value}, "digest": "d", "intervals": spread})
        (project / "dvc.lock").write_text("schema: '2.0'\n")
    assert study_of()["verdict"] == verdict


def test_a_metric_whose_code_is_not_at_hand_keeps_its_direction(project):
    for value in (0.5, 0.2):
        git("commit", "-am", "Own metric")
        spread = {"loss": {"low": value - 0.02, "high": value + 0.02}}
        figures = {"headline": {"loss": value}, "metric": "loss", "lower_is_better": True, "intervals": spread}
        write_json(project / "metrics/made.json", figures | {"digest": "d"})
    assert study_of()["verdict"] == "better"


def test_a_second_metric_that_moved_is_shown_though_the_first_stayed(project):
    for value in (0.4, 0.3):
        git("commit", "-am", "Clusters")
        write_json(project / "metrics/made.json", {"headline": {"ari": 1, "silhouette": value}, "digest": "d"})
    assert "-0.1000" in compare()


def test_a_second_metric_that_is_worse_fails_though_the_first_stayed(project):
    for value in (0.8, 0.3):
        git("commit", "-am", "Topics")
        spread = {"coherence": {"low": value - 0.02, "high": value + 0.02}}
        figures = {"headline": {"nmi": 0.5, "coherence": value}, "intervals": spread, "digest": "d"}
        write_json(project / "metrics/made.json", figures)
    result = CliRunner().invoke(app, ["compare", "--fail-if-worse"])
    assert (result.exit_code, result.stderr) == (3, "workspace is worse than HEAD: made (coherence).\n")


def test_ranking_puts_the_best_first_and_other_data_last(project):
    entries = json.loads(compare("--rank", "made", "--json"))["entries"]
    assert [(entry["rank"], entry["run"]) for entry in entries] == [
        (1, "wide"),
        (2, "HEAD"),
        (3, "narrow"),
        (None, "other"),
    ]
    metrics = read_json(project / "metrics/made.json")
    assert entries[0]["result"]["b"] == metrics["systems"]["cross_validation"]["ours"]["accuracy"]["value"]
    assert (entries[0]["result"]["test"], entries[0]["test_score"]) == ("paired", metrics["headline"]["accuracy"])


def test_a_better_test_score_does_not_lift_a_run_in_the_ranking(project):
    metrics = read_json(project / "metrics/made.json")
    metrics["systems"]["cross_validation"]["ours"]["accuracy"]["value"] = 0.1
    write_json(project / "metrics/made.json", metrics)
    ranked = [entry for entry in json.loads(compare("--rank", "made", "--json"))["entries"] if entry["rank"]]
    assert (ranked[-1]["run"], ranked[-1]["test_score"]) == ("workspace", 1)


def test_other_cleaning_of_the_same_rows_is_paired(project):
    rows = [row | {"text": row["text"].replace("catsword", "dogsword")} for row in invented_rows(400, test_share=0.5)]
    record(project, rows, max_features=100)
    study = study_of("wide")
    assert (study["verdict"], study["changes"][0]["test"], study["texts_differ"]) == ("worse", "paired", True)


def test_a_test_row_that_leaks_in_one_run_is_left_out_of_both(project):
    rows = invented_rows(400, test_share=0.5)
    rows[399]["text"] = rows[1]["text"]
    record(project, rows, private=True, max_features=3)
    study = study_of()
    assert (study["changes"][0]["change"], study["rescored"]) == (0, True)


def test_odd_values_stay_text_and_fit_100_columns(project):
    with (project / "params.yaml").open("a") as file:
        file.write(f'{"key" * 30}: "[bold]a|b <i>\\e[31m\\n{"x" * 150}"\n')
    git("commit", "-am", "Odd")
    runs = "HEAD~1", "HEAD"
    git("checkout", "HEAD~1", "params.yaml")
    for text in (compare(*runs), compare("--rank", "made")):
        assert max(map(len, text.splitlines())) <= 100
        assert "Measured on an invented sample" in text
    assert "[bold]a|b" in compare(*runs) and "\x1b" not in compare(*runs)
    (row,) = (line for line in compare(*runs, "--md").splitlines() if "keykey" in line)
    assert r"\[bold\]a\|b \<i\>" in row and row.endswith('x" |')


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["wida"], "Did you mean 'wide'"),
        (["HEAD~9"], "neither a git revision"),
        (["HEAD:params.yaml"], "neither a git revision"),
        (["made"], "--study made"),
        (["--study", "mode"], "Did you mean 'made'"),
        (["--rank", "mode"], "Did you mean 'made'"),
        (["--md", "--json"], "Give one"),
        (["--rank", "made", "--fail-if-worse"], "Leave out --rank"),
        (["--html", "README.md"], "must end in .html"),
        (["--", "--all"], "neither a git revision"),
    ],
)
def test_bad_requests_say_what_to_do(project, words, message):
    with pytest.raises(WordlabError, match=message):
        compare(*words)


def test_outside_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WordlabError, match="wordlab init"):
        compare()
