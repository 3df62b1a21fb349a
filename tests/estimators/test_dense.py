import numpy as np
import pytest
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, Ridge

from wordlab.estimators import dense

CENTRES = np.random.default_rng(0).normal(size=(20, 40))


def drawn(each, classes=20, seed=1, noise=2.0):
    y = np.tile(np.arange(classes), each)
    X = CENTRES[y] - CENTRES[:classes].mean(axis=0) + np.random.default_rng(seed).normal(0, noise, (len(y), 40))
    return (X / np.linalg.norm(X, axis=1, keepdims=True)).astype(np.float32), y[:, None] == np.arange(classes)


def accuracy(fitted):
    X, Y = drawn(50, seed=9)
    return ((X @ fitted[0] + fitted[1]).argmax(axis=1) == Y.argmax(axis=1)).mean()


def test_the_discriminant_is_scikit_learns():
    X, Y = drawn(30, 4)
    # Theirs takes the share s from the covariance, where ours adds s / (1 - s): the same but for a factor.
    theirs = LinearDiscriminantAnalysis("lsqr", shrinkage=0.75).fit(X, Y.argmax(axis=1))
    coef, intercept = dense.discriminant(X, Y, 3, exclusive=True)
    np.testing.assert_allclose(4 * coef.T, theirs.coef_, atol=2e-3)
    np.testing.assert_allclose(4 * (intercept - intercept[0]), theirs.intercept_ - theirs.intercept_[0], atol=1e-3)


def test_a_labels_discriminant_points_the_way_of_ridge_regression():
    X, Y = drawn(30, 4)
    theirs = Ridge(2 * X.var(axis=0).mean() * len(X)).fit(X, Y).coef_
    ours = dense.discriminant(X, Y, 2, exclusive=False)[0].T
    np.testing.assert_allclose(ours * 3 / 16, theirs, atol=1e-4)  # a label's variance is 1/4 * 3/4


def test_logistic_regression_is_scikit_learns():
    X, Y = drawn(30, 4)
    coef, intercept = dense.logistic(X, Y, 2, exclusive=True)
    theirs = LogisticRegression(C=2).fit(X, Y.argmax(axis=1)).predict_proba(X)
    np.testing.assert_allclose(softmax(X @ coef + intercept, axis=1), theirs, atol=0.02)
    coef, _ = dense.logistic(X, Y, 2, exclusive=False)
    assert (
        np.corrcoef(coef[:, 0], LogisticRegression(C=2).fit(X, Y[:, 0]).coef_[0])[0, 1] > 0.995
    )  # our intercept has a prior


def test_telling_names_and_unlabelled_rows_help_and_codes_do_no_harm():
    X, Y = drawn(2)
    alone = accuracy(dense.prototypes(X, Y, 4))
    assert accuracy(dense.prototypes(X, Y, 4, names=drawn(1, seed=2, noise=1)[0])) > alone + 0.1
    assert accuracy(dense.prototypes(X, Y, 4, unlabelled=drawn(40, seed=3)[0])) > alone + 0.05
    codes = np.random.default_rng(4).normal(5, 1, (20, 40))
    assert accuracy(dense.prototypes(X, Y, 4, names=codes)) > alone - 0.01


@pytest.mark.parametrize("X", [drawn(1, 3)[0], np.zeros((3, 40), np.float32)])
def test_one_row_a_class_and_a_class_without_rows_give_finite_weights(X):
    Y = np.eye(3, 4, dtype=bool)
    fits = [dense.prototypes(X, Y, 1e-9, np.zeros((4, 40)), X)]
    fits += [fit(X, Y, 1, exclusive) for fit in (dense.discriminant, dense.logistic) for exclusive in (True, False)]
    assert all(np.isfinite(part).all() for fitted in fits for part in fitted)
