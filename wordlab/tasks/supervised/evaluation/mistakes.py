"""Row by row: every prediction, the most confident mistakes, and labels that are probably wrong."""

import json
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Predictions
from wordlab.model.text_model import TextModel
from wordlab.runtime import memo
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.confusions import confused_pairs, mistakes_by_class
from wordlab.tasks.supervised.evaluation.excerpts import EXCERPT, Shading, excerpt, shaded
from wordlab.tasks.supervised.evaluation.fold_models import answering_models
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.evaluation.words import linear_model

SURE_ODDS = 9
OUTLYING = 3  # times the RMSE
PAIR_EXCERPT = 300  # characters
ROW_NAMES = ("id", "place_in_file")  # the second, such as "line 17", where the ids of a user's file were made up


def error_analysis(held: HeldOut, model: TextModel | None, answered: Predictions | None = None) -> Outcome:
    """`model` is the saved one, if it is linear. `answered` holds the scored rows, where a rule changes answers."""
    scored = answered or held.scored
    mistakes, suspects = errors(scored), _suspects(held)
    surest = mistakes.drop_duplicates("row").head(held.study.params.evaluate.examples)
    details = {
        "predictions": predictions_table(held),
        "mistakes": _with_shading(held, model, surest),
        "suspects": _quoted(held, suspects, ["split"]),
    }
    if not scored.target.numeric:
        pairs = confused_pairs(mistakes, scored, quoted=surest["row"])
        columns = ["pair", "total", "count", "out_of", "label", "sign"]
        details["confused"] = _quoted(held, pairs, columns, length=PAIR_EXCERPT)
        details["class_mistakes"] = mistakes_by_class(mistakes, scored)
    figures = {
        "mistakes": None if scored.target.numeric else mistakes["row"].nunique(),
        "suspects": suspects["row"].nunique(),
        "shading": None if model is None else "fold's model" if scored.out_of_fold else "saved model",
    }
    return Outcome({}, {"errors": figures}, details=details)


def errors(predictions: Predictions) -> pd.DataFrame:
    """Every wrong answer of ours, the surest first. `sign` is -1 where it went against `label`."""
    y_true, ours, names = predictions.y_true, predictions.systems["ours"], np.array(predictions.classes, object)
    at, *labels = np.nonzero(y_true != ours.y_pred)
    sign = np.ones(len(at), int)
    if predictions.target.numeric:
        actual, predicted = y_true[at], ours.y_pred[at]
        label, confidence = None, np.abs(actual - predicted)
    elif predictions.target.is_multilabel:
        label, missed, probability = names[labels[0]], y_true[at, labels[0]] == 1, ours.scores[at, labels[0]]
        actual, predicted = np.where(missed, label, "not " + label), np.where(missed, "not " + label, label)
        sign, confidence = np.where(missed, -1, 1), np.where(missed, 1 - probability, probability)
    else:
        actual, predicted = names[y_true[at]], names[ours.y_pred[at]]
        label, confidence = predicted, ours.scores[at, ours.y_pred[at]]
    table = pd.DataFrame({"row": predictions.rows[at], "actual": actual, "predicted": predicted})
    table = table.assign(confidence=confidence, label=label, sign=sign)
    return table.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)


def likely_wrong_labels(predictions: Predictions) -> pd.DataFrame:
    """Errors that a model which never saw the row is sure of; in regression, the outlying ones."""
    mistakes, y_true = errors(predictions), predictions.y_true
    confidence = mistakes["confidence"]
    if predictions.target.numeric:
        return mistakes[confidence >= OUTLYING * np.sqrt((confidence**2).sum() / len(y_true))]
    shares = predictions.target.indicator(y_true, len(predictions.classes)).mean(axis=0)
    share = shares[pd.Index(predictions.classes).get_indexer(mistakes["label"])]
    # A common answer starts with long odds, so it must lengthen them; else every rare label is suspect.
    prior = np.maximum(np.where(mistakes["sign"] > 0, share, 1 - share), 0.5)
    return mistakes[confidence >= SURE_ODDS * prior / (SURE_ODDS * prior + 1 - prior)]


def predictions_table(held: HeldOut) -> pd.DataFrame:
    predictions, ours = held.headline, held.headline.systems["ours"]
    table = {
        "id": held.cells("id", predictions.rows),
        "actual": _spelled(predictions, predictions.y_true),
        "predicted": _spelled(predictions, ours.y_pred),
    }
    return pd.DataFrame(table | {f"p_{name}": ours.scores[:, at] for at, name in enumerate(predictions.classes)})


def _spelled(predictions: Predictions, answers: np.ndarray) -> np.ndarray:
    names = np.array(predictions.classes, object)
    if not predictions.target.is_multilabel:
        return answers if predictions.target.numeric else names[answers]
    # Each distinct set of labels is joined once. Its bits, as one value, find the distinct sets quickly.
    packed = np.ascontiguousarray(np.packbits(answers == 1, axis=1))
    _, first, which = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], return_index=True, return_inverse=True)
    return np.array([";".join(names[labels == 1]) for labels in answers[first]], object)[which]


def _suspects(held: HeldOut) -> pd.DataFrame:
    """Among the training rows and the test rows alike, the surest first."""
    parts = [likely_wrong_labels(part).assign(split="train" if part.out_of_fold else "test") for part in held.labelled]
    return pd.concat(parts).sort_values("confidence", ascending=False, kind="stable")


def _quoted(held: HeldOut, mistakes: pd.DataFrame, columns: list[str], length: int = EXCERPT) -> pd.DataFrame:
    """With each row's id and text, and a number in the target's own units."""
    rows, answers = mistakes["row"].to_numpy(), mistakes[["actual", "predicted"]]
    if held.study.params.model.log_target:
        answers = np.expm1(answers)
    texts = pd.array([excerpt(text, length=length) for text in held.study.corpus.texts(rows)], "str")
    names = {name: held.cells(name, rows) for name in ROW_NAMES if name in held.study.corpus.rows.column_names}
    table = mistakes.assign(**names, **answers, text=texts)
    confidence = [] if held.headline.target.numeric else ["confidence"]
    return table[[*names, *columns, "actual", "predicted", *confidence, "text"]].reset_index(drop=True)


def _with_shading(held: HeldOut, model: TextModel | None, mistakes: pd.DataFrame) -> pd.DataFrame:
    table = _quoted(held, mistakes, []).assign(confidence=mistakes["confidence"].to_numpy(), shading="[]")
    if model is None or mistakes.empty:
        return table
    # Fitting the folds' models again is the cost here. Their scores stand for them in the key.
    models = held.study.params.views, held.searched.chosen, held.scored.systems["ours"].scores
    key = memo.key(memo.code(__name__), held.study.corpus.digest, *models, mistakes.to_json())
    found = memo.cached(key, lambda: json.dumps(list(_shaded_mistakes(held, model, mistakes))).encode())
    for place, text, shading in json.loads(found):
        table.loc[place, ["text", "shading"]] = text, json.dumps(shading)
    return table


def _shaded_mistakes(held: HeldOut, saved: TextModel, mistakes: pd.DataFrame) -> Iterator[tuple[int, str, Shading]]:
    """Each mistake's place in the table, its excerpt, and its shading by the model that made it."""
    rows = mistakes["row"].to_numpy()
    texts, labels, signs = list(held.study.corpus.texts(rows)), mistakes["label"].tolist(), mistakes["sign"].tolist()
    for places, model in answering_models(held, saved, rows):
        if linear_model(model) is None or "text" not in model.columns:
            continue
        model = replace(model, cleaning={})  # the corpus is cleaned already, and a second cleaning could strip more
        columns = {name: held.cells(name, rows) for name in model.columns if name != "text"}
        for place in places.tolist():
            cells = {"text": texts[place]} | {name: column[place] for name, column in columns.items()}
            yield place, *shaded(model, cells, labels[place], signs[place])
