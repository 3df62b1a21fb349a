"""How the rows of a new file reach a saved model."""

from collections.abc import Sequence

from wordlab.corpora.own.base import Batch, ReadLog
from wordlab.model.new_texts import Columns
from wordlab.model.prediction import Predictor


def categories(model: Predictor) -> list[str]:
    return [column for column in model.columns if column != "text"]


def wanted_columns(model: Predictor, text: Sequence[str] | None) -> list[list[str]]:
    """The lists of columns that would do, the preferred one first."""
    texts = [text] if text else [model.text_columns or ["text"], ["text"]]
    return [[*columns, *categories(model)] for columns in texts]


def usual_encodings(model: Predictor) -> list[str]:
    """Those of the training files. A few new rows say too little to tell one old code page from another."""
    encodings = getattr(model, "labelling", {}).get("encoding")
    return encodings.split(", ") if encodings else []


def model_columns(model: Predictor, batch: Batch, inputs: Sequence[str]) -> Columns:
    """`inputs` is the one of `wanted_columns` that the file has."""
    text_columns = inputs[: len(inputs) - len(categories(model))]
    return {"text": batch.joined_texts(text_columns)} | {name: batch.texts(name) for name in categories(model)}


def reading_notes(log: ReadLog) -> list[str]:
    """What the reader decided. It is complete once every row has been read."""
    encodings = [f"Read with encoding {', '.join(sorted(log.encodings))}."] if log.encodings - {"utf-8"} else []
    return [*log.all_notes(), *dict.fromkeys(log.details), *encodings]
