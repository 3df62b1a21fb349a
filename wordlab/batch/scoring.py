"""Reads a new file for `wordlab score`, and finds the scores to set its results beside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, product
from pathlib import Path
from typing import Any

from wordlab.batch.new_rows import check_text_is_whole, model_columns, reading_notes, usual_encodings, wanted_columns
from wordlab.corpora.own.answer_key import AnswerKey
from wordlab.corpora.own.base import count_notes
from wordlab.corpora.own.opening import implied_columns, open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.model.new_texts import without_text
from wordlab.model.text_model import TextModel
from wordlab.pipeline.freshness import Workspace
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import StudyPaths, find_project
from wordlab.tasks.supervised.other_system import OtherSystem
from wordlab.tasks.supervised.scoring import NewRows


@dataclass(frozen=True)
class ColumnOverrides:
    """What the user said about the file's columns. The rest is as in training."""

    text: Sequence[str] | None = None
    answers: Sequence[str] | None = None  # the columns of the labels, or that of the target
    no_labels: bool = False
    label_separator: str | None = None
    decimal: str | None = None
    group: str | None = None
    against: str | None = None  # the column of another system's answers


def read_new_rows(
    model: TextModel, path: Path, given: ColumnOverrides, file_options: dict[str, Any]
) -> tuple[NewRows, list[str]]:
    """The rows that have a text, and notes on how they were read."""
    key = _answer_key(model, given, path)
    answers = [[]] if given.no_labels else [list(key.columns)] if given.answers else [list(key.columns), []]
    if given.against:
        answers = [_answers_to_compare_by(key, given.against, given.no_labels)]
    usual_group = model.labelling.get("group")
    groups: list[Any] = [[given.group]] if given.group else [[usual_group], []] if usual_group else [[]]
    layouts = list(product(wanted_columns(model, given.text), answers, groups))
    alternatives = [[*inputs, *labels, *group, *filter(None, [given.against])] for inputs, labels, group in layouts]
    options = ReadOptions(
        alternatives, usual_encodings=usual_encodings(model), plain_text=not given.text, **file_options
    )
    with open_table(path, options) as table:
        if not given.text:
            check_text_is_whole(model, table)
        inputs, labels, group = layouts[alternatives.index(list(table.columns))]
        batches = list(table)

    parts = [model_columns(model, batch, inputs) for batch in batches]
    columns = model.cleaned({name: [cell for part in parts for cell in part[name]] for name in model.columns})
    has_text = (~without_text(columns)).tolist()
    if not any(has_text):
        raise WordlabError(f"{table.name} has no row with a text. Check the file, and --text.")
    new_rows = NewRows(
        model,
        {name: list(compress(cells, has_text)) for name, cells in columns.items()},
        key.read(batches, has_text) if labels else [None] * sum(has_text),
        list(compress((cell for batch in batches for cell in batch.texts(group[0])), has_text)) if group else None,
    )
    if given.against:
        # The file may have classes that the model lacks, and the other system may well know them.
        labelled = {name for answer in new_rows.answers for name in answer or ()} if key.classes else set()
        other_key = replace(key, columns=[given.against], classes=sorted(labelled.union(key.classes)))
        new_rows.other = OtherSystem(given.against, other_key.read(batches, has_text))
    notes = reading_notes(table.log) + count_notes({"Rows with no text, left out": has_text.count(False)})
    if not labels and not given.no_labels:
        option = "--target" if model.target.numeric else "--label"
        notes.append(f"There is no column '{key.columns[0]}', so only drift is measured. To name another: {option} COL")
    return new_rows, notes


def _answers_to_compare_by(key: AnswerKey, against: str, no_labels: bool) -> list[str]:
    if no_labels:
        raise WordlabError("--against needs the right answers, to judge both systems by. Leave out --no-labels.")
    if against.casefold() in map(str.casefold, key.columns):
        raise WordlabError(
            f"The column '{against}' holds the right answers. Give --against the column of the other system's "
            "answers, or name the right answers with --label."
        )
    return list(key.columns)


def _answer_key(model: TextModel, given: ColumnOverrides, path: Path) -> AnswerKey:
    key = AnswerKey.like_training(model.labelling, model.trained_classes, model.target.is_multilabel)
    if path.is_dir() and not model.target.numeric and not given.answers and "label" in implied_columns(path):
        key = replace(key, columns=["label"])  # the subfolders' names
    changes = {"columns": given.answers, "separator": given.label_separator, "decimal": given.decimal}
    return replace(key, **{name: value for name, value in changes.items() if value is not None})  # type: ignore[arg-type]


def reference_scores(model: TextModel, study: str) -> dict[str, Any] | None:
    """The study's reported scores if they are of this very model, or else its own from cross-validation."""
    if reported := _reported(study):
        metrics = reported["systems"][reported["split"]]["ours"]
        return {
            "on": "test rows" if reported["split"] == "given" else "cross-validation",
            "metric": reported["metric"],
            "metrics": metrics,
            "decision": reported.get("decision", {}).get("held_out"),
        }
    if model.reference is None:
        return None
    metrics = model.reference.metrics
    return {"on": "cross-validation", "metric": next(iter(metrics)), "metrics": metrics, "decision": None}


def _reported(study: str) -> dict[str, Any] | None:
    root = find_project()
    if root is None or Path(study).name != study:
        return None
    workspace, paths = Workspace(root), StudyPaths(study)
    if not all(workspace.holds(f"evaluate@{study}", path) for path in (paths.model, paths.metrics)):
        return None
    return read_json(root / paths.metrics)
