"""Checks the spreadsheet recipe against the workbook that its corpus came in."""

from typing import Any

import numpy as np

from wordlab.metrics.predictions import Predictions
from wordlab.model.member import features
from wordlab.replications.spreadsheet.naive_bayes import CLOSE_MARGIN, SpreadsheetNB, close_calls
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.problem import Problem

TOLERANCE = 1e-6


def workbook_outcome(held: HeldOut, _switch: bool) -> Outcome:
    return Outcome({}, {"workbook": workbook_check(held.study, held.headline)})


def workbook_check(study: Study[SupervisedStudy], predictions: Predictions) -> dict[str, Any]:
    """Count the close calls. If the corpus has a `workbook_<class>` column for each class, match our sums with it."""
    recipes = study.params.recipes
    name = next(
        (name for name in predictions.systems if name in recipes and recipes[name].kind == "spreadsheet_nb"), None
    )
    if name is None or predictions.target.is_multilabel:
        raise WordlabError(
            f"studies.{study.name}.evaluate.workbook needs one class a text and a recipe with "
            "kind: spreadsheet_nb. Add one, or set workbook to false."
        )
    output, classes = predictions.systems[name], predictions.classes
    close, right = close_calls(output.scores, CLOSE_MARGIN), output.y_pred == predictions.y_true
    figures: dict[str, Any] = {"recipe": name, "texts": len(right), "right": int(right.sum())}
    figures["close_calls"] = int(close.sum())
    rows, columns = study.corpus.rows, [f"workbook_{label}" for label in classes]
    if not set(columns) <= set(rows.column_names):
        return figures

    theirs = np.column_stack([rows[column].to_numpy() for column in columns])[predictions.rows]
    differences = np.abs(output.scores - theirs)[~np.isnan(theirs)]
    problem = Problem.of(study, [recipes[name]])
    train = problem.targets.train
    counts = features(problem.transforms(recipes[name].weighting, train), problem.inputs(train))
    model = SpreadsheetNB().fit(counts, problem.targets.y[train])
    trained = [classes[code] for code in model.classes_]
    return figures | {
        # The workbook numbers its test texts from 1.
        "close": (np.flatnonzero(close) + 1).tolist(),
        "wrong": (np.flatnonzero(~right) + 1).tolist(),
        "tokens": dict(zip(trained, model.tokens_seen_.tolist(), strict=True)),
        "totals": dict(zip(trained, model.smoothed_total_.astype(int).tolist(), strict=True)),
        "sums": len(differences),
        "sums_matched": int((differences < TOLERANCE).sum()),
        # As text, since numbers in the metrics are rounded to fewer places than these need.
        "largest_difference": f"{differences.max(initial=0):.9f}",
        "first_sums": {label: f"{value:.6f}" for label, value in zip(classes, output.scores[0], strict=True)},
    }
