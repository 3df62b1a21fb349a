"""Parquet files and Arrow tables. pyarrow reads them a batch at a time."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from wordlab.corpora.cells import fold
from wordlab.corpora.own.base import BATCH_CHARACTERS, BATCH_ROWS, Chunk, Source, Table
from wordlab.corpora.own.forms.nested import Keys, laid_out, value_at
from wordlab.runtime.errors import WordlabError


@contextmanager
def open_parquet(path: Path, source: Source) -> Iterator[Table]:
    try:
        with pq.ParquetFile(path, buffer_size=2 * BATCH_CHARACTERS, pre_buffer=False) as file:
            schema = file.schema_arrow

            def batches() -> Iterator[pa.RecordBatch]:
                # Pictures and vectors can be most of a file, so such columns are read only when they are asked for.
                asked = [fold(name) for name in filter(None, [*table.columns, table.id_column])]
                nested = {keys[0] for keys in _paths(schema) if fold(".".join(keys)) in asked}
                light = {field.name for field in schema if not (field.type.num_fields or _is_binary(field.type))}
                names = [name for name in schema.names if source.options.whole_rows or name in nested | light]
                for group in range(file.num_row_groups):
                    about = file.metadata.row_group(group)
                    rows = 1 + BATCH_CHARACTERS * about.num_rows // max(about.total_byte_size, 1)
                    yield from file.iter_batches(min(rows, BATCH_ROWS), [group], names)

            table = read_arrow(schema, batches(), source)
            yield table
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        if getattr(error, "errno", None):  # from the system, not from the file's content
            raise
        raise WordlabError(
            f"{source.name} is not a readable Parquet file ({str(error).strip()}). Save it again."
        ) from None


def read_arrow(schema: pa.Schema, batches: Iterable[pa.RecordBatch], source: Source) -> Table:
    paths, header, added = laid_out(_paths(schema), schema.names if source.options.whole_rows else None)

    def column(batch: pa.RecordBatch, position: int) -> Sequence[Any]:
        outermost, *inner = paths[position]
        if outermost not in batch.schema.names:
            return [None] * len(batch)
        if pa.types.is_float32(batch[outermost].type):  # by way of its digits, or 19.99 would be 19.9899997
            return batch[outermost].cast(pa.string()).cast(pa.float64()).to_pylist()
        values = batch[outermost].to_pylist()
        if _is_binary(batch[outermost].type):  # some writers do not mark their strings as such
            return [_as_string(value) for value in values]
        return [value_at(value, tuple(inner)) for value in values] if inner else values

    def chunks() -> Iterator[Chunk]:
        first = 1
        for batch in filter(len, batches):
            yield Chunk(range(first, first + len(batch)), partial(column, batch))
            first += len(batch)

    names = _class_names(schema)
    by_position = {position: names[keys[0]] for position, keys in enumerate(paths) if keys[0] in names}
    return Table(source, "row", header, chunks(), added, by_position)


def _paths(fields: Iterable[pa.Field], above: Keys = ()) -> list[Keys]:
    """The keys that lead to each plain value, through structs and lists of structs."""
    paths: list[Keys] = []
    for field in fields:
        kind, keys = field.type, (*above, field.name)
        while pa.types.is_list(kind) or pa.types.is_large_list(kind):
            kind = kind.value_type
        paths += _paths(kind, keys) if pa.types.is_struct(kind) else [keys]
    return paths


def _is_binary(kind: pa.DataType) -> bool:
    return bool(pa.types.is_binary(kind) or pa.types.is_large_binary(kind))


def _as_string(value: bytes | None) -> str | None:
    return None if value is None else value.decode(errors="backslashreplace")


def _class_names(schema: pa.Schema) -> Mapping[str, list[str]]:
    """By column, the names that Hugging Face's library stores for a ClassLabel or a list of them."""
    try:
        features = json.loads((schema.metadata or {})[b"huggingface"])["info"]["features"]
        items = {
            name: each[0] if isinstance(each, list) else each.get("feature", each) for name, each in features.items()
        }
        return {name: each["names"] for name, each in items.items() if each.get("_type") == "ClassLabel"}
    except (LookupError, ValueError, TypeError, AttributeError):  # none, or not in the form that the library writes
        return {}
