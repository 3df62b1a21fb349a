import numpy as np
import pytest
from sklearn import metrics

from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.tasks.supervised.evaluation.calibration import calibration
from wordlab.tasks.supervised.evaluation.diagnostics import diagnose
from wordlab.tasks.supervised.evaluation.mistakes import errors, likely_wrong_labels
from wordlab.tasks.supervised.evaluation.search_effects import search_effects


def predictions(kind, y_true, scores):
    y_true, scores = np.array(y_true), np.array(scores)
    classes, y_pred = [], scores
    if kind != "regression":
        classes = list("abcdef"[: scores.shape[1]])
        y_pred = (scores > 0.5).astype(np.int8) if kind == "multilabel" else scores.argmax(axis=1)
    rows = np.arange(len(y_true))
    return Predictions(kind, classes, "given", rows + 10, y_true, 0 * rows, {"ours": Output(y_pred, scores)})


def test_class_figures_and_confusion_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    found = predictions("multiclass", random.integers(4, size=90), random.dirichlet(np.ones(5), 90))
    outcome, y_pred = diagnose(found, "accuracy"), found.systems["ours"].y_pred
    expected = metrics.precision_recall_fscore_support(found.y_true, y_pred, zero_division=np.nan)
    np.testing.assert_allclose(outcome.tables["classes"].iloc[:, 1:].T, expected)
    assert outcome.tables["confusion"]["count"].tolist() == list(metrics.confusion_matrix(found.y_true, y_pred).flat)
    assert outcome.metrics["notes"] == ["No held-out row has the label e."]


def test_thinned_curves_keep_their_area_and_lie_on_the_full_ones():
    random = np.random.default_rng(0)
    y_true = (random.random((5000, 3)) < [0.3, 0.02, 0]).astype(np.int8)
    scores = 0.3 * y_true + 0.7 * random.random((5000, 3))
    tables = diagnose(predictions("multilabel", y_true, scores), "roc_auc").tables
    assert tables["roc"]["label"].unique().tolist() == ["a", "b"]
    for column, label in enumerate("ab"):
        roc, points = (tables[name][tables[name]["label"] == label] for name in ("roc", "precision_recall"))
        assert len(roc) <= 100
        area = metrics.roc_auc_score(y_true[:, column], scores[:, column])
        assert metrics.auc(roc["fpr"], roc["tpr"]) == pytest.approx(area, abs=0.003)
        full = zip(*metrics.precision_recall_curve(y_true[:, column], scores[:, column])[:2], strict=True)
        assert set(zip(points["precision"], points["recall"], strict=True)) <= set(full)
        for point in points.itertuples():
            assert y_true[scores[:, column] >= point.threshold, column].mean() == pytest.approx(point.precision)


def test_calibration_error_by_hand():
    # Four answers at 0.9 of which two are right, and one at 0.7 that is right.
    outcome = calibration(predictions("binary", [1, 1, 0, 0, 0], [[0.1, 0.9]] * 4 + [[0.7, 0.3]]), np.arange(5))
    assert outcome.tables["calibration"]["count"].tolist() == [1, 4]
    assert outcome.metrics["calibration"]["error"] == pytest.approx((4 * 0.4 + 0.3) / 5)


def test_residuals_are_actual_minus_predicted():
    table = diagnose(predictions("regression", [1.0, 1.0, 13.0], [0.0, 0.0, 3.0]), "rmse").tables["residuals"]
    np.testing.assert_allclose(table, [[0.05, 1.15, 2], [2.95, 9.85, 1]])


def test_multilabel_errors_name_the_label_and_come_surest_first():
    table = errors(predictions("multilabel", [[1, 0], [0, 0]], [[0.05, 0.1], [0.2, 0.7]]))
    assert table[["row", "actual", "predicted", "confidence"]].to_numpy().tolist() == [
        [10, "a", "not a", 0.95],
        [11, "not b", "b", 0.7],
    ]


def test_a_rare_label_is_not_suspect_for_being_rare():
    scores = [[0.95, 0.05]] * 98 + [[0.999, 0.001], [0.08, 0.92]]
    found = likely_wrong_labels(predictions("binary", [0] * 94 + [1] * 5 + [0], scores))
    assert found["row"].tolist() == [108, 109]


def test_an_overconfident_label_is_not_drowned_by_the_easy_cases():
    y_true = np.zeros((2000, 2), np.int8)
    y_true[:20, 0] = 1
    scores = np.zeros((2000, 2))
    scores[:40, 0] = 0.9
    figures = calibration(predictions("multilabel", y_true, scores), np.arange(2000)).metrics
    assert figures["calibration"]["error"] == pytest.approx(0.004)
    assert figures["calibration"]["error_when_likely"] == pytest.approx(0.4)
    assert "finds a likely, it states 0.90 on average, which comes true 0.50" in figures["notes"][0]


def test_the_rare_class_is_singled_out():
    y_true, y_pred = np.arange(100) < 10, np.arange(100) < 8
    figures = diagnose(predictions("binary", y_true.astype(int), np.eye(2)[y_pred.astype(int)]), "accuracy").metrics
    assert figures["rare_class"] == {"label": "b", "precision": 1, "recall": 0.8, "support": 10}


@pytest.mark.parametrize(
    ("metric", "values", "best", "mean"),
    [("accuracy", ["1", "3"], [0.8, 0.7], [0.7, 0.6]), ("rmse", ["1", "3"], [0.6, 0.5], [0.7, 0.6])],
)
def test_only_a_parameter_that_varied_alone_gets_credit(metric, values, best, mean):
    table = (
        "candidate,score,std,weight,norm,kind,C\n"
        "0,0.8,0,1,none,svm,1\n1,0.7,0,0,none,svm,3\n2,0.6,0,0,l2,logistic,1\n3,0.5,0,0,l2,logistic,3\n"
        "4,0.9,0,0,l1,nbsvm,3\n5,0.1,0,0,l2,complement_nb,\n6,,,0,l1,svm,1\n"
    )
    outcome = search_effects(table, metric)
    expected = {"parameter": ["C", "C"], "value": values, "best": best, "mean": pytest.approx(mean)}
    assert outcome.tables["search_effects"].to_dict("list") == expected
    assert outcome.metrics["search"] == {"candidates": 7, "members": 1}
