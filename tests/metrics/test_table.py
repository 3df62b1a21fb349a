import numpy as np
import pytest
from sklearn import metrics

from wordlab.metrics.predictions import Output
from wordlab.metrics.table import default_metric, score
from wordlab.runtime.errors import WordlabError


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("classes", [2, 7])
@pytest.mark.parametrize("seed", range(3))
def test_single_label_metrics_agree_with_scikit_learn(seed, classes, weighted):
    random = np.random.default_rng(seed)
    y_true = random.integers(classes, size=200)
    scores = (random.random((200, classes)) + 0.4 * np.eye(classes)[y_true]).round(seed + 1)  # with ties
    output = Output(scores.argmax(axis=1), scores)
    weights = random.integers(4, size=200) if weighted else None
    kind = "binary" if classes == 2 else "multiclass"
    columns = [1] if classes == 2 else range(classes)
    expected = {
        "accuracy": metrics.accuracy_score(y_true, output.y_pred, sample_weight=weights),
        "macro_f1": metrics.f1_score(y_true, output.y_pred, average="macro", sample_weight=weights),
        "roc_auc": np.mean([metrics.roc_auc_score(y_true == c, scores[:, c], sample_weight=weights) for c in columns]),
    }
    assert {name: score(name, kind, y_true, output, weights) for name in expected} == pytest.approx(expected)


def test_multilabel_metrics_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    y_true = (random.random((300, 4)) < 0.2).astype(np.int8)
    scores = random.random((300, 4)) + 0.5 * y_true
    output = Output(scores > 0.8, scores)
    expected = {
        "accuracy": metrics.accuracy_score(y_true, output.y_pred),
        "macro_f1": metrics.f1_score(y_true, output.y_pred, average="macro"),
        "roc_auc": metrics.roc_auc_score(y_true, scores),
    }
    assert {name: score(name, "multilabel", y_true, output) for name in expected} == pytest.approx(expected)


def test_auc_skips_a_label_with_one_value():
    y_true = np.array([[0, 0], [1, 0], [0, 0], [1, 0]])
    scores = np.array([[0.1, 0], [0.4, 0], [0.4, 0], [0.9, 0]])
    assert score("roc_auc", "multilabel", y_true, Output(y_true, scores)) == 3.5 / 4
    assert np.isnan(score("roc_auc", "multilabel", y_true[:1], Output(y_true[:1], scores[:1])))


def test_rmse_by_hand():
    predicted = np.array([1.0, 5.0])
    output = Output(predicted, predicted)
    assert score("rmse", "regression", np.array([2.0, 2.0]), output, np.array([5, 3])) == 2


def test_a_metric_of_another_task_is_refused():
    output = Output(np.zeros(2), np.zeros(2))
    with pytest.raises(WordlabError, match="Allowed: rmse"):
        score(default_metric("binary"), "regression", np.zeros(2), output)
