"""A comparison or a ranking as terminal text, Markdown or JSON."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from io import StringIO
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from wordlab.project.comparison import NO_VERDICT, UNCHANGED, Change, Comparison, StudyComparison
from wordlab.project.param_changes import ParamChange
from wordlab.project.ranking import Ranking
from wordlab.report.wording import MADE, display_name
from wordlab.runtime.rounding import places_for
from wordlab.runtime.terminal import printable

WIDTH = 100
LONGEST_VALUE = 200
UNPAIRED = "* Unpaired, from each run's own interval: there are no per-row predictions in DVC's cache."
UNTESTED = "Untested: a run gives no interval for this metric, so the change may be noise."


@dataclass
class Grid:
    header: list[str]
    rows: list[list[str]]
    numbers: tuple[int, ...] = ()  # these columns are set right and never wrapped


def as_json(result: Comparison | Ranking) -> str:
    return json.dumps(asdict(result), indent=2, default=str)


def as_text(result: Comparison | Ranking) -> str:
    return "\n\n".join(
        _text_table(block) if isinstance(block, Grid) else textwrap.fill(printable(block), WIDTH)
        for block in _blocks(result)
    )


def as_markdown(result: Comparison | Ranking) -> str:
    return "\n\n".join(
        _markdown_table(block) if isinstance(block, Grid) else _escaped(block) for block in _blocks(result)
    )


def _blocks(result: Comparison | Ranking) -> Iterator[str | Grid]:
    return _comparison(result) if isinstance(result, Comparison) else _ranking(result)


def _comparison(result: Comparison) -> Iterator[str | Grid]:
    yield f"From {result.a} (A) to {result.b} (B)"
    params = [[change.path, _value(change.a), _value(change.b)] for change in result.params]
    yield Grid(["parameter", "A", "B"], params) if params else "No parameter changed."
    moved = [study for study in result.studies if study.verdict != UNCHANGED]
    if rows := [row for study in moved for row in _study_rows(study)]:
        yield Grid(["study", "metric", "A", "B", "change", "95% interval", "verdict"], rows, (2, 3, 4, 5))
    yield from _footnotes([change for study in moved for change in study.changes])
    yield from _refusals({study.study: study.reason for study in moved})
    if reworded := [study.study for study in moved if study.texts_differ]:
        yield f"The texts of {', '.join(reworded)} differ, by cleaning or an edit. Rows, labels and splits are the same."
    if same := [study.study for study in result.studies if study.verdict == UNCHANGED]:
        yield f"Unchanged: {', '.join(same)}."


def _study_rows(study: StudyComparison) -> Iterator[list[str]]:
    name = _marked(study.study, study.made_sample)
    for change in study.changes[: 1 if study.verdict == NO_VERDICT else None]:
        metric = display_name(change.metric) + ("" if change.system == "ours" else f" of {display_name(change.system)}")
        yield [name, metric, _number(change.a), _number(change.b), *_judged(change)]
        name = ""


def _ranking(result: Ranking) -> Iterator[str | Grid]:
    metric, with_test = display_name(result.metric), result.cross_validated
    basis = f"cross-validated {metric} on the training rows" if with_test else metric
    yield f"{result.study}: runs by {basis}, against {result.baseline}"
    rows = [
        [str(entry.rank or "-"), _marked(entry.run, entry.made_sample), _number(entry.result.b), *_judged(entry.result)]
        + ([_number(entry.test_score)] if with_test else [])
        + [_settings(entry.params, result.study)]
        for entry in result.entries
    ]
    header = ["#", "run", metric, "change", "95% interval", "verdict", *(["test"] if with_test else []), "parameters"]
    yield Grid(header, rows, (0, 2, 3, 4, 6) if with_test else (0, 2, 3, 4))
    yield from _footnotes([entry.result for entry in result.entries])
    yield from _refusals({entry.run: entry.reason for entry in result.entries})
    if len(rows) == 1:
        yield f"No experiment has changed this study. Run one: dvc exp run -S studies.{result.study}.KEY=VALUE"


def _judged(change: Change) -> list[str]:
    interval = "" if change.low is None else f"{_number(change.low, '+')} to {_number(change.high, '+')}"
    star = "*" if change.test == "unpaired" else ""
    return ["" if change.change is None else _number(change.change, "+"), interval, change.verdict + star]


def _footnotes(changes: list[Change]) -> Iterator[str]:
    if any(change.test == "unpaired" for change in changes):
        yield UNPAIRED
    if any(change.verdict == "untested" for change in changes):
        yield UNTESTED


def _refusals(reasons: dict[str, str | None]) -> Iterator[str]:
    for reason in dict.fromkeys(filter(None, reasons.values())):
        yield f"No verdict on {', '.join(name for name in reasons if reasons[name] == reason)}: {reason}."


def _marked(name: str, made: bool) -> str:
    return f"{name} ({MADE})" if made else name


def _settings(changes: list[ParamChange], study: str) -> str:
    return " ".join(f"{change.path.removeprefix(f'studies.{study}.')}={_value(change.b)}" for change in changes)


def _number(value: float | None, sign: str = "") -> str:
    if value is None:
        return "-"
    return format(value, sign + (f".{places_for(value, 4, 2)}f" if abs(value) < 100 else ".6g"))


def _value(value: Any) -> str:
    if value is None:
        return "-"
    plain = isinstance(value, str) and value.isprintable()
    text = value if plain else json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 3] + "..."


def _text_table(grid: Grid) -> str:
    table = Table(box=None, pad_edge=False)
    for column, name in enumerate(grid.header):
        number = column in grid.numbers
        table.add_column(
            Text(name), justify="right" if number else "left", no_wrap=number or name == "verdict", overflow="fold"
        )
    for row in grid.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    page = StringIO()
    Console(file=page, width=WIDTH, color_system=None).print(table)
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def _markdown_table(grid: Grid) -> str:
    rule = ["---:" if column in grid.numbers else "---" for column in range(len(grid.header))]
    header, *rows = ([_escaped(cell) for cell in row] for row in [grid.header, *grid.rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def _escaped(text: str) -> str:
    # An underscore inside a word is plain text already.
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
