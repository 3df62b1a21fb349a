"""What `wordlab try` measured, as terminal text, Markdown, JSON or a figure."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from math import isnan
from pathlib import Path
from typing import Any

from wordlab.cli.tables import Table, blocks_as_markdown, blocks_as_text, shown_number, shown_value
from wordlab.metrics.table import METRICS
from wordlab.params.changes import OURS
from wordlab.runtime.rounding import rounded
from wordlab.tasks.supervised.selection.trials import Trial, Trials

LINES_SHOWN = 20  # in a terminal, where a longer table would push its best lines out of sight


def setting(changes: Mapping[str, Any], system: str = OURS) -> str:
    """The changes as they would be typed, without the part of each path that the system makes plain."""
    prefix = "model." if system == OURS else f"recipes.{system}."
    shown = {path.removeprefix(prefix): "null" if new is None else shown_value(new) for path, new in changes.items()}
    return " ".join(f"{key}={value}" for key, value in shown.items()) or "(present)"


def as_text(trials: Trials) -> str:
    return blocks_as_text(_blocks(trials, LINES_SHOWN))


def as_markdown(trials: Trials) -> str:
    return blocks_as_markdown(_blocks(trials, len(trials.trials)))


def as_json(trials: Trials) -> str:
    # The tried values stay as they were given; rounding would turn an alpha of 1e-13 into 0.
    listed = [rounded(asdict(trial)) | {"changes": trial.changes} for trial in trials.trials]
    return json.dumps(vars(trials) | {"trials": listed}, indent=2)


def draw(trials: Trials, path: Path) -> None:
    from wordlab.report.figures.trials import save_trials

    tested = [(setting(trial.changes, trials.system), trial.against_present) for trial in trials.trials]
    save_trials([(label, test.difference, test.low, test.high) for label, test in tested if test], trials.metric, path)


def _blocks(trials: Trials, most: int) -> Iterator[str | Table]:
    metric, whose = METRICS[trials.metric].display_name, "" if trials.system == OURS else f", recipe {trials.system}"
    measured = f"by cross-validation on {trials.rows:,} training rows in {trials.folds} folds"
    yield f"{trials.study}{whose}: {metric} {measured}"
    # Another system gets a column if the settings move it too, and otherwise a sentence.
    moved = [name for name in trials.winner.others if len({each.others[name] for each in trials.trials}) > 1]
    rows = [
        [
            str(rank),
            setting(each.changes, trials.system),
            *_figures(each),
            *(shown_number(each.others[n]) for n in moved),
        ]
        for rank, each in enumerate(trials.trials, 1)
        if rank <= most or not each.changes
    ]
    header = ["#", "setting", metric, "change", "95% interval", "verdict", *moved]
    yield Table(header, rows, (0, 2, 3, 4, *range(6, len(header))))
    if hidden := len(trials.trials) - len(rows):
        yield f"{hidden:,} settings with lower scores are not shown. --md and --json list them all."
    for name, value in trials.winner.others.items():
        if name not in moved and value is not None:
            yield f"On the same folds, the recipe {name} scores {shown_number(value)}."
    for failure, count in Counter(each.failure for each in trials.trials if each.failure).items():
        yield f"{count:,} could not be fitted. {failure}"
    if trials.hard_rows:
        yield (
            f"{trials.hard_rows:,} of the rows were picked for being hard. So these scores can rank the settings, "
            "but do not say how well the model does on new texts."
        )
    if trials.winner.changes and len(trials.trials) > 2:
        yield f"The best of {len(trials.trials) - 1} variants is a little lucky; expect less of it on new texts."


def _figures(trial: Trial) -> list[str]:
    if (test := trial.against_present) is None:
        return [shown_number(trial.score), "", "", "not fitted" if trial.failure else ""]
    interval = "" if isnan(test.low) else f"{shown_number(test.low, '+')} to {shown_number(test.high, '+')}"
    return [shown_number(trial.score), shown_number(test.difference, "+"), interval, test.verdict]
