"""One pass over the user's files: rows of the corpus table, and a tally of what was found."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wordlab.corpora.cells import FAILED, Cell, as_category, as_text, join_texts
from wordlab.corpora.clean import cleaner, decode_entities
from wordlab.corpora.limits import DOCUMENT_BYTES
from wordlab.corpora.own.columns import Request
from wordlab.corpora.own.files import locate
from wordlab.corpora.own.labels import Labeller
from wordlab.corpora.own.numbers import NumberReader
from wordlab.corpora.own.sample import RowSample
from wordlab.corpora.own.source import open_source
from wordlab.corpora.own.streams import too_long
from wordlab.corpora.table import SCHEMA
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError, choices

# The column of the corpus table that says where a row without an id stands in the user's file.
PLACE = "place_in_file"
# The settings that say how a file is read. A Request has fields of the same names.
FILE_SETTINGS = ("encoding", "sheet", "lines", "quotes", "no_header", "header_rows", "separator", "records", "totals")
# The search cross-validates, so a validation part is more training data.
SPLITS = dict.fromkeys(["train", "training", "dev", "val", "valid", "validation"], "train") | {
    "test": "test",
    "testing": "test",
}


def cleaning(spec: OwnCorpus) -> dict[str, Any]:
    """Tidying is a step of the cleaning so that a model repeats it, also when it is called from Python."""
    return {"tidy": True} | spec.clean.model_dump(mode="json", exclude_defaults=True)


def category_column(name: str) -> str:
    """Its name in the corpus table. Headers match in any case, so capitals avoid the table's own names."""
    return name.upper() if name in (*SCHEMA.names, PLACE) else name


@dataclass
class Reading:
    spec: OwnCorpus
    root: Path
    labeller: Labeller
    numbers: NumberReader
    # For lists of labels: whether a row with none is an example of "no label applies".
    keep_blank: bool
    counts: Counter[str] = field(default_factory=Counter)
    splits: Counter[str | None] = field(default_factory=Counter)
    classes: Counter[str] = field(default_factory=Counter)  # in the rows to train on
    # Also in the rows to train on: the rows of each group, and up to two groups of each class.
    groups: Counter[str] = field(default_factory=Counter)
    groups_of: dict[str, set[str | int]] = field(default_factory=lambda: defaultdict(set))
    lowest_target: float = float("inf")
    highest_target: float = float("-inf")
    has_entities: bool = False
    drawn: RowSample = field(default_factory=RowSample)
    encodings: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)  # for the terminal alone

    @property
    def sample(self) -> list[str]:
        """Passages of texts drawn evenly from the whole corpus."""
        return [row.passage for row in self.drawn.rows]

    def rows(self) -> Iterator[dict[str, Any]]:
        yield from self._file(self.spec.path, "train" if self.spec.test else None)
        if self.spec.test:
            yield from self._file(self.spec.test, "test")

    def _file(self, path: str, side: str | None) -> Iterator[dict[str, Any]]:
        spec = self.spec
        others = {category_column(name): name for name in spec.categories}
        others |= {role: name for role in ("target", "group", "split") if (name := getattr(spec, role))}
        columns = [*spec.text, *spec.label, *others.values()]
        texts, labels = len(spec.text), len(spec.text) + len(spec.label)
        clean = cleaner(cleaning(spec))
        id_prefix, place_prefix = ("test-", "test file, ") if side == "test" else ("", "")
        with open_source(locate(path, self.root), self._request(columns)) as source:
            for number, (where, cells) in enumerate(source.rows, 1):
                row = {"id": as_text(cells[-1]), "text": join_texts(cells[:texts])}
                if len(row["text"]) > DOCUMENT_BYTES:
                    raise too_long(source.place(where))
                if not row["id"]:
                    row["id"], row[PLACE] = f"{id_prefix}{number}", f"{place_prefix}{source.unit} {where}"
                if others:
                    row.update(zip(others, map(as_category, cells[labels:]), strict=False))
                try:
                    row["text"] = clean(row["text"])
                    if self._complete(row, cells[texts:labels], side):
                        self.drawn.offer(row, cells, texts)
                        yield row
                except WordlabError as error:
                    raise WordlabError(f"{source.place(where)}: {error}") from None
        self.encodings |= source.encodings
        self.notes += source.all_notes()
        self.details += source.details

    def _request(self, columns: list[str]) -> Request:
        spec = self.spec
        metadata = locate(spec.metadata, self.root) if spec.metadata else None
        settings = {key: getattr(spec, key) for key in FILE_SETTINGS}
        return Request([columns], spec.id, metadata=metadata, file_column=spec.file_column, **settings)

    def _complete(self, row: dict[str, Any], label_cells: list[Cell], side: str | None) -> bool:
        """Turn the row's cells into the table's values. False for a row that is left out."""
        spec = self.spec
        if not row["text"]:
            self.counts["without_text"] += 1
            return False
        if spec.target:
            row["target"] = self.numbers.read(row["target"])
            if row["target"] is None:
                self.counts["without_label"] += 1
                return False
            self.lowest_target = min(self.lowest_target, row["target"])
            self.highest_target = max(self.highest_target, row["target"])
        elif label_cells:
            if any(cell is FAILED for cell in label_cells):
                self.counts["failed_label"] += 1
                return False
            row["labels"] = self.labeller.read(label_cells)
            if not row["labels"] and not any(label_cells):
                self.counts["without_label"] += 1
                if not self.keep_blank:
                    return False
        if spec.split:
            side = SPLITS.get(row["split"].lower())
            if side is None:
                raise WordlabError(f"the split is {row['split'][:40]!r}. {choices(row['split'], SPLITS)}")
        if spec.group and not row["group"]:
            self.counts["without_group"] += 1
            row["group"] = None
        row["split"] = side
        self.splits[side] += 1
        self.counts["characters"] += len(row["text"])
        if not self.has_entities and "&" in row["text"]:
            self.has_entities = decode_entities(row["text"]) != row["text"]
        if side != "test":
            self._tally_training(row.get("labels", ()), row.get("group"))
        return True

    def _tally_training(self, labels: Sequence[str], group: str | None) -> None:
        self.counts["training"] += 1
        if group:
            self.groups[group] += 1
        for label in labels:
            self.classes[label] += 1
            if self.spec.group and len(self.groups_of[label]) < 2:
                self.groups_of[label].add(group or self.counts["training"])
