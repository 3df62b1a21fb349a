"""Row by row: every prediction, the most confident mistakes, and labels that are probably wrong."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Predictions
from wordlab.runtime.rounding import places_for
from wordlab.runtime.spreadsheet import safe_cell
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.model.text_model import TextModel

SURE_ODDS = 9
OUTLYING = 3  # times the RMSE
SUSPECTS_LISTED = 100
EXCERPT = 1200
EXCERPTS_TRIED = 20


def error_analysis(held: HeldOut, model: TextModel | None) -> Outcome:
    mistakes, suspects = errors(held.headline), likely_wrong_labels(held.training)
    shown = mistakes.drop_duplicates("row").head(held.study.params.evaluate.examples)
    listed = suspects.head(SUSPECTS_LISTED)

    texts = held.study.corpus.texts([*shown["row"], *listed["row"]])
    # The corpus is cleaned already, and a second cleaning could strip more.
    model = model and replace(model, cleaning={})
    shaded = [_shade(held, model, text, error) for text, (_, error) in zip(texts, shown.iterrows(), strict=False)]
    details = {
        "predictions": predictions_table(held),
        "mistakes": _by_id(held, shown).assign(
            text=[text for text, _ in shaded], shading=[json.dumps(shading) for _, shading in shaded]
        ),
        "suspects": _by_id(held, listed).assign(text=[_cut(text, 0) for text in texts[len(shown) :]]),
    }
    figures = {
        "mistakes": None if held.headline.kind == "regression" else mistakes["row"].nunique(),
        "suspects": suspects["row"].nunique(),
        "shading": model and ("held-out model" if held.headline.split == "given" else "final model"),
    }
    return Outcome({}, {"errors": figures}, details=details)


def errors(predictions: Predictions) -> pd.DataFrame:
    """Every wrong answer of ours, the surest first. `sign` is -1 where it went against `label`."""
    y_true, ours, names = predictions.y_true, predictions.systems["ours"], np.array(predictions.classes, object)
    at, *labels = np.nonzero(y_true != ours.y_pred)
    sign = np.ones(len(at), int)
    if predictions.kind == "regression":
        actual, predicted = y_true[at], ours.y_pred[at]
        label, confidence = None, np.abs(actual - predicted)
    elif predictions.kind == "multilabel":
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
    found, y_true = errors(predictions), predictions.y_true
    if predictions.kind == "regression":
        return found[found["confidence"] >= OUTLYING * np.sqrt((found["confidence"] ** 2).sum() / len(y_true))]
    width = len(predictions.classes)
    rows = y_true.sum(axis=0) if predictions.kind == "multilabel" else np.bincount(y_true, minlength=width)
    share = (rows / len(y_true))[pd.Index(predictions.classes).get_indexer(found["label"])]
    # A common answer starts with long odds, so it must lengthen them; else every rare label is suspect.
    start = np.maximum(np.where(found["sign"] > 0, share, 1 - share), 0.5)
    return found[found["confidence"] >= SURE_ODDS * start / (SURE_ODDS * start + 1 - start)]


def predictions_table(held: HeldOut) -> pd.DataFrame:
    predictions, ours = held.headline, held.headline.systems["ours"]
    table = {
        "id": held.cells("id", predictions.rows),
        "actual": _spelled(predictions, predictions.y_true),
        "predicted": _spelled(predictions, ours.y_pred),
    }
    return pd.DataFrame(table | {f"p_{name}": ours.scores[:, at] for at, name in enumerate(predictions.classes)})


def kaggle_file(held: HeldOut) -> bytes:
    """An id and a probability for each class, for the held-out rows and those without a label."""
    headline = held.headline
    labelled = (headline.rows, headline.systems["ours"].scores)
    rows, scores = map(np.concatenate, zip(labelled, held.unlabelled("ours"), strict=True))
    if headline.kind == "regression" and held.study.params.model.log_target:
        scores = np.expm1(scores)
    order = np.argsort(rows)
    ids = pd.Index([safe_cell(name) for name in held.cells("id", rows[order])], name="id")
    table = pd.DataFrame(scores[order], ids, [safe_cell(name) for name in headline.classes] or ["target"])
    return table.to_csv(float_format="%.6g", lineterminator="\n").encode()


def _spelled(predictions: Predictions, answers: np.ndarray) -> np.ndarray:
    names = np.array(predictions.classes, object)
    if predictions.kind != "multilabel":
        return answers if predictions.kind == "regression" else names[answers]
    packed = np.ascontiguousarray(np.packbits(answers == 1, axis=1))
    _, first, which = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], return_index=True, return_inverse=True)
    return np.array([";".join(names[marks == 1]) for marks in answers[first]], object)[which]


def _by_id(held: HeldOut, table: pd.DataFrame) -> pd.DataFrame:
    table = table.assign(id=held.cells("id", table["row"].to_numpy()))
    return table[["id", "actual", "predicted", "confidence"]].reset_index(drop=True)


def _shade(held: HeldOut, model: TextModel | None, text: str, error: pd.Series) -> tuple[str, list[list[float]]]:
    """The text, and each word's push towards the wrong answer. Of a long text, the stretch that pushes most."""
    if model is None or "text" not in model.columns:
        return _cut(text, 0), []
    others = {name: held.cells(name, np.array([error["row"]]))[0] for name in model.columns if name != "text"}
    if len(text) > EXCERPT:
        tried = min(-(-len(text) // EXCERPT), EXCERPTS_TRIED)
        cuts = [_cut(text, int(start)) for start in np.linspace(0, len(text) - EXCERPT, tried)]
        best = 0
        if model.kind != "regression":
            answers = model.predict_proba({"text": cuts} | {name: [cell] * tried for name, cell in others.items()})
            best = int((error["sign"] * answers[:, model.classes.index(error["label"])]).argmax())
        text = cuts[best]
    words = model.explain({"text": text} | others, error["label"]).words
    places = places_for(max((abs(word[3]) for word in words), default=0), 4)
    return text, [[start, end, round(error["sign"] * push, places)] for _, start, end, push in words if end and push]


def _cut(text: str, start: int) -> str:
    end = start + EXCERPT
    return "…" * (start > 0) + text[start:end] + "…" * (end < len(text))
