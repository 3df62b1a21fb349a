import pickle

import matplotlib
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.calibration import CalibrationDisplay
from sklearn.frozen import FrozenEstimator
from sklearn.inspection import permutation_importance
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.preprocessing import MultiLabelBinarizer

import wordlab
from tests.support.supervised import made_rows, trained
from wordlab.corpora.table import CorpusInfo

matplotlib.use("agg")


def model_of(folder, rows, about=None, **settings):
    return wordlab.load(trained(folder, rows, about, views={"words": {}}, search={}, **settings).paths.model)


def new_rows(classes, **settings):
    rows = made_rows(60, classes, seed=1, **settings)
    return [row["text"] for row in rows], [row["labels"] for row in rows]


def scored(name, model, X, y):
    return metrics.get_scorer(name)(model, X, y)


@pytest.fixture(scope="module")
def binary(tmp_path_factory):
    about = CorpusInfo(classes=["dog", "cat"], facts={"text_columns": ["Title", "Body"]})
    model = model_of(tmp_path_factory.mktemp("binary"), made_rows(), about)
    assert model.trained_classes == ["dog", "cat"]
    texts, labels = new_rows(("cat", "dog"))
    return model, texts, np.ravel(labels)


@pytest.mark.parametrize("name", ["accuracy", "f1_macro", "roc_auc", "balanced_accuracy"])
def test_scorers_work_although_the_classes_were_not_sorted(binary, name):
    assert scored(name, *binary) > 0.95


def test_many_classes_have_their_probabilities_in_scikit_learns_order(tmp_path):
    classes = ["eel", "cat", "dog"]
    model = model_of(tmp_path, made_rows(150, classes), CorpusInfo(classes=classes))
    texts, labels = new_rows(classes)
    assert list(model.classes_) == model.classes == sorted(classes)
    assert list(model.classes_[model.predict_proba(texts).argmax(axis=1)]) == model.predict(texts)
    assert scored("neg_log_loss", model, texts, np.ravel(labels)) > -0.3
    assert scored("roc_auc_ovr", model, pd.Series(texts), np.ravel(labels)) > 0.95


@pytest.mark.parametrize("classes", [("cat", "dog"), ("eel", "cat", "dog")])
def test_several_labels_are_lists_to_people_and_a_matrix_to_scorers(tmp_path, classes):
    model = model_of(
        tmp_path, made_rows(150, classes, multilabel=True), CorpusInfo(multilabel=True, classes=[*classes])
    )
    texts, labels = new_rows(classes, multilabel=True)
    y = MultiLabelBinarizer(classes=model.classes).fit_transform(labels)
    for name in ("accuracy", "f1_macro", "f1_micro", "roc_auc", "average_precision"):
        assert scored(name, model, texts, y) > 0.85
    answers = model.predict(texts)
    assert (
        pd.DataFrame({"text": texts}).assign(tags=answers).tags.tolist()
        == answers
        == pickle.loads(pickle.dumps(answers))
    )
    assert pd.Series(answers).tolist() == pd.DataFrame({"tags": answers}).tags.tolist() == list(answers)


def test_a_regression_model_is_a_regressor(tmp_path):
    rows = [row | {"labels": [], "target": 10.0 * ("cat" in row["labels"])} for row in made_rows()]
    model = model_of(tmp_path, rows, task="regress", model={"kind": "ridge"})
    texts, y = [row["text"] for row in rows], np.array([row["target"] for row in rows])
    assert scored("neg_mean_squared_error", model, texts, y) == pytest.approx(-((model.predict(texts) - y) ** 2).mean())
    assert model.score(texts, y) > 0.8
    assert len(metrics.PredictionErrorDisplay.from_estimator(model, texts, y).y_pred) == len(y)


def test_permutation_importance_takes_the_training_files_own_columns(binary):
    model, texts, y = binary
    frame = pd.DataFrame({"title": "w1", "Body": texts, "other": range(len(y))})
    title, body, other = permutation_importance(model, frame, y, n_repeats=2, random_state=0).importances_mean
    assert title == other == 0 and body > 0.3


def test_displays_and_wrappers_take_it(binary):
    model, texts, y = binary
    assert metrics.RocCurveDisplay.from_estimator(*binary).roc_auc > 0.95
    assert metrics.PrecisionRecallDisplay.from_estimator(*binary).average_precision > 0.95
    assert metrics.ConfusionMatrixDisplay.from_estimator(*binary).confusion_matrix.trace() > 55
    assert CalibrationDisplay.from_estimator(*binary).prob_true[-1] > 0.9
    assert metrics.DetCurveDisplay.from_estimator(*binary).fpr.min() < 0.01
    eager = FixedThresholdClassifier(FrozenEstimator(model), threshold=0, pos_label="cat").fit(texts, y)
    assert set(eager.predict(texts)) == {"cat"}
    with pytest.raises(wordlab.WordlabError, match="cannot be fitted again"):
        model.fit(texts, y)
