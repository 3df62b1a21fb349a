"""A model's answers for a stream of rows, as CSV or JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from wordlab.corpora.own.columns import Row, Source, as_text
from wordlab.corpora.own.rows import as_category, join_texts
from wordlab.runtime.spreadsheet import safe_cell
from wordlab.tasks.supervised.model.text_model import TextModel

DIGITS = 6
BATCH_CHARACTERS = 4_000_000
BATCH_ROWS = 20_000
BATCH_PROBABILITIES = 500_000
_NEEDS_QUOTES = re.compile('[",\r\n]')


def shown_number(value: float) -> float:
    """Seven digits, but never coarser than hundredths: a price in millions keeps its units."""
    return round(float(value), 2) if abs(value) >= 1e5 else float(f"{value:.7g}")


def _categories(model: TextModel) -> list[str]:
    return [column for column in model.columns if column != "text"]


def wanted_columns(model: TextModel, text: Sequence[str] | None) -> list[list[str]]:
    """The lists of columns that would do, the preferred one first."""
    texts = [text] if text else [model.text_columns or ["text"], ["text"]]
    return [[*columns, *_categories(model)] for columns in texts]


def _batches(source: Source, most_rows: int) -> Iterator[list[Row]]:
    batch, size = [], 0
    for row in source.rows:
        batch.append(row)
        size += sum(map(len, row[1]))
        if size >= BATCH_CHARACTERS or len(batch) >= most_rows:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _answers(model: TextModel, source: Source) -> Iterator[Iterator[tuple[str, Any, list[float]]]]:
    """For each batch: the id, label and probabilities of each row."""
    categories = _categories(model)
    texts, done = len(source.columns) - len(categories), 0
    for batch in _batches(source, min(BATCH_ROWS, BATCH_PROBABILITIES // (len(model.classes) + 1))):
        columns = {"text": [join_texts(cells[:texts]) for _, cells in batch]}
        for position, name in enumerate(categories, texts):
            columns[name] = [as_category(cells[position]) for _, cells in batch]
        labels, probabilities = model.answer(columns)
        ids = [as_text(cells[-1]) or str(number) for number, (_, cells) in enumerate(batch, done + 1)]
        if model.kind == "regression":
            labels = list(map(shown_number, labels))
        shares = np.empty((len(batch), 0)) if probabilities is None else np.asarray(probabilities, np.float64)
        yield zip(ids, labels, shares.round(DIGITS).tolist(), strict=True)
        done += len(batch)


def _probability_names(model: TextModel) -> list[str]:
    return [] if model.kind == "regression" else [f"p_{name}" for name in model.classes]


def _cell(text: str) -> str:
    if text.isalnum():
        return text
    text = safe_cell(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_blocks(model: TextModel, source: Source) -> Iterator[str]:
    names = _probability_names(model)
    line = "%s,%s" + f",%.{DIGITS}f" * len(names) + "\n"
    several = cache(lambda labels: _cell(";".join(labels)))
    shown = {"regression": str, "multilabel": lambda labels: several(tuple(labels))}.get(model.kind, cache(_cell))
    yield ",".join(map(_cell, ["id", "label", *names])) + "\n"
    for batch in _answers(model, source):
        yield "".join([line % (_cell(id_), shown(label), *shares) for id_, label, shares in batch])


def json_blocks(model: TextModel, source: Source) -> Iterator[str]:
    keys = ["id", "label", *_probability_names(model)]
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for batch in _answers(model, source):
        records = (dict(zip(keys, (id_, label, *shares), strict=True)) for id_, label, shares in batch)
        yield "".join([f"{encode(record)}\n" for record in records])
