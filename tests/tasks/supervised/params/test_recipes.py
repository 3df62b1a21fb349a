"""Recipes that count in their own way, and the recipes that params.yaml spells out."""

from copy import deepcopy
from functools import reduce

import numpy as np
import pytest
from ruamel.yaml import YAML
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from tests.support.supervised import made_rows, trained
from wordlab.corpora.table import CorpusInfo, InMemoryCorpus
from wordlab.params.recipe_counting import own_counting
from wordlab.project.scaffold import seed
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.load import check_params
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.problem import Problem

PARAMS = YAML(typ="safe").load(seed("params.yaml"))


def changed(study, key, value):
    """The checked study, after one `-S` on its published recipe."""
    values = deepcopy(PARAMS)
    *path, last = key.split(".")
    holder = reduce(dict.__getitem__, path, values["studies"][study]["recipes"]["published"])
    assert last in holder, f"-S would need a + before {key}"
    holder[last] = value
    return check_params(values).studies[study]


def test_the_released_recipes_need_no_counts_of_their_own():
    assert not any(own_counting(study) for study in PARAMS["studies"].values())


@pytest.mark.parametrize("study", ["books", "newsgroups", "toxic"])
def test_each_setting_of_a_published_recipe_has_a_comment(study):
    recipe = YAML().load(seed("params.yaml"))["studies"][study]["recipes"]["published"]
    assert {"stop_words", "ngrams", "idf", "norm"} <= recipe.keys() and "penalty" in recipe["options"]
    assert all(key in section.ca.items for section in (recipe, recipe["options"]) for key in section)


SHARED = [("ngrams", [1, 3]), ("idf", "none"), ("norm", "l1"), ("options.penalty", "l1"), ("max_df", 0.1)]
OWN = {
    "books": [("stop_words", None), ("options.loss", "hinge"), ("options.alpha", 0.1)],
    "newsgroups": [("stop_words", "english"), ("options.loss", "hinge"), ("C", 0.1)],
    "toxic": [("stop_words", "english"), ("kind", "nbsvm"), ("alpha", 10), ("C", 0.1)],
}


@pytest.mark.slow
@pytest.mark.parametrize("study", OWN)
def test_any_one_setting_changes_the_recipes_scores_and_not_ours(study):
    rows = made_rows(60)
    texts = [row["text"] + " the of" * (number % 3) for number, row in enumerate(rows)]
    corpus = InMemoryCorpus.from_rows(
        [row | {"text": text} for row, text in zip(rows, texts, strict=True)], CorpusInfo()
    )

    def scores(params):
        recipe, every = params.recipes["published"], np.arange(len(rows))
        return Problem.of(Study.of(study, params, corpus, "quick"), [recipe]).score([recipe], every, every)[0]

    released = check_params(PARAMS).studies[study]
    before = scores(released)
    for key, value in SHARED + OWN[study]:
        params = changed(study, key, value)
        assert not np.allclose(scores(params), before), key
        assert params.candidates() == released.candidates() and released.views.items() <= params.views.items()


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_recipe_with_its_own_ngrams_and_stop_words_is_scikit_learns(tmp_path, penalty):
    rows, dropped = made_rows(80), ["w1", "w2", "w3"]
    counting = {"ngrams": [1, 2], "stop_words": dropped[:2], "extra_stop_words": dropped[2:]}
    recipe = {"kind": "logistic", "solver": "sklearn", "C": 9, "options": {"penalty": penalty, "tol": 1e-7}}
    study = trained(tmp_path, rows, views={"words": {}}, search={}, recipes={"theirs": recipe | counting})

    texts = [row["text"] for row in rows]
    X = TfidfVectorizer(ngram_range=(1, 2), stop_words=dropped, sublinear_tf=True).fit_transform(texts)
    theirs = LogisticRegression(solver="liblinear", C=9, l1_ratio=float(penalty == "l1"), tol=1e-7, random_state=0)
    expected = theirs.fit(X, [row["labels"][0] for row in rows]).predict_proba(X)
    result = study.training_result()
    assert result.matrices["theirs"]["columns"] == X.shape[1] and study.main_view == "words"
    np.testing.assert_allclose(result.recipes["theirs"].predict_proba(texts), expected, atol=0.01)


def test_a_change_to_our_view_leaves_the_recipes_ngrams_alone():
    values = deepcopy(PARAMS)
    values["studies"]["books"]["views"]["words"]["ngrams"] = [1, 2]
    study = check_params(values).studies["books"]
    assert {study.views[recipe.view].ngrams for recipe in study.recipes.values()} == {(1, 1)}


@pytest.mark.parametrize(
    ("value", "message"),
    [
        (2, "recipes.published.ngrams: "),
        ([1, 9], r"recipes.published.ngrams.1: "),
        ([2, 1], "recipes.published: ngrams"),
    ],
)
def test_wrong_ngrams_are_refused_at_their_own_place(value, message):
    with pytest.raises(WordlabError, match=message):
        changed("books", "ngrams", value)


def test_an_encoder_has_no_ngrams():
    values = deepcopy(PARAMS)
    values["studies"]["newsgroups"]["recipes"]["published"]["view"] = "meaning"
    with pytest.raises(WordlabError, match="published.view: A recipe with ngrams needs one view that counts terms"):
        check_params(values)
