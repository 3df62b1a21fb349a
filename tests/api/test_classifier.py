import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MultiLabelBinarizer

import wordlab
from tests.support.supervised import made_rows
from wordlab import TextClassifier, WordlabError

SMALL = {"views": {"words": {}}, "search": {"folds": 3}, "evaluate": {"resamples": 100}}
NEW = ["cat1 cat2 w3", "dog4 dog5 w3"]


def data(count=90, classes=("dog", "cat"), **options):
    rows = made_rows(count, classes, **options)
    labels = [row["labels"] if options.get("multilabel") else row["labels"][0] for row in rows]
    return [row["text"] for row in rows], labels


def small(**options):
    return TextClassifier(settings=SMALL, **options)


@pytest.fixture(scope="module")
def fitted():
    texts, labels = data()
    frame = pd.DataFrame({"review": texts, "mood": labels}, index=range(500, 590))
    return TextClassifier(encoder=None, language="en").fit(frame["review"], frame["mood"])


def test_it_predicts_explains_and_knows_its_held_out_scores(fitted):
    assert fitted.predict(NEW).tolist() == fitted.classes_.tolist() == ["cat", "dog"]
    assert fitted.predict_proba(NEW).argmax(axis=1).tolist() == [0, 1]
    assert max(fitted.explain("w1 cat3").words, key=lambda word: word[3])[0] == "cat3"
    headline, accuracy = next(iter(fitted.scores_.items()))
    assert headline == "accuracy" and 0.8 < accuracy["low"] < accuracy["value"] <= accuracy["high"] <= 1
    assert "90 rows" in fitted.notes_[0]


def test_a_missing_value_gets_no_label(fitted):
    assert fitted.predict(pd.Series([None, NEW[0], np.nan])).tolist() == ["", "cat", ""]
    assert fitted.predict([]).tolist() == []


def test_it_pickles_and_its_clone_is_not_fitted(fitted):
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict_proba(NEW), fitted.predict_proba(NEW))
    assert clone(fitted).get_params() == fitted.get_params()
    with pytest.raises(NotFittedError):
        clone(fitted).predict(NEW)


def test_its_settings_train_the_same_model_again(fitted):
    again = TextClassifier(settings=fitted.settings_).fit(*data())
    assert np.array_equal(again.predict_proba(NEW), fitted.predict_proba(NEW))


def test_saving_replaces_a_model_and_spares_any_other_file(fitted, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    small().fit(*data()).save(tmp_path)
    fitted.save(tmp_path)
    assert np.array_equal(wordlab.load(tmp_path).predict_proba(NEW), fitted.predict_proba(NEW))
    assert {path.name for path in tmp_path.iterdir()} >= {"notes.txt", "model.json", "arrays.npz"}
    assert wordlab.load(tmp_path).text_columns == ["review"]

    (tmp_path / "other").mkdir()
    (tmp_path / "other/model.json").write_text('{"mine": 1}')
    with pytest.raises(WordlabError, match="would be lost"):
        fitted.save(tmp_path / "other")


def test_fitting_writes_no_file(tmp_path, monkeypatch):
    monkeypatch.delenv("WORDLAB_CACHE")
    monkeypatch.chdir(tmp_path)
    small().fit(*data()).predict(NEW)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cat", "dog", "no_label"),
    [(2, 10, -1), (-1, 1, -2), (False, True, -1), (0.0, 1.0, -1), ("1", "2", ""), (" a", " b", "")],
)
def test_classes_come_back_as_they_were_given(cat, dog, no_label):
    texts, labels = data()
    y = np.array([cat if label == "cat" else dog for label in labels])
    model = small().fit(texts, y)
    assert model.classes_.tolist() == model.predict(NEW).tolist() == [cat, dog]
    assert type(model.predict(NEW).tolist()[0]) is type(cat)
    assert model.predict_proba(NEW).argmax(axis=1).tolist() == [0, 1]
    assert model.predict([None, NEW[1]]).tolist() == [no_label, dog]
    assert model.explain(NEW[0], cat).score > 0
    assert model.score(texts, y) == (model.predict(texts) == y).mean()


def test_a_string_is_one_label_whatever_it_holds():
    texts, labels = data()
    y = ["[a, b]" if label == "cat" else "a;b" for label in labels]
    assert small().fit(texts, y).predict(NEW).tolist() == ["[a, b]", "a;b"]


def test_rows_without_a_label_are_not_a_class():
    texts, labels = data()
    y = pd.Series([None if row % 5 == 0 else int(label == "dog") for row, label in enumerate(labels)], dtype="Int64")
    model = small().fit(texts, y)
    assert model.classes_.tolist() == [0, 1] and model.score(texts, y) > 0.95


@pytest.mark.slow
@pytest.mark.parametrize("form", ["lists", "sets", "strings"])
def test_several_labels_come_back_as_lists(form):
    texts, labels = data(150, multilabel=True)
    y = {"lists": labels, "sets": list(map(set, labels)), "strings": [";".join(each) for each in labels]}[form]
    model = small(label_separator=";" if form == "strings" else None).fit(texts, y)
    assert model.classes_.tolist() == ["cat", "dog"]
    answers = model.predict(["w1 w2 w3 w4 w5 w6", "cat1 cat2 dog1 dog2 w1", None])
    assert list(map(sorted, answers)) == [[], ["cat", "dog"], []]
    assert model.predict_proba(NEW).argmax(axis=1).tolist() == [0, 1]
    assert model.score(texts, y) > 0.9


def test_none_among_lists_is_a_row_that_was_not_labelled():
    texts, labels = data(150, multilabel=True)
    model = small().fit(texts, [None if row % 2 else each for row, each in enumerate(labels)])
    assert model.score(texts, labels) > 0.85


def test_lists_that_never_hold_two_labels_are_still_lists():
    texts, labels = data()
    assert small().fit(texts, [[label] for label in labels]).predict(NEW) == [["cat"], ["dog"]]


@pytest.mark.slow
@pytest.mark.parametrize("classes", [("dog", "cat"), ("dog", "unused", "cat")])
def test_a_matrix_of_labels_comes_back_with_the_same_columns(classes):
    texts, labels = data(150, multilabel=True)
    y = pd.DataFrame(MultiLabelBinarizer(classes=classes).fit_transform(labels), columns=classes)
    model = small().fit(texts, y)
    assert model.predict(NEW).tolist() == [[name == answer for name in classes] for answer in ("cat", "dog")]
    assert model.predict_proba(NEW).argmax(axis=1).tolist() == [len(classes) - 1, 0]
    assert cross_val_score(small(), texts, y.to_numpy(), cv=2, scoring="f1_micro").min() > 0.8
    assert cross_val_predict(small(), texts, y, cv=2, method="predict_proba").shape == y.shape


@pytest.mark.slow
def test_it_works_in_a_pipeline_a_grid_and_cross_validation():
    texts, labels = data()
    pipeline = make_pipeline(FunctionTransformer(lambda X: [text.upper() for text in X]), small())
    blind = SMALL | {"views": {"words": {"excerpt": 2}}}
    grid = GridSearchCV(pipeline, {"textclassifier__settings": [blind, SMALL]}, cv=2, scoring="roc_auc")
    assert grid.fit(texts, labels).best_params_ == {"textclassifier__settings": SMALL}
    assert cross_val_score(small(), [None, *texts], ["cat", *labels], cv=2, scoring="f1_macro").min() > 0.5


@pytest.mark.slow
def test_groups_are_never_split_between_training_and_scoring():
    random = np.random.default_rng(0)
    authors = np.repeat(np.arange(24), 5)
    texts = [" ".join([f"name{author}"] * 2 + [f"w{n}" for n in random.integers(500, size=8)]) for author in authors]
    assert small().fit(texts, authors % 2).scores_["accuracy"]["value"] > 0.9
    assert small().fit(texts, authors % 2, groups=authors).scores_["accuracy"]["value"] < 0.7
    with config_context(enable_metadata_routing=True):
        grid = GridSearchCV(small(), {}, cv=GroupKFold(3)).fit(texts, authors % 2, groups=authors)
    assert grid.best_estimator_.scores_["accuracy"]["value"] < 0.7


@pytest.mark.slow
def test_the_columns_of_a_frame_are_joined_or_are_categories():
    texts, labels = data()
    frame = pd.DataFrame({"title": texts, "text": "w1", "shop": [1, 2, 3] * 30})
    model = TextClassifier(encoder=None, language="en", categories=["shop"]).fit(frame, labels)
    assert model.predict(pd.DataFrame({"shop": 1, "text": "w1", "title": NEW})).tolist() == ["cat", "dog"]
    with pytest.raises(WordlabError, match="'shop' of X holds numbers"):
        small().fit(frame, labels)
    with pytest.raises(WordlabError, match="copy of what is to be predicted"):
        small().fit(pd.DataFrame({"text": texts, "mood": labels}), labels)
    with pytest.raises(WordlabError, match="reads title and text"):
        model.predict(pd.DataFrame({"shop": 1, "text": "w1", "headline": NEW}))
    with pytest.raises(WordlabError, match="No view of settings reads the category shop"):
        small(categories=["shop"]).fit(frame, labels)


def test_records_are_columns_and_never_text():
    texts, labels = data()
    records = [{"review": text, "mood": label} for text, label in zip(texts, labels, strict=True)]
    with pytest.raises(WordlabError, match="copy of what is to be predicted"):
        small().fit(records, labels)
    with pytest.raises(WordlabError, match="not a tuple"):
        small().fit(list(zip(texts, labels, strict=True)), labels)
    model = small().fit(({"review": text} for text in texts), iter(labels))
    assert model.predict(records[:2]).tolist() == labels[:2]


@pytest.mark.slow
def test_a_rule_declines_texts_and_its_figures_are_among_the_scores():
    texts, labels = data(400)
    texts[::4] = [" ".join(word for word in text.split() if word.startswith("w")) for text in texts[::4]]
    texts[1::4] = [" ".join(word for word in text.split() if word.startswith("w")) for text in texts[1::4]]
    model = TextClassifier(encoder=None, language="en", min_accuracy=0.9).fit(texts, labels)
    assert model.predict(["unknown", "cat1 cat2 cat3"]).tolist() == ["", "cat"]
    assert 0.3 < model.scores_["rule_answered"]["value"] < 0.7
    assert model.scores_["rule_accuracy"]["value"] > 0.9 > model.scores_["accuracy"]["value"]


@pytest.mark.slow
def test_the_lack_of_an_encoder_is_not_passed_over_in_silence():
    with pytest.warns(UserWarning, match="No pretrained encoder"):
        TextClassifier(language="en").fit(*data(30))


@pytest.mark.parametrize(
    ("model", "y", "message"),
    [
        (small(), ["cat", "dog"], "X has 90 rows, but y has 2"),
        (small(), None, "use TopicModel"),
        (small(), np.linspace(0, 1, 90), "TextRegressor"),
        (small(), np.full((90, 2), 0.5), "0 or 1"),
        (small(min_accuracy=0.9), data()[1], "min_accuracy would have no effect"),
        (TextClassifier(encoder=None, min_accuracy=2), data()[1], "^`min_accuracy`: Give a share"),
        (TextClassifier(settings=SMALL | {"model": {"c": 1}}), data()[1], "^settings.model.c: "),
        (TextClassifier(settings=SMALL | {"task": "topics"}), data()[1], "does classify"),
    ],
)
def test_bad_input_is_named_in_pythons_terms(model, y, message):
    with pytest.raises(WordlabError, match=message) as raised:
        model.fit(data()[0], y)
    assert "--" not in str(raised.value)
