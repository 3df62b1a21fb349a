"""The one pass over the user's tables. It cleans the texts, and keeps every other cell until the last row is in."""

import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from hashlib import blake2b
from itertools import compress
from typing import Any

from wordlab.corpora.cells import as_category, as_cell, as_text, fold
from wordlab.corpora.clean import cleaner, decode_entities, tidy
from wordlab.corpora.dates import holds_dates
from wordlab.corpora.limits import DOCUMENT_BYTES, MAX_CLASSES
from wordlab.corpora.own.base import BadCell, Batch, Place, Table
from wordlab.corpora.own.decoding import too_long
from wordlab.corpora.own.labels import Labels, resolve_labels
from wordlab.corpora.own.numbers import resolve_numbers
from wordlab.corpora.own.sample import RowSample
from wordlab.corpora.own.scan import CorpusScan, SampledRow
from wordlab.corpora.own.table_columns import PLACE, TEXT_KEY, own_column
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError, choices

# The search cross-validates, so a validation part is more training data.
SIDES = dict.fromkeys(["train", "training", "dev", "val", "valid", "validation"], "train") | {
    "test": "test",
    "testing": "test",
}
PASSAGE_CHARACTERS = 500
CELL_CHARACTERS = 200
FEWEST_TEXTS = 3  # different ones; three folds, or two groups to tell apart, need no fewer
ROUNDED_IDS = "A spreadsheet seems to have rounded the long ids. To keep every digit, store them as text."
# What a spreadsheet leaves of a number of over 15 digits: 1.29403E+18 in an export, or zeros at its end.
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+[1-9]\d|\d{15}0+")

Columns = dict[str, Sequence[str | None]]


def cleaning(spec: OwnCorpus) -> dict[str, Any]:
    """Tidying is a step of the cleaning so that a model repeats it, also when it is called from Python."""
    return {"tidy": True} | spec.clean.model_dump(mode="json", exclude_defaults=True)


def text_key(text: str) -> str:
    """Names a text as the file has it, so that the name survives sorting, new rows and a change of cleaning."""
    return blake2b(tidy(text).encode(errors="replace"), digest_size=8).hexdigest()


@dataclass
class _Cells:
    """One column of every row. Equal cells share one object, so that a row costs eight bytes."""

    rows: list[Any] = field(default_factory=list)
    distinct: dict[Any, Any] = field(default_factory=dict)

    def extend(self, cells: Sequence[Any]) -> None:
        self.rows += map(self.distinct.setdefault, cells, cells)


class Scanner:
    """Give it each table with `read`, and then call `finish`.

    `store` receives the columns of the corpus table that are final at once, such as the text, a batch at a time.
    """

    def __init__(
        self, scan: CorpusScan, store: Callable[[Columns], None] | None = None, label_lists: bool = False
    ) -> None:
        self._label_lists = label_lists
        self._scan, self._spec, self._store = scan, scan.spec, store
        self._clean = cleaner(cleaning(scan.spec))
        self._labels = {column: _Cells() for column in scan.spec.label}
        self._targets, self._groups, self._splits = _Cells(), _Cells(), _Cells()
        self._places: list[tuple[Callable[[Place], str], Sequence[Place]]] = []
        self._passages: RowSample[str] = RowSample()
        self._answered: RowSample[SampledRow] = RowSample()
        self._date_columns: list[str] | None = None
        self._has_tried_labels = False

    def read(self, table: Table, side: str | None = None) -> None:
        """`side` is train or test for a file that holds only that part."""
        first_number = 1
        for batch in table:
            if first_number == 1:
                _note_rounded_ids(batch)
            raw = batch.joined_texts(self._spec.text)
            texts = self._cleaned(raw, batch)
            if self._store:
                columns = self._final_columns(batch, raw, first_number, side) | {"text": texts}
                self._store({name: _with_text(cells, texts) for name, cells in columns.items()})
            self._keep_cells(batch, texts)
            self._draw_samples(batch, texts)
            self._count(texts, side)
            first_number += len(batch)
        self._scan.has_class_names |= any(table.position(column) in table.class_names for column in self._labels)

    def finish(self) -> CorpusScan:
        """Resolves the cells that depend on the whole column."""
        scan, spec = self._scan, self._spec
        with self._naming_the_place():
            if spec.label:
                scan.labels = self._resolved_labels()
            elif spec.classes:
                scan.labels = Labels([None] * len(scan), spec.multi_label)
            if spec.target:
                scan.targets, scan.decimal_mark = resolve_numbers(self._targets.rows, spec.decimal)
            if spec.split:
                scan.sides = self._sides()
        scan.groups = list(map(cache(as_category), self._groups.rows))
        scan.sample, scan.answered_sample = self._passages.items, self._answered.items
        return scan

    def _cleaned(self, texts: list[str], batch: Batch) -> list[str]:
        cleaned: list[str] = []
        if max(map(len, texts)) > DOCUMENT_BYTES:
            raise too_long(batch.table.place(batch.places[texts.index(max(texts, key=len))]))
        try:
            cleaned.extend(map(self._clean, texts))  # after a failure, it holds the texts before the bad one
        except WordlabError as error:  # from a step of the user's own
            raise WordlabError(f"{batch.table.place(batch.places[len(cleaned)])}: {error}") from None
        return cleaned

    def _final_columns(self, batch: Batch, raw: list[str], first_number: int, side: str | None) -> Columns:
        table, ids = batch.table, batch.ids()
        id_prefix, place_prefix = ("test-", "test file, ") if side == "test" else ("", "")
        columns: Columns = {"id": [given or f"{id_prefix}{number}" for number, given in enumerate(ids, first_number)]}
        for name in self._spec.categories:
            columns[own_column(name)] = list(map(cache(as_category), batch.texts(name)))
        places = zip(ids, batch.places, strict=True)
        columns[PLACE] = [None if given else f"{place_prefix}{table.unit} {where}" for given, where in places]
        columns[TEXT_KEY] = list(map(text_key, raw))
        if self._date_columns is None:
            self._date_columns = _date_columns(batch, self._spec)
        for name in self._date_columns:
            columns[own_column(name)] = batch.texts(name) if table.has(name) else [None] * len(batch)
        return columns

    def _keep_cells(self, batch: Batch, texts: list[str]) -> None:
        """Of the rows that have a text, the cells that cannot be resolved until the whole column is in."""
        spec = self._spec
        for name, cells in self._labels.items():
            cells.extend(_with_text(batch.labels(name), texts))
        if spec.target:
            self._targets.extend(_with_text(batch.numbers(spec.target), texts))
        if spec.group:
            self._groups.extend(_with_text(batch.texts(spec.group), texts))
        if spec.split:
            self._splits.extend(_with_text(batch.texts(spec.split), texts))
        places = _with_text(batch.places, texts)
        self._places.append((batch.table.place, array("q", places) if isinstance(batch.places[0], int) else places))
        self._refuse_too_many_labels_early()

    def _draw_samples(self, batch: Batch, texts: list[str]) -> None:
        kept, first_row = _with_text(range(len(batch)), texts), len(self._scan)
        self._passages.offer(kept, lambda index: _passage(texts[index]))
        answers = [self._targets] if self._spec.target else list(self._labels.values())
        if not answers:
            return
        answered: Sequence[int] = range(len(kept))
        if all("" in cells.distinct for cells in answers):
            answered = [row for row in answered if any(cells.rows[first_row + row] != "" for cells in answers)]
        names = [*self._spec.text, batch.table.id_column]
        columns = [batch.values(name) if name else [""] * len(batch) for name in names]

        def sampled(row: int) -> SampledRow:
            *cells, given_id = (as_text(as_cell(column[kept[row]]))[:CELL_CHARACTERS] for column in columns)
            return SampledRow(first_row + row, cells, given_id)

        self._answered.offer(answered, sampled)

    def _count(self, texts: list[str], side: str | None) -> None:
        scan, without_text = self._scan, texts.count("")
        scan.sides += [side] * (len(texts) - without_text)
        scan.without_text += without_text
        scan.characters += sum(map(len, texts))
        scan.has_entities = scan.has_entities or any(decode_entities(text) != text for text in texts if "&" in text)
        for text in dict.fromkeys(filter(None, texts)) if len(scan.different_texts) < FEWEST_TEXTS else ():
            scan.different_texts.add(_words_of(text))
            if len(scan.different_texts) == FEWEST_TEXTS:
                break

    def _refuse_too_many_labels_early(self) -> None:
        """Texts that were given as labels show in the first batch, and the rest of the file need not be read."""
        if not self._has_tried_labels and any(len(cells.distinct) > MAX_CLASSES for cells in self._labels.values()):
            self._has_tried_labels = True
            with self._naming_the_place():
                self._resolved_labels()

    def _resolved_labels(self) -> Labels:
        columns, spec = {name: cells.rows for name, cells in self._labels.items()}, self._spec
        multilabel, is_partly_labelled = self._label_lists or spec.multi_label, self._label_lists or bool(spec.classes)
        return resolve_labels(columns, spec.label_separator, spec.classes, multilabel, is_partly_labelled)

    def _sides(self) -> list[str | None]:
        """A row that has no answer needs no split."""
        cells, answers = self._splits.rows, self._scan.answers
        sides = {cell: SIDES.get(cell.lower()) for cell in self._splits.distinct}
        for row, cell in enumerate(cells) if None in sides.values() else ():
            if sides[cell] is None and not (answers and answers[row] is None):
                raise BadCell(f"the split is {cell[:40]!r}. {choices(cell, SIDES)}", row)
        return list(map(sides.get, cells))

    @contextmanager
    def _naming_the_place(self) -> Iterator[None]:
        try:
            yield
        except BadCell as error:
            row = error.row
            for describe, places in self._places:
                if row < len(places):
                    raise WordlabError(f"{describe(places[row])}: {error}") from None
                row -= len(places)
            raise


def _with_text(cells: Sequence[Any], texts: list[str]) -> Sequence[Any]:
    return cells if all(texts) else list(compress(cells, texts))


def _note_rounded_ids(batch: Batch) -> None:
    opening = [str(each) for each in batch.values(batch.table.id_column)[:200]] if batch.table.id_column else []
    if 2 * sum(bool(_ROUNDED_ID.fullmatch(each)) for each in opening) > len(opening):
        batch.table.log.notes.append(ROUNDED_IDS)


def _date_columns(batch: Batch, spec: OwnCorpus) -> list[str]:
    """The file's other columns that hold dates. The corpus table keeps them for a study's `search.order_by`."""
    if not (spec.has_classes or spec.target):
        return []
    names = list(map(fold, batch.table.header))
    used = set(map(fold, [*spec.text, *spec.label, *spec.categories, spec.target or "", ""]))
    others = [name for name in batch.table.header if fold(name) not in used and names.count(fold(name)) == 1]
    return [name.strip() for name in others if holds_dates(batch.values(name))]


def _passage(text: str) -> str:
    """From the middle of a long text, since many open with the same notice."""
    start = max(0, (len(text) - PASSAGE_CHARACTERS) // 2)
    return text[start : start + PASSAGE_CHARACTERS]


def _words_of(text: str) -> str:
    """Equal for texts that differ only in case, spaces and full stops."""
    return fold(re.sub(r"[.,!?]", " ", _passage(text)))
