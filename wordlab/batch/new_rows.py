"""How the rows of a new file reach a saved model."""

from collections.abc import Iterable, Iterator, Sequence

from wordlab.corpora.cells import as_text, join_texts
from wordlab.corpora.own.columns import FullRow, Source
from wordlab.model.answering import Predictor
from wordlab.model.new_texts import Columns

BATCH_CHARACTERS = 4_000_000
BATCH_ROWS = 20_000
BATCH_CELLS = 500_000


def categories(model: Predictor) -> list[str]:
    return [column for column in model.columns if column != "text"]


def wanted_columns(model: Predictor, text: Sequence[str] | None) -> list[list[str]]:
    """The lists of columns that would do, the preferred one first."""
    texts = [text] if text else [model.text_columns or ["text"], ["text"]]
    return [[*columns, *categories(model)] for columns in texts]


def batches(rows: Iterable[FullRow], width: int) -> Iterator[list[FullRow]]:
    """`width` is the number of cells that each row will come to have."""
    most_rows = min(BATCH_ROWS, BATCH_CELLS // width)
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += sum(map(len, row[1]))
        if size >= BATCH_CHARACTERS or len(batch) >= most_rows:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def model_columns(model: Predictor, batch: Sequence[FullRow], wanted: int) -> Columns:
    """From rows whose first cells are one of `wanted_columns`, of which there are `wanted`."""
    texts = wanted - len(categories(model))
    columns = {"text": [join_texts(row[1][:texts]) for row in batch]}
    for position, name in enumerate(categories(model), texts):
        columns[name] = [as_text(row[1][position]) for row in batch]
    return columns


def reading_notes(source: Source) -> list[str]:
    """What the reader decided. Complete once every row has been read."""
    encodings = [f"Read with encoding {', '.join(sorted(source.encodings))}."] if source.encodings - {"utf-8"} else []
    return [*source.all_notes(), *source.details, *encodings]
