import json
import random
import subprocess

import pytest
from ruamel.yaml import YAML

from tests.support.encoders import tiny_encoder
from tests.support.own_project import reviews, run_stages, wordlab, write_table
from tests.support.supervised import contents
from wordlab import WordlabError
from wordlab.metrics.predictions import Predictions
from wordlab.model.member import Member
from wordlab.project.migrations import without_idle_settings
from wordlab.tasks.load import check_params, load_params

pytestmark = pytest.mark.slow

PARAMS = """\
# My notes.
own_corpora:
  shop: {path: shop.csv, text: [Title, Body], label: [Mood], split: Part}
studies:
  shop:
    task: classify
    corpus: shop
    views:
      words: {tokens: words}   # single words
    model: {C: 1, min_df: 60}  # far too few terms
    search:
      grid:
        - {C: [0.3x, 2x], tf: log}
        - {kind: multinomial_nb, tf: count}

  # The next one.
  other: {task: topics, corpus: shop, views: {words: {}}}
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    (tmp_path / ".gitignore").write_text("*\n")
    write_table(tmp_path / "shop.csv", reviews(200))
    (tmp_path / "params.yaml").write_text(PARAMS)
    run_stages("shop", ["read"])
    return tmp_path


def tried(*arguments):
    return json.loads(wordlab("try", "shop", *arguments, "--json").stdout)["trials"]


def test_every_combination_is_ranked_against_the_present_setting_and_nothing_changes(project):
    before = contents(project)
    trials = tried("min_df=1,60,500", "C=1,3")
    assert contents(project) == before
    assert [trial["changes"].get("model.min_df") for trial in trials[:2]] == [1, 1]
    assert trials[0]["score"] == 1 and trials[0]["against_present"]["verdict"] == "better"
    (same,) = [trial for trial in trials if trial["changes"] == {"model.min_df": 60, "model.C": 1}]
    assert same["against_present"]["difference"] == 0 and same["against_present"]["verdict"] == "within noise"
    assert [trial["score"] for trial in trials[-2:]] == [None, None] and len(trials) == 7


def test_a_kept_winner_scores_in_the_pipeline_what_it_scored_in_the_trial(project):
    winner = tried("min_df=18", "views.words.ngrams=[1,2]", "--keep")[0]
    expected = PARAMS.replace("min_df: 60", "min_df: 18").replace("words}   #", "words, ngrams: [1, 2]} #")
    assert (project / "params.yaml").read_text().split() == expected.split()
    run_stages("shop", ["vectorize", "search"])
    searched = Predictions.load(project / "data/search/shop/.wordlab/folds")
    assert winner["score"] == pytest.approx((searched.systems["ours"].y_pred == searched.y_true).mean(), abs=1e-5)


def test_a_trial_gives_an_encoder_the_class_names_as_the_search_does(project, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE_MB", "0")
    values = YAML(typ="safe").load(PARAMS)
    views = {"meaning": {"encoder": str(tiny_encoder(project / "tiny"))}}
    values["studies"]["shop"] |= {"views": views, "model": {"view": "meaning", "kind": "prototypes"}, "search": {}}
    YAML().dump(values, project / "params.yaml")
    hinted, fit = [], Member.fit.__func__
    monkeypatch.setattr(Member, "fit", classmethod(lambda *given: hinted.append(given[-1].names) or fit(*given)))
    tried("alpha=2")
    assert hinted and all(len(names) == 3 for names in hinted)


def test_test_rows_change_nothing(project):
    first = tried("min_df=2,18")
    chance = random.Random(0)
    rows = [
        row if row[-1] == "train" else [row[0], "new", chance.choice(["dim", "bright"]), "good", *row[4:]]
        for row in reviews(200)
    ]
    write_table(project / "shop.csv", rows)
    run_stages("shop", ["read"])
    assert tried("min_df=2,18") == first


def test_a_key_that_the_grid_overrides_everywhere_is_set_for_every_candidate(project):
    kept = wordlab("try", "shop", "tf=binary", "min_df=1", "--keep")
    assert "Removed, as in the trial: tf from search.grid." in kept.stderr
    assert {candidate.tf for candidate in load_params().studies["shop"].candidates()} == {"binary"}


def test_markdown_and_a_figure(project):
    assert "| 1 | min_df=1 |" in wordlab("try", "shop", "min_df=1", "--md", "--plot", "tried.png").stdout
    assert (project / "tried.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["shop", "mindf=1"], "Did you mean 'min_df'"),
        (["shop", "C=1,-3"], "model.C: .*got -3"),
        (["shop", "C"], "not a key with values"),
        (["shop", "beta=0.5"], "no effect on multinomial_nb or svm"),
        (["shop", "search.seed=1,2"], "cannot be tried on the same folds"),
        (["shop", "folds=3"], "cannot be tried on the same folds"),
        (["shop", "view.words.ngrams=[1,2]"], "Did you mean 'views'"),
        (["shop", "views.word.ngrams=[1,2]"], "Did you mean 'words'"),
        (["shop", "search.grid.7.C=1"], "numbered from 0"),
        (["shop", f"C={','.join(map(str, range(1, 300)))}"], "the limit is 200"),
        (["shop", "C=2", "--plot", "a.txt"], "ends in .png"),
        (["other", "min_df=2"], "no labels to judge by"),
    ],
)
def test_a_wrong_request_is_refused_before_anything_is_fitted(project, arguments, message, monkeypatch):
    monkeypatch.delattr("wordlab.tasks.supervised.selection.trials.run_trials")
    with pytest.raises(WordlabError, match=message):
        wordlab("try", *arguments)


def test_an_earlier_releases_idle_settings_are_removed_and_the_candidates_stay():
    old = PARAMS.replace("[0.3x, 2x]", "[0.3, 2]").replace("C: 1,", "C: 5, beta: 0.5,")
    with pytest.raises(WordlabError, match="model.C: This has no effect, because"):
        check_params(YAML(typ="safe").load(old))
    new, studies = without_idle_settings(old)
    assert studies == ["shop"] and new.split() == old.replace("C: 5, beta: 0.5, ", "").split()
    assert without_idle_settings(new) == (new, [])
