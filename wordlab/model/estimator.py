"""What makes a trained model a fitted estimator to scikit-learn, which is imported only once it asks."""

from typing import Any, NoReturn

import numpy as np

from wordlab.metrics.target_kinds import TargetKind
from wordlab.runtime.deferred import import_lock
from wordlab.runtime.errors import WordlabError


class LabelLists(list[list[str]]):
    """A list of labels for each text. To NumPy, and so to scikit-learn's metrics, it is a 0/1 column for each label."""

    def __init__(self, labels: list[list[str]], classes: list[str]) -> None:
        super().__init__(labels)
        column_of = {name: column for column, name in enumerate(classes)}
        self._indicator = np.zeros((len(labels), len(classes)), np.int8)
        for row, names in enumerate(labels):
            self._indicator[row, [column_of[name] for name in names]] = 1

    @property
    def __array_interface__(self) -> dict[str, Any]:
        # Not __array__, which pandas would call too: `frame["labels"] = model.predict(...)` must give the lists.
        return self._indicator.__array_interface__


class FittedEstimator:
    trained_classes: list[str]

    @property
    def target(self) -> TargetKind:
        raise NotImplementedError

    def predict(self, texts: Any) -> list[Any]:
        raise NotImplementedError

    @property
    def classes(self) -> list[str]:
        """The columns of `predict_proba`. Rival classes are sorted, as scikit-learn's metrics take for granted."""
        return self.trained_classes if self.target.is_multilabel else sorted(self.trained_classes)

    @property
    def classes_(self) -> np.ndarray:
        if self.target.numeric:
            raise AttributeError("A regression model has no classes.")
        # This is how scikit-learn tells two labels from two classes.
        return np.tile([0, 1], (len(self.classes), 1)) if self.target.is_multilabel else np.array(self.classes, object)

    def fit(self, X: Any, y: Any = None) -> NoReturn:
        """Refused: if it did nothing, cross-validation would score the model on its own training rows."""
        raise WordlabError("A saved model cannot be fitted again. Use wordlab.TextClassifier, or run: dvc repro")

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, or R² in regression."""
        with import_lock:
            from sklearn.metrics import accuracy_score, r2_score

        metric = r2_score if self.target.numeric else accuracy_score
        return float(metric(y, self.predict(X), sample_weight=sample_weight))

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Any:
        with import_lock:
            from sklearn.utils import ClassifierTags, InputTags, RegressorTags, Tags, TargetTags

        tags = Tags("regressor", TargetTags(required=True), input_tags=InputTags(one_d_array=True, string=True))
        if self.target.numeric:
            tags.regressor_tags = RegressorTags()
        else:
            tags.estimator_type, tags.classifier_tags = (
                "classifier",
                ClassifierTags(multi_label=self.target.is_multilabel),
            )
        return tags
