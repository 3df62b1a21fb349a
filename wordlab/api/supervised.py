"""What `TextClassifier` and `TextRegressor` share."""

from pathlib import Path
from typing import Any

from sklearn.utils.validation import check_is_fitted

from wordlab.api.base import TextEstimator
from wordlab.metrics.intervals import Bootstrap
from wordlab.model import store
from wordlab.model.explain import Explanation
from wordlab.model.text_model import TextModel
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.rounding import rounded
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.evaluation.under_rule import UnderRule


class SupervisedEstimator(TextEstimator):
    """An estimator whose model is a `TextModel`, learnt from labels or numbers."""

    model_: TextModel

    def _scores(self, study: Study[Any], searched: Any, trained: Any) -> dict[str, Any]:
        """The figures of the model as it is saved, so under its decision rule if it has one."""
        held, settings = HeldOut(study, searched, trained), study.params.evaluate
        under_rule = UnderRule(held)
        rows = under_rule.predictions
        bootstrap = Bootstrap(rows, held.units(rows), settings.resamples, settings.seed)
        scores: dict[str, Any] = bootstrap.reported("ours", held.metric, every_interval=False)
        if trained.rule:
            achieved = under_rule.outcome().metrics["decision"]["held_out"]
            scores |= {f"rule_{name}": figure for name, figure in achieved.items()}
        return rounded(scores)

    def _explain(self, text: Any, label: str | None) -> Explanation:
        self._check_linear("explained")
        return self.model_.explain(text, label)

    def _save(self, folder: Path) -> None:
        self._check_linear("saved without pickle")
        store.save(self.model_, folder)

    def _check_linear(self, action: str) -> None:
        check_is_fitted(self)
        for member in self.model_.members:
            if not member.savable:
                kind = member.candidate.kind
                raise WordlabError(f"{kind} is not linear, so the model cannot be {action}. Choose a linear kind.")
