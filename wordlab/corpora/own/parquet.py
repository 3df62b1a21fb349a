"""Parquet files, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wordlab.corpora.own.columns import Request, Source
from wordlab.corpora.own.nested import Keys, RecordColumns
from wordlab.runtime.errors import WordlabError

BATCH_BYTES = 8_000_000
BATCH_ROWS = 10_000


def _leaves(kind: pa.DataType, keys: Keys) -> Iterator[Keys]:
    while pa.types.is_list(kind) or pa.types.is_large_list(kind):
        kind = kind.value_type
    if pa.types.is_struct(kind):
        for inner in kind:
            yield from _leaves(inner.type, (*keys, inner.name))
    else:
        yield keys


def _records(file: pq.ParquetFile, names: list[str], texts: set[str]) -> Iterator[dict[str, Any]]:
    size = sum(file.metadata.row_group(group).total_byte_size for group in range(file.num_row_groups))
    batch_rows = min(BATCH_ROWS, 1 + BATCH_BYTES * file.metadata.num_rows // max(size, 1))
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(batch_rows, [group], names):
            columns = [_decoded(batch[name]) if name in texts else batch[name] for name in names]
            for values in zip(*(column.to_pylist() for column in columns), strict=True):
                yield dict(zip(names, values, strict=True))


def _decoded(column: pa.Array) -> pa.Array:
    binary = pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type)
    return column.cast(pa.large_string()) if binary else column


@contextmanager
def open_parquet(path: Path, request: Request, source: Source) -> Iterator[None]:
    try:
        with pq.ParquetFile(path, buffer_size=BATCH_BYTES, pre_buffer=False) as file:
            paths = [keys for column in file.schema_arrow for keys in _leaves(column.type, (column.name,))]
            columns = RecordColumns({".".join(keys): keys for keys in paths})
            if (header := columns.match(request, source.name)) is None:
                raise columns.refusal(request, source.name)
            outermost = [keys[0] for keys in columns.keys.values()]
            wanted = {outermost[position] for position in header.positions if position is not None}
            names = [name for name in dict.fromkeys(outermost) if request.all_columns or name in wanted]
            source.unit = "row"
            columns.read(enumerate(_records(file, names, wanted), 1), request, source)
            yield
    except pa.ArrowInvalid as error:
        raise WordlabError(f"{source.name} is not a readable Parquet file ({error}). Save it again.") from None
