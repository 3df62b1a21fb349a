"""Puts the stored answers into a corpus table, so that every later stage sees them as ordinary labels."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pyarrow as pa

from wordlab.corpora.own.remarks import FEW_ROWS, SMALL_CLASSES, UNLABELLED_ROWS, with_counts
from wordlab.corpora.table import MEASURES, SCHEMA, Corpus, CorpusInfo
from wordlab.labelling.answers import Answers
from wordlab.labelling.labels import FILE_LABELS, FileLabels, Labels
from wordlab.runtime.errors import WordlabError

_LABELS = SCHEMA.field("labels").type


def with_answers(corpus: Corpus, answers: Answers) -> tuple[Iterator[pa.Table], CorpusInfo]:
    """The new table in pieces, and what is said about it. Answers that the table has already are replaced."""
    file = FileLabels.of(corpus)
    labels = file.joined(answers)
    if labels.chosen.any() and not labels.measuring.any():
        raise WordlabError(
            "No row that was drawn at random has a label, so nothing could measure the model. "
            "Run wordlab label, and answer the rows that have no guess too."
        )
    rows = _labelled_rows(corpus.rows, labels)
    return _with_texts(rows, corpus), _described(corpus.about, rows, file, labels, answers)


def _labelled_rows(rows: pa.Table, labels: Labels) -> pa.Table:
    from_file = rows[FILE_LABELS if FILE_LABELS in rows.column_names else "labels"]
    cells, splits = from_file.to_pylist(), rows["split"].to_pylist()
    for row, names in zip(labels.rows.tolist(), labels.names, strict=True):
        cells[row] = list(names)
    training = "train" if "test" in splits else None
    splits = [
        "score" if names is None else "test" if split == "test" else training
        for names, split in zip(cells, splits, strict=True)
    ]
    measures = np.ones(len(rows), bool)
    measures[labels.rows] = labels.measuring
    columns = dict(zip(rows.column_names, rows.columns, strict=True))
    columns |= {"labels": pa.array(cells, _LABELS), "split": pa.array(splits, pa.string())}
    return pa.table(columns | {FILE_LABELS: from_file, MEASURES: pa.array(measures)})


def _with_texts(rows: pa.Table, corpus: Corpus) -> Iterator[pa.Table]:
    start = 0
    for texts in corpus.batches():
        yield rows.slice(start, len(texts)).add_column(SCHEMA.names.index("text"), SCHEMA.field("text"), [texts])
        start += len(texts)


def _described(about: CorpusInfo, rows: pa.Table, file: FileLabels, labels: Labels, answers: Answers) -> CorpusInfo:
    sizes, unlabelled = Counter(name for names in labels.names for name in names), rows["labels"].null_count
    from_file = zip(file.labelled.values(), labels.names, strict=False)
    counts = {
        UNLABELLED_ROWS.format("label"): unlabelled,
        SMALL_CLASSES: sum(size < FEW_ROWS for size in sizes.values()),
        "Classes with no labelled row, which the model cannot predict": len(labels.classes) - len(sizes),
        "Rows labelled with wordlab label": len(labels.rows) - labels.from_file,
        "Labels in the file that an answer replaces": sum(set(old) != set(new) for old, new in from_file),
        "Answers whose text is no longer among the training rows, kept but not used": len(
            answers.labels.keys() - file.rows_of.keys()
        ),
    }
    without_label = unlabelled + labels.names.count(())
    reading = about.facts.get("reading", {}) | {"rows": len(rows) - unlabelled, "without_label": without_label}
    return replace(about, notes=with_counts(about.notes, counts), facts=about.facts | {"reading": reading})
