"""A comparison or a ranking as terminal text, Markdown, JSON or a web page."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby

from wordlab.cli.tables import Table, blocks_as_markdown, blocks_as_text, shown_number, shown_value
from wordlab.compare.changes import NO_VERDICT, UNCHANGED, Change
from wordlab.compare.comparison import Comparison, StudyComparison
from wordlab.compare.held_out import SAVED
from wordlab.compare.ranking import Entry, Ranking
from wordlab.compare.revisions import Run
from wordlab.params.changes import OURS, ParamChange
from wordlab.report.wording import INVENTED_SAMPLE, display_name
from wordlab.runtime.terminal import printable

UNPAIRED = "* Unpaired, from each run's own interval: there are no per-row predictions in DVC's cache."
UNTESTED = "Untested: a run gives no interval for this metric, so the change may be noise."


def as_json(result: Comparison | Ranking) -> str:
    return json.dumps(asdict(result), indent=2, default=str)


def as_text(result: Comparison | Ranking) -> str:
    return blocks_as_text(_blocks(result))


def as_markdown(result: Comparison | Ranking) -> str:
    return blocks_as_markdown(_blocks(result))


def comparison_page(result: Comparison, a: Run, b: Run) -> str:
    from wordlab.compare.details import comparison_details  # it draws, which the other formats never do

    return _page("Two runs compared", result, f"run A, {result.a}", comparison_details(a, b, result))


def ranking_page(result: Ranking) -> str:
    return _page(f"Experiments on {result.study}", result, result.baseline, [])


def regressions(result: Comparison) -> str:
    """The line that says why `--fail-if-worse` fails; empty if it does not."""
    worse = [f"{study.study} ({_measure(change, study)})" for study in result.studies for change in study.regressions]
    return printable(f"{result.b} is worse than {result.a}: {', '.join(worse)}.") if worse else ""


def _page(heading: str, result: Comparison | Ranking, against: str, studies: Sequence[object]) -> str:
    from wordlab.report.page.render import render

    variables = {"heading": heading, "blocks": _blocks(result), "against": against, "studies": studies}
    return render("comparison.html", title=f"wordlab: {heading}", **variables)


def _blocks(result: Comparison | Ranking) -> Iterator[str | Table]:
    return _comparison(result) if isinstance(result, Comparison) else _ranking(result)


def _comparison(result: Comparison) -> Iterator[str | Table]:
    yield f"From {result.a} (A, run {result.a_code}) to {result.b} (B, run {result.b_code})"
    params = [[change.path, shown_value(change.a), shown_value(change.b)] for change in result.params]
    yield Table(["parameter", "A", "B"], params) if params else "No parameter changed."
    moved = [study for study in result.studies if study.moved]
    if rows := [row for study in moved for row in _study_rows(study)]:
        yield Table(["study", "metric", "A", "B", "change", "95% interval", "verdict"], rows, (2, 3, 4, 5))
    yield from _footnotes([change for study in moved for change in study.changes])
    yield from _invented([study.study for study in moved if study.made_sample])
    yield from _refusals({study.study: study.reason for study in moved})
    yield from (f"{study.study}: {' '.join(study.notes)}" for study in result.studies if study.notes)
    if reworded := [study.study for study in moved if study.texts_differ]:
        yield f"Same rows, labels and splits, but other cleaning, texts or columns: {', '.join(reworded)}."
    if rescored := [study.study for study in moved if study.rescored and not study.notes]:
        yield f"Scored afresh, in one way and on the rows that both runs scored: {', '.join(rescored)}."
    if same := [study.study for study in result.studies if not study.moved]:
        yield f"Unchanged: {', '.join(same)}."


def _study_rows(study: StudyComparison) -> Iterator[list[str]]:
    name = study.study
    judged = any(change.verdict != NO_VERDICT for change in study.changes)
    for change in study.changes if judged else study.changes[:1]:
        yield [name, _measure(change, study), shown_number(change.a), shown_number(change.b), *_judged(change)]
        name = ""


def _measure(change: Change, study: StudyComparison) -> str:
    metric = display_name(change.metric)
    if change.system == SAVED:
        return f"{metric}{'' if change.label is None else f' of {change.label}'}, with the rule"
    if change.system != OURS:
        return f"{metric} of {display_name(change.system)}"
    if study.changes[0].system == OURS:
        return metric
    return f"{metric}, without the rule" if study.changes[0].system == SAVED else f"{metric} of our model"


def _ranking(result: Ranking) -> Iterator[str | Table]:
    metric = display_name(result.metric)
    basis = f"cross-validated {metric} on the training rows" if result.cross_validated else metric
    for system, of_system in groupby(result.entries, lambda entry: entry.result.system):
        entries = list(of_system)
        subject = result.study if system == OURS else f"{result.study}, recipe {system}"
        yield f"{subject}: runs by {basis}, against {result.baseline}"
        yield _ranking_table(result, entries, system)
        yield from _refusals({entry.run: entry.reason for entry in entries})
        yield from (f"{entry.run}: {' '.join(entry.notes)}" for entry in entries if entry.notes)
    yield from _footnotes([entry.result for entry in result.entries])
    yield from _invented([entry.run for entry in result.entries if entry.made_sample])
    if len(result.entries) == 1:
        yield f"No experiment has changed this study. Run one: dvc exp run -S studies.{result.study}.KEY=VALUE"


def _ranking_table(result: Ranking, entries: list[Entry], system: str) -> Table:
    with_test = result.cross_validated
    rows = [
        [str(entry.rank or "-"), entry.run, shown_number(entry.result.b)]
        + _judged(entry.result)
        + [shown_number(entry.test_score)] * with_test
        + [_settings(entry.params, result.study, system)]
        for entry in entries
    ]
    header = ["#", "run", display_name(result.metric), "change", "95% interval", "verdict", *["test"] * with_test]
    return Table([*header, "parameters"], rows, (0, 2, 3, 4, 6) if with_test else (0, 2, 3, 4))


def _judged(change: Change) -> list[str]:
    if change.verdict == UNCHANGED:
        return ["", "", UNCHANGED]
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


def _invented(names: list[str]) -> Iterator[str]:
    if names:
        yield f"Measured on an {INVENTED_SAMPLE}, so not results: {', '.join(dict.fromkeys(names))}."


def _settings(changes: list[ParamChange], study: str, system: str) -> str:
    """Without the part of each path that the table's heading already gives."""
    paths = (change.path.removeprefix(f"studies.{study}.").removeprefix(f"recipes.{system}.") for change in changes)
    return " ".join(f"{path}={shown_value(change.b)}" for path, change in zip(paths, changes, strict=True))
