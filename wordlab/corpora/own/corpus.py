"""Builds the corpus table from the user's files, and says what was found in them."""

from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordlab.corpora.own.labels import Labeller
from wordlab.corpora.own.numbers import NumberReader
from wordlab.corpora.own.rows import Reading, category_column, cleaning
from wordlab.corpora.table import CorpusInfo, write_corpus
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError

CLASSES_SHOWN = 10
FEW_ROWS = 5


def build(spec: OwnCorpus, root: Path, folder: Path) -> Reading:
    extra = [pa.field(name, pa.string()) for name in dict.fromkeys(map(category_column, spec.categories))]

    def write(reading: Reading) -> None:
        about = CorpusInfo(source="your own data", private=True, cleaning=cleaning(spec))

        def rows() -> Iterator[dict[str, Any]]:
            yield from reading.rows()
            about.multilabel = reading.labeller.multilabel
            about.notes, about.facts = notes(reading), _facts(reading)

        write_corpus(folder, rows(), about, extra)

    return _read(spec, root, write)


def survey(spec: OwnCorpus, root: Path) -> Reading:
    """Check the files as `build` would, and write nothing."""
    return _read(spec, root, lambda reading: deque(reading.rows(), maxlen=0))


def _read(spec: OwnCorpus, root: Path, consume: Callable[[Reading], object]) -> Reading:
    labeller, numbers = Labeller(spec.label, spec.label_separator), NumberReader(spec.decimal)
    reading = Reading(spec, root, labeller, numbers, keep_blank=labeller.multilabel)
    consume(reading)
    # Some habits of a file show only at its end. In the rare case that they change a row, read it again.
    names, mark = labeller.commonest_names(), numbers.settled_mark()
    keep_blank = labeller.multilabel and not labeller.writes_no
    if (
        names != labeller.names
        or (numbers.undecided and mark == ",")
        or (reading.counts["without_label"] and keep_blank != reading.keep_blank)
    ):
        labeller = Labeller(spec.label, spec.label_separator, names)
        reading = Reading(spec, root, labeller, NumberReader(mark), keep_blank)
        consume(reading)
    _check(reading)
    return reading


def _check(reading: Reading) -> None:
    spec, splits, classes = reading.spec, reading.splits, reading.classes
    name = Path(spec.path).name
    if not splits:
        raise WordlabError(" ".join([f"{name} has no usable row.", *notes(reading), "Check the column names."]))
    for side in ("train", "test") if spec.split or spec.test else ():
        if not splits[side]:
            raise WordlabError(f"There is no usable {side} row. Add some, or leave out split and test.")
    if reading.lowest_target == reading.highest_target:
        raise WordlabError(
            f"Every target in {name} is {reading.lowest_target:g}, so there is nothing to learn. Check the column."
        )
    if not spec.label:
        return
    if len(classes) < (1 if reading.labeller.multilabel else 2):
        found = f"only the label {next(iter(classes))!r}" if classes else "no label"
        raise WordlabError(
            f"The training rows of {name} have {found}, and a classifier needs two. "
            "Add rows of another class, or give no label to find topics and clusters."
        )
    if max(classes.values()) == 1:
        raise WordlabError(
            f"No label occurs twice in {name}, so there is nothing to learn from. "
            "Check the label column; for a number use --target."
        )


def notes(reading: Reading) -> list[str]:
    """Sentences for the study's metrics, which git tracks: counts only."""
    answer = "target" if reading.spec.target else "label"
    fate = "kept as examples to which no label applies" if reading.keep_blank else "left out"
    largest = max(reading.groups.values(), default=0)
    found = {
        "Rows with no text, left out": reading.counts["without_text"],
        f"Rows with no {answer}, {fate}": reading.counts["without_label"],
        "Rows with no group, each taken as a group of its own": reading.counts["without_group"],
        "Rows in one group that holds most training rows, so cross-validation will understate the model": (
            largest if 2 * largest > reading.counts["training"] else 0
        ),
        "Classes whose training rows are all in one group, which cross-validation always gets wrong": sum(
            len(groups) == 1 for groups in reading.groups_of.values()
        ),
        "Classes merged from labels that differ only by case or spaces": len(reading.labeller.merged()),
        f"Classes with fewer than {FEW_ROWS} training rows, too few to learn or score well": sum(
            size < FEW_ROWS for size in reading.classes.values()
        ),
        "Classes found only in the test rows, which no model can predict": len(
            set(reading.labeller.names.values()) - set(reading.classes)
        ),
    }
    return [*dict.fromkeys(reading.notes), *(f"{what}: {count:,}." for what, count in found.items() if count)]


def _facts(reading: Reading) -> dict[str, Any]:
    return {
        "text_columns": list(reading.spec.text),
        "id_column": reading.spec.id,
        "reading": {
            "encoding": ", ".join(sorted(reading.encodings)) or None,
            "rows": reading.splits.total(),
            "without_text": reading.counts["without_text"],
            "without_label": reading.counts["without_label"],
            "merged_labels": len(reading.labeller.merged()),
        },
    }


def summary(reading: Reading) -> list[str]:
    """Lines for the terminal. Unlike the notes, they may quote labels."""
    splits, classes = reading.splits, reading.classes
    sides = f" ({splits['train']:,} train, {splits['test']:,} test)" if splits["test"] else ""
    encoding = f", encoding {', '.join(sorted(reading.encodings))}" if reading.encodings else ""
    lines = [f"Read {splits.total():,} rows{sides}{encoding}."]
    if classes:
        shown = [f"{label!r} {count:,}" for label, count in classes.most_common(CLASSES_SHOWN)]
        kind = "labels" if reading.labeller.multilabel else "classes"
        lines.append(f"{len(classes):,} {kind}: {', '.join(shown)}{', ...' * (len(classes) > CLASSES_SHOWN)}")
    merged = [f"  {' = '.join(map(repr, names))}" for names in reading.labeller.merged()[:CLASSES_SHOWN]]
    return [*lines, *notes(reading), *merged]
