"""A command answers from the run that dvc.lock records, and says when that is out of date."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from dvc.repo import Repo

from tests.support.live_project import commit, declare, git, replace_in
from tests.support.own_project import reviews, wordlab, write_table
from wordlab.pipeline.freshness import Workspace
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow


def predict(study="mood"):
    return wordlab("predict", study, "--lines", stdin="a lovely lamp\n")


def shown_scores():
    return json.loads(Path("metrics/summary.json").read_text())


@pytest.mark.parametrize("way", ["branch", "experiment"])
def test_another_runs_model_is_refused_until_the_named_command_mends_it(finished, way):
    before = predict().stdout
    if way == "branch":
        git("checkout", "--quiet", "-b", "other")
        replace_in("params.yaml", "alpha: 1.0", "alpha: 9.0")
        finished("repro", "train@mood")
        commit()
        git("checkout", "--quiet", "-")
    else:
        finished("exp", "run", "--temp", "--name", "one", "-S", "studies.mood.model.alpha=9", "train@mood")
        finished("exp", "apply", "one")
        git("checkout", "HEAD", ".")
    for command in (predict, lambda: wordlab("explain", "mood", "lamp"), lambda: wordlab("workbook", "mood")):
        with pytest.raises(WordlabError, match="from another run.*Run: dvc checkout --with-deps train@mood"):
            command()
    assert predict("data/models/mood").stdout != before
    finished("checkout", "--with-deps", "train@mood")
    assert (predict().stdout, predict().stderr) == (before, "")


def test_a_commit_from_before_the_first_run_has_no_model(finished):
    git("checkout", "--quiet", "HEAD~")
    with pytest.raises(WordlabError, match="not been trained yet"):
        predict()


def test_a_removed_study_no_longer_predicts(finished):
    declare(other="reviews.csv")
    with pytest.raises(WordlabError, match="no study or model folder 'mood'.*data/models/mood"):
        predict()


def test_moved_settings_or_data_get_the_old_answer_and_a_note(finished):
    before = predict().stdout
    replace_in("params.yaml", "resamples: 100", "resamples: 200")
    assert predict().stderr == ""  # the model does not depend on that
    replace_in("params.yaml", "alpha: 1.0", "alpha: 9.0")
    assert predict().stdout == before and "params.yaml or your code has changed" in predict().stderr
    git("checkout", ".")
    write_table(Path("reviews.csv"), reviews(36, seed=1))
    assert predict().stdout == before and "the data has changed" in predict().stderr
    assert "the data has changed" in wordlab("compare").stdout
    finished("repro", "read@mood")
    assert "the data has changed" in predict().stderr


def test_similar_refuses_counts_of_a_table_that_was_sorted_since(finished):
    write_table(Path("reviews.csv"), reviews(36)[::-1])
    finished("repro", "read@mood")
    with pytest.raises(WordlabError, match="counted before data/corpora/mood changed"):
        wordlab("similar", "mood", "--text", "lamp")


def test_similar_reads_standard_input_in_its_own_encoding(finished):
    given = wordlab("similar", "mood", "--text", "lovely lamp").stdout
    assert wordlab("similar", "mood", "--text", "-", stdin="lovely lamp".encode("utf-16")).stdout == given


def test_an_experiment_with_a_target_shows_its_own_score_and_a_failed_one_none(finished):
    baseline = shown_scores()["mood"]["accuracy"]
    finished("exp", "run", "--name", "worse", "-S", "+studies.mood.model.max_features=2", "evaluate@mood")
    own = json.loads(Path("metrics/mood.json").read_text())["headline"]
    assert own["accuracy"] < baseline
    with Repo() as repo:
        (experiment,) = repo.experiments.show()[1].experiments
    assert experiment.revs[0].data.metrics == {"metrics/summary.json": {"data": {"mood": own}}}

    git("reset", "--hard")
    with pytest.raises(WordlabError):
        finished("exp", "run", "-S", "+studies.mood.model.min_df=9999", "evaluate@mood")
    assert shown_scores() == {}
    git("checkout", "HEAD", "params.yaml")
    finished("repro", "evaluate@mood")
    assert shown_scores()["mood"]["accuracy"] == baseline


def test_editing_own_code_reruns_only_the_stages_that_name_it(dvc):
    Path("helpers.py").write_text("WORD = 'lamp'\n")
    Path("own_tokens.py").write_text("import helpers\n\ndef split(text):\n    return text.split()\n")
    replace_in("params.yaml", "tokens: words", "tokens: own_tokens.split")
    commit()
    dvc("repro", "vectorize@mood")
    Path("helpers.py").write_text("WORD = 'box'\n")
    assert Workspace(Path()).stale_reason("mood") == "params.yaml or your code has changed"
    assert dvc("exp", "run", "--temp", "vectorize@mood") == {"vectorize@mood"}
    assert dvc("repro", "read@mood") == set()


def test_editing_a_word_list_that_a_step_reads_reruns_and_retires_the_model(dvc, monkeypatch):
    step = "def drop(text):\n    return ' '.join(w for w in text.split() if w not in open('stop.txt').read().split())\n"
    Path("drop_words.py").write_text(step)
    Path("stop.txt").write_text("lamp\n")
    replace_in("params.yaml", "label: [Mood]", "label: [Mood], clean: {steps: [drop_words.drop]}")
    commit()
    dvc("repro", "train@mood")
    assert dvc("repro", "train@mood") == set() and predict().stderr == ""

    Path("stop.txt").write_text("lovely\n")
    monkeypatch.delitem(sys.modules, "drop_words")  # each stage and command is really a new process
    with pytest.raises(WordlabError, match="stop.txt is not as it was"):
        predict()
    monkeypatch.delitem(sys.modules, "drop_words")
    assert dvc("repro", "train@mood") == {"read@mood", "vectorize@mood", "search@mood", "train@mood"}
    assert "lovely" not in wordlab("explain", "mood", "lovely sturdy", "--json").stdout
    with pytest.raises(WordlabError, match="lacks stop.txt.*git add --force stop.txt"):
        dvc("exp", "run", "--temp", "read@mood")


def test_a_colleague_goes_on_from_the_pulled_table(finished, tmp_path, monkeypatch, capsys):
    finished("remote", "add", "--default", "store", tmp_path / "store")
    finished("push")
    commit()
    git("clone", "--quiet", ".", tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    with pytest.raises(WordlabError, match="data/models/mood is missing"):
        predict()
    finished("pull")
    capsys.readouterr()
    assert finished("repro", "evaluate@mood") == set()
    assert "no reviews.csv here, so the run goes on from the table" in capsys.readouterr().err
    assert git("status", "--porcelain") == "" and predict().stderr == ""

    replace_in("params.yaml", "alpha: 1.0", "alpha: 9.0")
    assert finished("repro", "train@mood") == {"search@mood", "train@mood"}
    table = Path("data/corpora/mood/table.parquet").read_bytes()
    shutil.rmtree(".dvc/cache/runs")
    assert finished("repro", "--force", "read@mood") == {"read@mood"}  # as after an upgrade of a library
    assert Path("data/corpora/mood/table.parquet").read_bytes() == table
    replace_in("params.yaml", "text: [Body]", "text: [Title]")
    with pytest.raises(WordlabError, match="read with other settings"):
        finished("repro", "read@mood")
