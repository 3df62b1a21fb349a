"""`wordlab try` on the settings of a recipe."""

import json
import subprocess

import pyarrow as pa
import pytest

from tests.support.own_project import reviews, run_stages, wordlab, write_table
from tests.support.supervised import made_rows
from wordlab import WordlabError
from wordlab.cli.trials_view import as_text
from wordlab.corpora.table import MEASURES, CorpusInfo, InMemoryCorpus
from wordlab.pipeline.stored_study import StoredStudy
from wordlab.tasks.load import load_params
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.selection.trials import run_trials

PARAMS = """\
own_corpora:
  shop: {path: shop.csv, text: [Title, Body], label: [Mood]}
studies:
  shop:
    task: classify
    corpus: shop
    views: {words: {tokens: words}}
    model: {kind: multinomial_nb}
    search: {folds: 3}
    recipes:
      published:
        kind: svm
        solver: sklearn
        ngrams: [1, 1]
        min_df: 30   # too few terms
        options: {loss: squared_hinge, penalty: l2}
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    (tmp_path / ".gitignore").write_text("*\n")
    write_table(tmp_path / "shop.csv", reviews(120))
    (tmp_path / "params.yaml").write_text(PARAMS)
    run_stages("shop", ["read"])
    return tmp_path


def tried(*arguments):
    return json.loads(wordlab("try", "shop", *arguments, "--json").stdout)


def test_a_recipes_key_ranks_by_that_recipe_and_the_kept_winner_scores_the_same_in_the_pipeline():
    result = tried("recipes.published.min_df=10", "recipes.published.ngrams=[1,2]", "--keep")
    winner, present = result["trials"]
    assert result["system"] == "published" and winner["score"] > present["score"]
    run_stages("shop", ["vectorize", "search", "train"])
    held_out = StoredStudy("shop", load_params().studies["shop"]).training_result().headline
    assert winner["score"] == pytest.approx(held_out.score("accuracy", "published"), abs=1e-5)


def test_a_grid_goes_on_past_a_combination_that_cannot_be_fitted():
    shown = wordlab("try", "shop", "--recipe", "published", "loss=hinge", "penalty=l1,l2", "min_df=1").stdout
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert lines[0].startswith("shop, recipe published: accuracy by cross-validation on 120 training rows")
    assert "not fitted" in shown and "1 could not be fitted. kind: svm could not be fitted" in shown
    assert lines[3].startswith("1 options.loss=hinge options.penalty=l2") and lines[3].endswith("better")


def test_our_model_is_shown_beside_the_recipe_which_gets_a_column_if_it_moves_too():
    alone = tried("recipes.published.C=2")["trials"]
    present = next(trial["score"] for trial in alone if not trial["changes"])
    assert f"the recipe published scores {present:.4f}" in wordlab("try", "shop", "alpha=2").stdout
    both = wordlab("try", "shop", "alpha=2", "recipes.published.min_df=1").stdout
    assert both.splitlines()[2].endswith("published") and both.startswith("shop: accuracy")


@pytest.mark.slow
def test_a_long_table_shows_its_best_lines_and_the_present_setting():
    values = ",".join(str(1 + number / 10) for number in range(25))
    shown = wordlab("try", "shop", "--recipe", "published", "min_df=1", f"C={values}").stdout
    assert shown.count("min_df=1") == 20 and "(present)" in shown and "5 settings with lower scores" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--recipe", "publish", "C=1"], "Did you mean 'published'"),
        (["recipes.publish.C=1"], "Did you mean 'published'"),
        (["--recipe", "published", "ngram=[1,2]"], "Did you mean 'ngrams'"),
        (["ngrams=[1,2]"], "views.words.ngrams"),
        (["evaluate.words=3"], "after the model is chosen"),
        (["own_corpora.shop.clean.quotes=true"], "changes the texts"),
    ],
)
def test_a_wrong_key_is_refused_for_its_true_reason(arguments, message):
    with pytest.raises(WordlabError, match=message):
        wordlab("try", "shop", *arguments)


def test_scores_on_rows_that_were_picked_for_being_hard_are_not_passed_off_as_accuracy():
    corpus = InMemoryCorpus.from_rows(made_rows(60), CorpusInfo())
    corpus = InMemoryCorpus(
        corpus.table.append_column(MEASURES, pa.array([row < 25 for row in range(60)])), corpus.about
    )
    params = SupervisedStudy(task="classify", corpus="made", views={"words": {}}, model={"kind": "multinomial_nb"})
    trials = run_trials(Study("made", params, corpus, {}), [], "quick")
    assert "35 of the rows were picked for being hard" in as_text(trials)
