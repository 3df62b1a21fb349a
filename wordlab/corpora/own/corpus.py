"""Builds the corpus table from the user's files, and says what was found in them."""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordlab.corpora.own.answer_key import answer_settings
from wordlab.corpora.own.checks import check_reading, check_roles, unsplit_lists
from wordlab.corpora.own.columns import count_notes
from wordlab.corpora.own.labels import Labeller
from wordlab.corpora.own.numbers import NumberReader
from wordlab.corpora.own.rows import PLACE, Reading, category_column, cleaning
from wordlab.corpora.table import CorpusInfo, write_corpus
from wordlab.params.cleaning import Cleaning
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError

CLASSES_SHOWN = 10
FEW_ROWS = 5


def build(spec: OwnCorpus, root: Path, folder: Path) -> Reading:
    extra = [pa.field(name, pa.string()) for name in dict.fromkeys([*map(category_column, spec.categories), PLACE])]

    def write(reading: Reading) -> None:
        about = CorpusInfo(source="your own data", private=True, cleaning=cleaning(spec))

        def rows() -> Iterator[dict[str, Any]]:
            yield from reading.rows()
            about.multilabel = reading.labeller.multilabel
            about.notes, about.facts = notes(reading), _facts(reading)

        write_corpus(folder, rows(), about, extra)

    return _read(spec, root, write)


def survey(spec: OwnCorpus, root: Path) -> Reading:
    """Check the files as `build` would, and write nothing. The reading's `spec` gains the cleaning that they need."""
    reading = _read(spec, root, lambda reading: deque(reading.rows(), maxlen=0))
    if separator := unsplit_lists(reading):
        raise WordlabError(
            f"Some labels in {Path(spec.path).name} seem to be several, joined by '{separator}'. If they are, use "
            f'--label-separator "{separator}". If each is one class, use --label-separator "".'
        )
    if reading.has_entities and "html_entities" not in spec.clean.model_fields_set:
        clean = Cleaning(**spec.clean.model_dump(exclude_unset=True), html_entities=True)
        reading = survey(spec.model_copy(update={"clean": clean}), root)
        reading.details.append("The texts hold HTML entities such as &amp;, so the entry decodes them.")
    return reading


def _read(spec: OwnCorpus, root: Path, consume: Callable[[Reading], object]) -> Reading:
    """Some habits of a file show only at its end. In the rare case that they change a row, it is read again."""
    check_roles(spec)
    labeller, numbers = Labeller(spec.label, spec.label_separator), NumberReader(spec.decimal)
    reading = Reading(spec, root, labeller, numbers, keep_blank=labeller.multilabel)
    consume(reading)
    while wiser := _knowing_habits(reading):
        consume(reading := wiser)
    check_reading(reading, notes(reading))
    return reading


def _knowing_habits(reading: Reading) -> Reading | None:
    labeller, mark = reading.labeller, reading.numbers.settled_mark()
    settled = labeller.settled()
    keep_blank = labeller.multilabel and not labeller.writes_no
    misread_numbers = reading.numbers.undecided and mark == ","
    misread_blanks = reading.counts["without_label"] and keep_blank != reading.keep_blank
    if not (settled or misread_numbers or misread_blanks):
        return None
    return Reading(reading.spec, reading.root, settled or labeller.afresh(), NumberReader(mark), keep_blank)


def notes(reading: Reading) -> list[str]:
    """Sentences for the study's metrics, which git tracks: counts only."""
    answer = "target" if reading.spec.target else "label"
    fate = "kept as examples to which no label applies" if reading.keep_blank else "left out"
    largest = max(reading.groups.values(), default=0)
    counts = {
        "Rows with no text, left out": reading.counts["without_text"],
        f"Rows with no {answer}, {fate}": reading.counts["without_label"],
        "Rows whose label is a spreadsheet's error, left out": reading.counts["failed_label"],
        "Rows with no group, each taken as a group of its own": reading.counts["without_group"],
        "Rows in one group that holds most training rows, so cross-validation will understate the model": (
            largest if 2 * largest > reading.counts["training"] else 0
        ),
        "Classes whose training rows are all in one group, which cross-validation always gets wrong": sum(
            len(groups) == 1 for groups in reading.groups_of.values()
        ),
        "Classes merged from labels that are spellings of one another": len(reading.labeller.merged()),
        f"Classes with fewer than {FEW_ROWS} training rows, too few to learn or score well": sum(
            size < FEW_ROWS for size in reading.classes.values()
        ),
        "Classes found only in the test rows, which no model can predict": len(
            set(reading.labeller.names.values()) - set(reading.classes)
        ),
    }
    by_position = ["The labels are lists of 0 and 1, so they are named by position."] * reading.labeller.vectors
    return [*reading.notes, *by_position, *count_notes(counts)]


def _facts(reading: Reading) -> dict[str, Any]:
    return {
        "text_columns": list(reading.spec.text),
        "id_column": reading.spec.id,
        "reading": {
            "encoding": ", ".join(sorted(reading.encodings)) or None,
            "rows": reading.splits.total(),
            "without_text": reading.counts["without_text"],
            "without_label": reading.counts["without_label"] + reading.counts["failed_label"],
            "merged_labels": len(reading.labeller.merged()),
            **answer_settings(reading),
        },
    }


def summary(reading: Reading) -> list[str]:
    """Lines for the terminal. Unlike the notes, they may quote labels."""
    splits, classes = reading.splits, reading.classes
    sides = f" ({splits['train']:,} train, {splits['test']:,} test)" if splits["test"] else ""
    encoding = f", encoding {', '.join(sorted(reading.encodings))}" if reading.encodings else ""
    lines = [f"Read {splits.total():,} rows{sides}{encoding}."]
    if not reading.spec.encoding and any(not name.startswith("utf") for name in reading.encodings):
        lines.append("The encoding was detected. If letters come out wrong, name the right one with --encoding.")
    if classes:
        shown = [f"{label!r} {count:,}" for label, count in classes.most_common(CLASSES_SHOWN)]
        kind = "labels" if reading.labeller.multilabel else "classes"
        lines.append(f"{len(classes):,} {kind}: {', '.join(shown)}{', ...' * (len(classes) > CLASSES_SHOWN)}")
    merged = [f"  {' = '.join(map(repr, names))}" for names in reading.labeller.merged()[:CLASSES_SHOWN]]
    return [*lines, *notes(reading), *merged, *reading.details]
