"""The workbook's naive Bayes inside a model. Unlike any other member, it scores tokens that it has never seen."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_matrix

from wordlab.features.view_kinds import Arrays, Matrix, kind_of
from wordlab.metrics.target_kinds import TargetKind
from wordlab.model.candidate import Candidate
from wordlab.model.member import Contributions, Inputs, Member
from wordlab.model.scorers import Linear
from wordlab.params.view import ViewParams
from wordlab.runtime.deferred import import_lock
from wordlab.runtime.errors import WordlabError

ABSENT_CLASS = -10.0  # for each token, below the worst of the classes that the training rows have


@dataclass
class SheetWeights(Linear):
    per_token: np.ndarray  # added for every token of the text, known or not


def fit_sheet(candidate: Candidate, X: csr_matrix, y: np.ndarray, classes: int) -> SheetWeights:
    with import_lock:
        from wordlab.replications.spreadsheet.naive_bayes import SpreadsheetNB

    if y.ndim == 2:
        raise WordlabError("kind: spreadsheet_nb needs one class for each text. Use multinomial_nb instead.")
    fitted = SpreadsheetNB().fit(X, y)
    coef, per_token = np.zeros((X.shape[1], classes)), np.full(classes, fitted.unseen_log_prob_.min() + ABSENT_CLASS)
    coef[:, fitted.classes_] = fitted.feature_log_prob_.T - fitted.unseen_log_prob_
    per_token[fitted.classes_] = fitted.unseen_log_prob_
    return SheetWeights(coef, np.zeros(classes), per_token)


class SheetMember(Member):
    """A member whose score also has a part for each token of the text, whether or not it knows the token."""

    model: SheetWeights

    def scores(self, inputs: Inputs, X: "Matrix | None" = None) -> np.ndarray:
        return super().scores(inputs, X) + self._length_scores(inputs)

    def explain(self, inputs: Inputs, target: TargetKind, output: int) -> Contributions:
        by_length = target.as_outputs(self._length_scores(inputs))[0, output]
        return replace(super().explain(inputs, target, output), other={"(length)": by_length})

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | {"per_token": self.model.per_token}

    @classmethod
    def load(
        cls, candidate: Candidate, views: Mapping[str, ViewParams], widths: Mapping[str, int], arrays: Arrays
    ) -> Self:
        sheet = SheetWeights(arrays["coef"], arrays["intercept"], arrays["per_token"])
        return replace(super().load(candidate, views, widths, arrays), model=sheet)

    def _length_scores(self, inputs: Inputs) -> np.ndarray:
        (name,) = self.transforms
        view, counts = self.views[name], inputs.matrices[name]
        if inputs.columns is not None:  # new texts were counted against the model's terms alone
            counts = kind_of(view).encode([pa.array(inputs.columns[view.column], pa.large_string())], view).matrix
        lengths = np.asarray(counts.sum(axis=1))
        return (lengths if inputs.rows is None else lengths[inputs.rows]) * self.model.per_token
