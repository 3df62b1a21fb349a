"""The three ways to read a corpus of the user's own: to look it over, to store it, and from a table in memory."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import pyarrow as pa

from wordlab.corpora.clean import decode_entities
from wordlab.corpora.own.base import Chunk, Source, Table
from wordlab.corpora.own.checks import check_before_adding, check_roles, check_scan
from wordlab.corpora.own.columns import MissingColumn
from wordlab.corpora.own.files import locate
from wordlab.corpora.own.opening import open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.corpora.own.remarks import corpus_info
from wordlab.corpora.own.scan import CorpusScan
from wordlab.corpora.own.scanner import Columns, Scanner
from wordlab.corpora.table import SCHEMA, InMemoryCorpus, write_tables
from wordlab.params.cleaning import Cleaning
from wordlab.params.own import FILE_KEYS, OwnCorpus
from wordlab.runtime.errors import WordlabError


def survey(spec: OwnCorpus, root: Path) -> CorpusScan:
    """Checks the files for `wordlab add`, and writes nothing. The scan's `spec` gains the cleaning that they need."""
    scan = scan_files(spec, root)
    check_scan(scan)
    check_before_adding(scan)
    if _needs_entities_decoded(scan):
        scan.spec, scan.sample = _decoding_entities(spec), list(map(decode_entities, scan.sample))
        scan.log.details.append("The texts hold HTML entities such as &amp;, so the entry decodes them.")
    return scan


def build(spec: OwnCorpus, root: Path, folder: Path) -> CorpusScan:
    """Writes the corpus table into `folder`. The texts wait in a temporary file until the labels are resolved."""
    with TemporaryFile(dir=folder) as file:
        waiting = _WaitingTexts(file)
        scan = scan_files(spec, root, waiting.append)
        check_scan(scan)
        write_tables(folder, _with_answers(waiting, scan), corpus_info(scan))
    return scan


def from_table(
    columns: Mapping[str, Sequence[Any]], spec: OwnCorpus, label_lists: bool = False
) -> tuple[InMemoryCorpus, CorpusScan]:
    """The corpus that `survey` and `build` would make of a file with these columns. `spec.path` names it in messages.

    A cell may be a string, a number, None or a list of labels. `label_lists` says that every labelled row holds a
    list, so that an empty list means that no label applies, and None that the row has not been labelled.
    """
    check_roles(spec)
    values, stored = list(columns.values()), []
    chunks = [Chunk(range(1, len(values[0]) + 1), values.__getitem__)] if len(values[0]) else []
    scanner = Scanner(scan := CorpusScan(spec), lambda batch: stored.append(_as_arrow(batch)), label_lists)
    scanner.read(Table(Source(spec.path, _read_options(spec), scan.log), "row", list(columns), chunks))
    if _needs_entities_decoded(scanner.finish()):
        return from_table(columns, _decoding_entities(spec), label_lists)
    check_scan(scan)
    return InMemoryCorpus(pa.concat_tables(_with_answers(stored, scan)), corpus_info(scan)), scan


def scan_files(spec: OwnCorpus, root: Path, store: Callable[[Columns], None] | None = None) -> CorpusScan:
    """Reads each of the corpus's files once."""
    check_roles(spec)
    scanner = Scanner(scan := CorpusScan(spec), store)
    options = _read_options(spec, locate(spec.metadata, root) if spec.metadata else None)
    with open_table(locate(spec.path, root), options, scan.log) as table:
        scanner.read(table, "train" if spec.test else None)
    if spec.test:
        try:
            with open_table(locate(spec.test, root), options, scan.log) as table:
                scanner.read(table, "test")
        except MissingColumn as error:
            if error.column is None:
                raise
            # Naming the test file's column instead would only move the error to the training file.
            raise WordlabError(
                f"{Path(spec.test).name} has no column '{error.column}', which {Path(spec.path).name} has. Both files "
                f"need the same names, so rename that column in one of them. It has: {', '.join(error.present)}."
            ) from None
    return scanner.finish()


def _read_options(spec: OwnCorpus, metadata: Path | None = None) -> ReadOptions:
    columns = [*spec.text, *spec.label, *spec.categories, *filter(None, [spec.target, spec.group, spec.split])]
    return ReadOptions([columns], spec.id, metadata=metadata, **{key: getattr(spec, key) for key in FILE_KEYS})


def _needs_entities_decoded(scan: CorpusScan) -> bool:
    return scan.has_entities and "html_entities" not in scan.spec.clean.model_fields_set


def _decoding_entities(spec: OwnCorpus) -> OwnCorpus:
    return spec.model_copy(update={"clean": Cleaning(**spec.clean.model_dump(exclude_unset=True), html_entities=True)})


def _as_arrow(columns: Columns) -> pa.Table:
    types = {name: SCHEMA.field(name).type if name in SCHEMA.names else pa.string() for name in columns}
    return pa.table(columns, pa.schema(types))


class _WaitingTexts:
    """Batches of columns in a file, so that a corpus need not fit in memory. They can be gone through repeatedly."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._writer = file, None

    def append(self, columns: Columns) -> None:
        table = _as_arrow(columns)
        self._writer = self._writer or pa.ipc.new_stream(self._file, table.schema)
        self._writer.write_table(table)  # type: ignore[attr-defined]

    def __iter__(self) -> Iterator[pa.Table]:
        self._file.seek(0)
        return (pa.Table.from_batches([batch]) for batch in pa.ipc.open_stream(self._file))


def _with_answers(stored: Iterable[pa.Table], scan: CorpusScan) -> Iterator[pa.Table]:
    """The stored batches as pieces of the corpus table, with the columns that had to wait for the last row."""
    groups = [group or None for group in scan.groups]
    resolved: dict[str, Sequence[Any]] = {
        "labels": scan.labels.rows,
        "target": scan.targets,
        "split": scan.splits,
        "group": groups,
    }
    start = 0
    for table in filter(len, stored):
        for name, rows in resolved.items():
            column = pa.array(rows[start : start + len(table)] or [None] * len(table), SCHEMA.field(name).type)
            table = table.append_column(name, column)
        yield table.select(list(dict.fromkeys([*SCHEMA.names, *table.column_names])))
        start += len(table)
