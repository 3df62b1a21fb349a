"""A comparison or a ranking as terminal text, Markdown or JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict

from wordlab.cli.tables import Table, blocks_as_markdown, blocks_as_text, shown_number, shown_value
from wordlab.compare.comparison import NO_VERDICT, UNCHANGED, Change, Comparison, StudyComparison
from wordlab.compare.param_changes import ParamChange
from wordlab.compare.ranking import Ranking
from wordlab.report.wording import MADE, display_name

UNPAIRED = "* Unpaired, from each run's own interval: there are no per-row predictions in DVC's cache."
UNTESTED = "Untested: a run gives no interval for this metric, so the change may be noise."


def as_json(result: Comparison | Ranking) -> str:
    return json.dumps(asdict(result), indent=2, default=str)


def as_text(result: Comparison | Ranking) -> str:
    return blocks_as_text(_blocks(result))


def as_markdown(result: Comparison | Ranking) -> str:
    return blocks_as_markdown(_blocks(result))


def _blocks(result: Comparison | Ranking) -> Iterator[str | Table]:
    return _comparison(result) if isinstance(result, Comparison) else _ranking(result)


def _comparison(result: Comparison) -> Iterator[str | Table]:
    yield f"From {result.a} (A) to {result.b} (B)"
    params = [[change.path, shown_value(change.a), shown_value(change.b)] for change in result.params]
    yield Table(["parameter", "A", "B"], params) if params else "No parameter changed."
    moved = [study for study in result.studies if study.verdict != UNCHANGED]
    if rows := [row for study in moved for row in _study_rows(study)]:
        yield Table(["study", "metric", "A", "B", "change", "95% interval", "verdict"], rows, (2, 3, 4, 5))
    yield from _footnotes([change for study in moved for change in study.changes])
    yield from _refusals({study.study: study.reason for study in moved})
    if reworded := [study.study for study in moved if study.texts_differ]:
        yield f"Same rows, labels and splits, but other cleaning, texts or columns: {', '.join(reworded)}."
    if rescored := [study.study for study in moved if study.rescored]:
        yield f"Scored afresh, in one way and on the rows that both runs scored: {', '.join(rescored)}."
    if same := [study.study for study in result.studies if study.verdict == UNCHANGED]:
        yield f"Unchanged: {', '.join(same)}."


def _study_rows(study: StudyComparison) -> Iterator[list[str]]:
    name = _marked(study.study, study.made_sample)
    for change in study.changes[: 1 if study.verdict == NO_VERDICT else None]:
        metric = display_name(change.metric) + ("" if change.system == "ours" else f" of {display_name(change.system)}")
        yield [name, metric, shown_number(change.a), shown_number(change.b), *_judged(change)]
        name = ""


def _ranking(result: Ranking) -> Iterator[str | Table]:
    metric, with_test = display_name(result.metric), result.cross_validated
    basis = f"cross-validated {metric} on the training rows" if with_test else metric
    yield f"{result.study}: runs by {basis}, against {result.baseline}"
    rows = [
        [
            str(entry.rank or "-"),
            _marked(entry.run, entry.made_sample),
            shown_number(entry.result.b),
            *_judged(entry.result),
        ]
        + ([shown_number(entry.test_score)] if with_test else [])
        + [_settings(entry.params, result.study)]
        for entry in result.entries
    ]
    header = ["#", "run", metric, "change", "95% interval", "verdict", *(["test"] if with_test else []), "parameters"]
    yield Table(header, rows, (0, 2, 3, 4, 6) if with_test else (0, 2, 3, 4))
    yield from _footnotes([entry.result for entry in result.entries])
    yield from _refusals({entry.run: entry.reason for entry in result.entries})
    if len(rows) == 1:
        yield f"No experiment has changed this study. Run one: dvc exp run -S studies.{result.study}.KEY=VALUE"


def _judged(change: Change) -> list[str]:
    interval = "" if change.low is None else f"{shown_number(change.low, '+')} to {shown_number(change.high, '+')}"
    star = "*" if change.test == "unpaired" else ""
    return ["" if change.change is None else shown_number(change.change, "+"), interval, change.verdict + star]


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
    return " ".join(f"{change.path.removeprefix(f'studies.{study}.')}={shown_value(change.b)}" for change in changes)
