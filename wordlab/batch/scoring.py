"""Reads a new file for `wordlab score`, and finds the scores that its model was trained to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, product
from pathlib import Path
from typing import Any

from wordlab.batch.new_rows import model_columns, reading_notes, usual_encodings, wanted_columns
from wordlab.corpora.own.answer_key import AnswerKey
from wordlab.corpora.own.base import count_notes
from wordlab.corpora.own.opening import open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.model.new_texts import without_text
from wordlab.model.text_model import TextModel
from wordlab.pipeline.freshness import Workspace
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import StudyPaths, find_project
from wordlab.tasks.supervised.scoring import NewRows


@dataclass(frozen=True)
class Given:
    """What the user said about the file's columns. The rest is as in training."""

    text: Sequence[str] | None = None
    answers: Sequence[str] | None = None  # the columns of the labels, or that of the target
    no_labels: bool = False
    label_separator: str | None = None
    decimal: str | None = None
    group: str | None = None


def read_new_rows(
    model: TextModel, path: Path, given: Given, file_options: dict[str, Any]
) -> tuple[NewRows, list[str]]:
    """The rows that have a text, and notes on how they were read."""
    key = _answer_key(model, given, path)
    answers = [[]] if given.no_labels else [list(key.columns)] if given.answers else [list(key.columns), []]
    usual_group = model.labelling.get("group")
    groups: list[Any] = [[given.group]] if given.group else [[usual_group], []] if usual_group else [[]]
    layouts = list(product(wanted_columns(model, given.text), answers, groups))
    alternatives = [[*inputs, *labels, *group] for inputs, labels, group in layouts]
    options = ReadOptions(
        alternatives, usual_encodings=usual_encodings(model), plain_text=not given.text, **file_options
    )
    with open_table(path, options) as table:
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
    notes = reading_notes(table.log) + count_notes({"Rows with no text, left out": has_text.count(False)})
    if not labels and not given.no_labels:
        option = "--target" if model.target.numeric else "--label"
        notes.append(f"There is no column '{key.columns[0]}', so only drift is measured. To name another: {option} COL")
    return new_rows, notes


def _answer_key(model: TextModel, given: Given, path: Path) -> AnswerKey:
    key = AnswerKey.like_training(model.labelling, model.trained_classes, model.target.several)
    if path.is_dir() and not model.target.numeric and not given.answers and any(map(Path.is_dir, path.iterdir())):
        key = replace(key, columns=["label"])  # the subfolders' names
    changes = {"columns": given.answers, "separator": given.label_separator, "decimal": given.decimal}
    return replace(key, **{name: value for name, value in changes.items() if value is not None})  # type: ignore[arg-type]


def trained_to(model: TextModel, study: str) -> dict[str, Any] | None:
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
