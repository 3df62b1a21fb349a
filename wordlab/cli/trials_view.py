"""What `wordlab try` measured, as terminal text, Markdown, JSON or a figure."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordlab.cli.tables import Table, blocks_as_markdown, blocks_as_text, shown_number, shown_value
from wordlab.metrics.table import METRICS
from wordlab.runtime.rounding import rounded
from wordlab.tasks.supervised.selection.trials import Trial, Trials


def setting(changes: Mapping[str, Any]) -> str:
    shown = {path.removeprefix("model."): "null" if new is None else shown_value(new) for path, new in changes.items()}
    return " ".join(f"{key}={value}" for key, value in shown.items()) or "(present)"


def as_text(trials: Trials) -> str:
    return blocks_as_text(_blocks(trials))


def as_markdown(trials: Trials) -> str:
    return blocks_as_markdown(_blocks(trials))


def as_json(trials: Trials) -> str:
    # The tried values stay as they were given; rounding would turn an alpha of 1e-13 into 0.
    listed = [rounded(asdict(trial)) | {"changes": trial.changes} for trial in trials.trials]
    return json.dumps(vars(trials) | {"trials": listed}, indent=2)


def draw(trials: Trials, path: Path) -> None:
    from wordlab.report.figures.trials import save_trials

    tested = [(setting(trial.changes), trial.against_present) for trial in trials.trials]
    save_trials([(label, test.difference, test.low, test.high) for label, test in tested if test], trials.metric, path)


def _blocks(trials: Trials) -> Iterator[str | Table]:
    metric = METRICS[trials.metric].display_name
    yield f"{trials.study}: {metric} by cross-validation on {trials.rows:,} training rows in {trials.folds} folds"
    rows = [[str(rank), setting(each.changes), *_figures(each)] for rank, each in enumerate(trials.trials, 1)]
    yield Table(["#", "setting", metric, "change", "95% interval", "verdict"], rows, (0, 2, 3, 4))
    if trials.winner.changes and len(trials.trials) > 2:
        yield f"The best of {len(trials.trials) - 1} variants is a little lucky; expect less of it on new texts."


def _figures(trial: Trial) -> list[str]:
    if (test := trial.against_present) is None:
        return [shown_number(trial.score), "", "", "no term is left" if trial.score is None else ""]
    interval = f"{shown_number(test.low, '+')} to {shown_number(test.high, '+')}" if test.low == test.low else ""
    return [shown_number(trial.score), shown_number(test.difference, "+"), interval, test.verdict]
