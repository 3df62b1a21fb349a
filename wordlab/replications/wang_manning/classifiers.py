"""Wang and Manning's three classifiers, on scikit-learn's liblinear as in their own code."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.svm import LinearSVC

from wordlab.estimators.naive_bayes import interpolate, log_ratios
from wordlab.replications.wang_manning.params import BaselinesParams

Split = tuple[np.ndarray, np.ndarray]


def fit_baselines(
    presence: csr_matrix, positive: np.ndarray, params: BaselinesParams
) -> dict[str, tuple[np.ndarray, float]]:
    """Each method's weights over the presence features, and its bias."""
    ratios = log_ratios(presence, positive[:, None], params.alpha, "mass")[:, 0].astype(np.float64)
    scaled = csr_matrix((ratios[presence.indices], presence.indices, presence.indptr), presence.shape)
    interpolated = interpolate(_svm(scaled, positive, params.nbsvm_C, params)[:, None], params.beta)[:, 0]
    return {
        "MNB": (ratios, float(np.log(positive.sum() / (~positive).sum()))),
        "SVM": (_svm(presence, positive, params.svm_C, params), 0.0),
        "NBSVM": (ratios * interpolated, 0.0),
    }


def accuracies(task: tuple[csr_matrix, np.ndarray, list[Split]], params: BaselinesParams) -> list[dict[str, float]]:
    """For each split, each method's accuracy on its test rows."""
    counts, positive, splits = task
    presence = csr_matrix((np.ones(counts.nnz), counts.indices, counts.indptr), counts.shape)
    per_split = []
    for train, test in splits:
        training = presence[train]
        # A term of the test rows alone would change the smoothed totals and the mean weight.
        seen = np.flatnonzero(training.getnnz(axis=0))
        held_out = presence[test][:, seen]
        fitted = fit_baselines(training[:, seen], positive[train], params)
        per_split.append(
            {
                method: float(np.mean((held_out @ weights + bias > 0) == positive[test]))
                for method, (weights, bias) in fitted.items()
            }
        )
    return per_split


def _svm(features: csr_matrix, positive: np.ndarray, C: float, params: BaselinesParams) -> np.ndarray:
    svm = LinearSVC(
        C=C,
        dual=True,
        fit_intercept=False,
        tol=params.tolerance,
        max_iter=params.max_iter,
        random_state=params.seed,
    )
    return svm.fit(features, positive).coef_[0]
