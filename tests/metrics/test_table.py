import subprocess
import sys

import numpy as np
import pytest
from sklearn import metrics

from wordlab.metrics.output import Output
from wordlab.metrics.table import METRICS, Metric, default_metric, score
from wordlab.metrics.tallies import mean_over_rows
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
        "balanced_accuracy": metrics.balanced_accuracy_score(y_true, output.y_pred, sample_weight=weights),
        "average_precision": np.mean(
            [
                metrics.average_precision_score(y_true == c, scores[:, c], sample_weight=weights)
                for c in ([np.bincount(y_true).argmin()] if classes == 2 else columns)
            ]
        ),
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
        "average_precision": metrics.average_precision_score(y_true, scores),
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


def test_an_unknown_metric_is_refused():
    with pytest.raises(WordlabError, match="Did you mean 'accuracy'"):
        score("acuracy", "binary", np.zeros(2, int), Output(np.zeros(2), np.zeros((2, 2))))


def test_a_registered_metric_is_scored_like_any_other():
    def tally(rows):
        yield mean_over_rows(abs(rows.y_true - rows.y_pred))

    METRICS.register(Metric("mae", "MAE", "The mean miss.", ("regression",), tally, lower_is_better=True))
    try:
        assert score("mae", "regression", np.array([1.0, 4.0]), Output(np.zeros(2), np.zeros(2))) == 2.5
    finally:
        METRICS.unregister("mae")


def test_auc_does_not_compare_the_scores_of_different_folds():
    y_true, folds = np.array([1, 1, 0, 1, 0, 0]), np.repeat([0, 1], 3)
    share_in_other_fold = np.repeat([1 / 3, 2 / 3], 3)
    output = Output(0 * y_true, np.column_stack([1 - share_in_other_fold, share_in_other_fold]))
    assert score("roc_auc", "binary", y_true, output) == pytest.approx(1 / 3)
    assert score("roc_auc", "binary", y_true, output, folds=folds) == 0.5


@pytest.mark.parametrize("metric", ["roc_auc", "average_precision", "macro_f1"])
def test_labels_too_rare_to_measure_stay_out_of_the_mean(metric):
    rows = np.arange(40)
    easy, two_rows, one_fold = rows % 2 == 0, rows < 2, rows % 5 == 0
    y_true = np.column_stack([easy, two_rows, one_fold]).astype(np.int8)
    answers = y_true * [1, 0, 0]
    assert score(metric, "multilabel", y_true, Output(answers, answers), folds=rows % 5) == 1


def test_the_table_is_read_without_numpy():
    code = "import sys; from wordlab.metrics.table import METRICS; METRICS['rmse']; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
