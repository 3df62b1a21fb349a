import csv

import matplotlib
import pytest

from tests.support import outcomes
from wordlab.corpora.table import CorpusInfo
from wordlab.report.publish import publish
from wordlab.report.results import Results
from wordlab.report.wording import decimal
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import StudyPaths
from wordlab.tasks.outcome import Outcome


def published(root, outcome, **about):
    paths = StudyPaths("mail", root)
    publish(paths, outcome, CorpusInfo(**about), "Mail", "classify")
    return paths


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def only(outcome, *names):
    tables, words = ({n: t for n, t in part.items() if n in names} for part in (outcome.tables, outcome.word_tables))
    return Outcome(outcome.headline, outcome.metrics, tables, words)


def test_metrics_say_what_was_measured_and_are_rounded(tmp_path):
    outcome = Outcome({"accuracy": 2 / 3}, {"spread": float("nan")})
    paths = published(tmp_path, outcome, source="inbox", origin="subset", facts={"matched": 3})
    assert read_json(paths.metrics) == {
        "title": "Mail",
        "task": "classify",
        "data": {"source": "inbox", "origin": "subset", "notes": [], "private": False, "offensive": False},
        "headline": {"accuracy": 0.66667},
        "matched": 3,
        "spread": None,
    }


def test_an_error_in_tiny_units_is_not_rounded_to_nothing(tmp_path):
    table = outcomes.frame("candidate score std weight", [(0, 3.14159e-7, 2e-8, 1.0)])
    paths = published(tmp_path, Outcome({"rmse": 3.14159e-7}, {}, {"search": table}))
    assert read_json(paths.metrics)["headline"] == {"rmse": 3.14e-7}
    assert "0,3.14e-07,2e-08,1.0" in (paths.plots / "search.csv").read_text()
    assert [decimal(value) for value in (3.14e-7, 0.0263, 0)] == ["3.14e-07", "0.026", "0.000"]


def test_scores_are_rounded_but_parameters_are_not(tmp_path):
    paths = published(tmp_path, only(outcomes.classified(), "search", "search_effects"))
    assert (paths.plots / "search.csv").read_bytes() == (
        b"candidate,score,std,weight,alpha\n0,0.88,0.01,1.0,1e-06\n1,0.85123,0.02,0.0,0.1\n"
    )
    assert "alpha,1e-06,0.88,0.87" in (paths.plots / "search_effects.csv").read_text()


def test_formulas_stay_text_in_csv_and_as_written_for_the_page(tmp_path):
    terms = ["=1+1", "@home", "-1", "a\rb", "NA"]
    words = outcomes.frame("label term weight", [("x", term, -0.5) for term in terms])
    paths = published(tmp_path, Outcome({"accuracy": 1.0}, word_tables={"words": words}))
    with (paths.plots / "words.csv").open(newline="") as file:
        assert [row[1:] for row in csv.reader(file)][1:] == [
            [term, "-0.5"] for term in ("'=1+1", "'@home", "-1", "a\nb", "NA")
        ]
    assert [row["term"] for row in Results(paths).table("words")] == terms


def test_no_word_of_a_private_corpus_reaches_a_tracked_folder(tmp_path):
    paths = published(tmp_path, outcomes.classified(term="비밀", text="a 비밀 b"), private=True)
    tracked = contents(tmp_path / "plots") | contents(tmp_path / "metrics")
    assert not any("비밀".encode() in content for content in tracked.values())
    assert not {"words", "groups", "narrow_words", "mistakes", "extra"} & {path.stem for path in tracked}
    assert "비밀" in (paths.results / "words.svg").read_text("utf-8")


def test_a_public_corpus_shares_its_words_but_never_its_passages(tmp_path):
    outcome = only(outcomes.classified(), "words")
    outcome.details = outcomes.classified().details
    paths = published(tmp_path, outcome)
    assert sorted(path.name for path in paths.plots.iterdir()) == ["words.csv", "words.png"]


def test_the_same_outcome_gives_the_same_bytes_whatever_matplotlibs_settings(tmp_path, monkeypatch):
    outcome = only(outcomes.classified(("좋다", "差")), "learning_curve", "confusion")
    published(tmp_path / "first", outcome)
    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "empty"))
    with matplotlib.rc_context({"font.family": "serif", "figure.facecolor": "black", "savefig.dpi": 30}):
        published(tmp_path / "second", outcome)
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def test_a_failure_leaves_the_earlier_results_whole(tmp_path):
    published(tmp_path, only(outcomes.classified(), "roc"))
    before = contents(tmp_path)
    with pytest.raises(KeyError):
        published(tmp_path, Outcome({"accuracy": 0.1}, tables={"roc": outcomes.frame("wrong", [(1,)])}))
    assert contents(tmp_path) == before


def test_every_likely_wrong_label_is_in_an_untracked_file_that_a_spreadsheet_reads_as_text(tmp_path):
    suspects = outcomes.frame("id actual text", [(str(number), "差", "=1+1") for number in range(181)])
    paths = published(tmp_path, Outcome({"accuracy": 1.0}, details={"suspects": suspects}))
    lines = (paths.results / "likely_wrong_labels.csv").read_text("utf-8").splitlines()
    assert (lines[0], lines[-1], len(lines)) == ("\ufeffid,actual,text", "180,差,'=1+1", 182)
    assert not list(paths.plots.iterdir())
