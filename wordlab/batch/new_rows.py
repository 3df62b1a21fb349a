"""How the rows of a new file reach a saved model."""

from collections.abc import Sequence

from wordlab.corpora.cells import fold
from wordlab.corpora.own.base import Batch, ReadLog, Table
from wordlab.model.new_texts import Columns
from wordlab.model.prediction import Predictor
from wordlab.runtime.errors import WordlabError

_NO_TEXT = ("", "label", "split")  # columns that cannot be a part of the text under another name


def categories(model: Predictor) -> list[str]:
    return [column for column in model.columns if column != "text"]


def wanted_columns(model: Predictor, text: Sequence[str] | None) -> list[list[str]]:
    """The lists of columns that would do, the preferred one first."""
    texts = [text] if text else [model.text_columns or ["text"], ["text"]]
    return [[*columns, *categories(model)] for columns in texts]


def check_text_is_whole(model: Predictor, table: Table) -> None:
    """A column called text may stand in for the training file's, but not where it seems to be just one of them."""
    trained_on = model.text_columns
    absent = [column for column in trained_on if not table.has(column)]
    others = {fold(name) for name in table.header} - set(map(fold, [*table.columns, table.id_column or "", *_NO_TEXT]))
    if 0 < len(absent) < len(trained_on) and others:
        raise WordlabError(
            f"{table.name} has no column '{absent[0]}', and the model was trained on {' and '.join(trained_on)}. "
            "Name the columns to use with --text, once for each."
        )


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
