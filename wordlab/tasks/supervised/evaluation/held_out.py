"""Everything that training and the corpus table say about a study's rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordlab.metrics.evidence import MIN_UNITS
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import default_metric
from wordlab.params.changes import usual_recipe
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.search_result import SearchResult
from wordlab.tasks.supervised.splits.folds import join
from wordlab.tasks.supervised.targets import Targets
from wordlab.tasks.supervised.training_result import TrainingResult


@dataclass
class HeldOut:
    """A trained study as evaluation sees it: which rows were held out, and what each system said of them."""

    study: Study[SupervisedStudy]
    searched: SearchResult
    trained: TrainingResult

    @property
    def headline(self) -> Predictions:
        """Every held-out row: the test rows, or else the training rows out of fold."""
        return self.trained.headline

    @cached_property
    def scored(self) -> Predictions:
        """The rows behind the headline score. A published split stays whole, so that scores can be set side by side.

        In the user's own split, a test row that copies a training row is left out. If that leaves too few,
        the training rows' cross-validation stands in.
        """
        headline = self.headline
        if headline.out_of_fold or not self.study.corpus.about.private:
            return self.measured(headline)
        leaked = np.isin(self.copies[headline.rows], self.copies[self.training.rows])
        if not leaked.any():
            return headline
        return headline.only(~leaked) if np.count_nonzero(~leaked) >= MIN_UNITS else self.measured(self.training)

    def measured(self, predictions: Predictions) -> Predictions:
        """Without the rows that were picked for labelling because they are hard."""
        measuring = self.targets.measuring(predictions.rows)
        return predictions if measuring.all() else predictions.only(measuring)

    @property
    def leaves_out_copies(self) -> bool:
        """Whether the headline score is without some test rows, because they copy training rows."""
        return not self.headline.out_of_fold and self.scored is not self.headline

    @property
    def split(self) -> str:
        """The name of `scored` in the results."""
        return self.headline.split if self.scored.split == self.headline.split else "cross_validation"

    @property
    def training(self) -> Predictions:
        """Out-of-fold predictions of the rows that the saved model was fitted on."""
        return self.trained.training or self.headline

    @property
    def random(self) -> Predictions | None:
        """The same systems under a random split, where that was asked for and is another split."""
        at_random = self.trained.at_random
        return self.measured(at_random) if at_random and self.headline.split != "random" else None

    @property
    def labelled(self) -> list[Predictions]:
        """Every row with a label, once."""
        return [self.headline] if self.headline.out_of_fold else [self.training, self.headline]

    @property
    def metric(self) -> str:
        return self.study.params.search.metric or default_metric(self.headline.kind)

    @property
    def recipes(self) -> list[str]:
        """Those that this profile runs."""
        return [name for name in self.study.params.recipes if name in self.headline.systems]

    @property
    def recipe(self) -> str | None:
        """The recipe that our model is tested against."""
        return usual_recipe(self.recipes)

    @cached_property
    def targets(self) -> Targets:
        return Targets.of(self.study)

    @property
    def has_groups(self) -> bool:
        return self.targets.groups is not None

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each row of the corpus. A row in no group is a group of its own."""
        return np.arange(len(self.targets.y)) if self.targets.groups is None else self.targets.groups

    @property
    def copies(self) -> np.ndarray:
        """A number for each row of the corpus, which it shares with its copies."""
        return self.searched.copies

    def units(self, predictions: Predictions) -> np.ndarray:
        """Numbers the held-out rows by what counts as one piece of evidence: a group, or the copies of a text."""
        return join(self.copies[predictions.rows], self.groups[predictions.rows])

    def cells(self, column: str, rows: np.ndarray) -> np.ndarray:
        return self.study.corpus.rows[column].take(rows).to_numpy()

    def unlabelled(self, system: str) -> tuple[np.ndarray, np.ndarray]:
        """The rows that were only scored, and their scores."""
        none = self.headline.systems[system].scores[:0]
        return self.trained.unlabelled_rows, self.trained.unlabelled_scores.get(system, none)
