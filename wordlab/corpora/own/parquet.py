"""Parquet files, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from wordlab.corpora.own.columns import Request, Row, Source, as_cell, require_header
from wordlab.runtime.errors import WordlabError

BATCH_BYTES = 8_000_000
BATCH_ROWS = 10_000


def _rows(file: pq.ParquetFile, names: list[str | None]) -> Iterator[Row]:
    wanted = list(dict.fromkeys(filter(None, names)))
    size = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
    batch_rows = min(BATCH_ROWS, 1 + BATCH_BYTES * file.metadata.num_rows // max(size, 1))
    number = 0
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(batch_rows, [group], wanted):
            columns = [_values(batch[name]) if name else [""] * len(batch) for name in names]
            for cells in zip(*columns, strict=True):
                number += 1
                yield number, list(cells)


def _values(column: pa.Array) -> list[str | list[str]]:
    if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        column = column.cast(pa.large_string())
    return [as_cell(value) for value in column.to_pylist()]


@contextmanager
def open_parquet(path: Path, request: Request, source: Source) -> Iterator[None]:
    try:
        with pq.ParquetFile(path, buffer_size=BATCH_BYTES, pre_buffer=False) as file:
            names = file.schema_arrow.names
            header = require_header(names, request, source.name)
            source.unit, source.columns = "row", header.columns
            source.rows = _rows(file, [None if at is None else names[at] for at in header.positions])
            yield
    except pa.ArrowInvalid as error:
        raise WordlabError(f"{source.name} is not a readable Parquet file ({error}). Save it again.") from None
