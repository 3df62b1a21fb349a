"""How a study's metrics moved from one run to another, and whether that is more than noise."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import hypot, isnan
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

import numpy as np

from wordlab.metrics.intervals import GROUPS_FILE, Bootstrap
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import LOWER_IS_BETTER
from wordlab.project.param_changes import ParamChange, is_stale, param_changes
from wordlab.project.revisions import Run
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.layout import StudyPaths
from wordlab.runtime.rounding import DIGITS

NO_VERDICT, UNCHANGED = "no verdict", "unchanged"
# The keys of a metrics file that must be equal for two scores to measure the same thing.
SAME_TEST = {"digest": "the data differ", "split": "the splits differ", "scale": "the targets' scales differ"}


@dataclass
class Change:
    system: str
    metric: str
    a: float | None
    b: float | None
    change: float | None = None
    low: float | None = None
    high: float | None = None
    test: Literal["paired", "unpaired"] | None = None
    verdict: str = NO_VERDICT


@dataclass
class StudyComparison:
    study: str
    made_sample: bool
    verdict: str  # that of the first change, which is the headline's
    reason: str | None  # why there is no verdict
    changes: list[Change] = field(default_factory=list)


@dataclass
class Comparison:
    a: str
    b: str
    params: list[ParamChange]
    studies: list[StudyComparison]


def compare_runs(a: Run, b: Run, study: str | None = None) -> Comparison:
    known = list(dict.fromkeys([*b.studies, *a.studies]))
    if study is not None and study not in known:
        raise WordlabError(f"Neither {a.name} nor {b.name} has a study '{study}'. {choices(study, known)}")
    studies = [compare_study(a, b, name) for name in ([study] if study else known)]
    if not any(found.changes for found in studies):
        raise WordlabError(f"Neither {a.name} nor {b.name} holds results to compare. Run: dvc repro")
    return Comparison(a.name, b.name, param_changes(a, b, study), studies)


def compare_study(a: Run, b: Run, study: str, only: str | None = None) -> StudyComparison:
    """Our model's metrics, and the headline of each other system that moved; or `only` one metric of ours."""
    before, after = a.metrics(study), b.metrics(study)
    made = any(metrics.get("data", {}).get("origin") == "made" for metrics in (before, after))
    old, new = _estimates(before), _estimates(after)
    keys = [("ours", only)] if only else list(_worth_showing(old, new))
    changes = [Change(*key, old.get(key, {}).get("value"), new.get(key, {}).get("value")) for key in keys]
    if reason := _refusal(a, b, study):
        return StudyComparison(study, made, NO_VERDICT, reason, changes)
    if before == after:
        same = [replace(change, change=0.0, verdict=UNCHANGED) for change in changes]
        return StudyComparison(study, made, UNCHANGED, None, same)

    test = _PairedTest.between(a, b, study)
    for number, (key, change) in enumerate(zip(keys, changes, strict=True)):
        if change.a is not None and change.b is not None:
            change.change = change.b - change.a
            changes[number] = (test and test.judge(change)) or _unpaired(change, old[key], new[key])
    if changes[0].verdict == NO_VERDICT:
        reason = f"a run has no value for {changes[0].metric}"
    return StudyComparison(study, made, changes[0].verdict, reason, changes)


Estimates = dict[tuple[str, str], dict[str, Any]]


def _estimates(metrics: dict[str, Any]) -> Estimates:
    """Value, low and high by system and metric, the headline first."""
    found = {
        ("ours", name): {"value": value, **metrics.get("intervals", {}).get(name, {})}
        for name, value in metrics.get("headline", {}).items()
    }
    for system, figures in metrics.get("systems", {}).get(metrics.get("split"), {}).items():
        found |= {(system, name): estimate for name, estimate in figures.items()}
    return found


def _worth_showing(old: Estimates, new: Estimates) -> Iterator[tuple[str, str]]:
    keys = [key for key in new if key in old] or list(new or old)
    for key in keys:
        system, metric = key
        if system == "ours" or (metric == keys[0][1] and key in old and key in new and old[key] != new[key]):
            yield key


def _refusal(a: Run, b: Run, study: str) -> str | None:
    before, after = a.metrics(study), b.metrics(study)
    if not (before and after):
        return f"no results in {b.name if before else a.name if after else 'either run'}"
    for run in (b, a):
        if is_stale(run, study):
            return f"params.yaml in {run.name} has changed since the last run; run dvc repro"
    if "digest" not in before or "digest" not in after:
        return "a run does not say which data it was measured on"
    return next((reason for key, reason in SAME_TEST.items() if before.get(key) != after.get(key)), None)


def _unpaired(change: Change, old: dict[str, Any], new: dict[str, Any]) -> Change:
    """From each run's own interval. Their shared luck does not cancel, so this misses small gains."""
    difference = new["value"] - old["value"]
    widths = [side["high"] - side["low"] for side in (old, new) if side.get("low") is not None]
    # Intervals of no width, as when every seed agrees, say nothing about noise.
    if len(widths) < 2 or not any(widths):
        return replace(change, verdict="untested" if difference else "within noise")
    margin = hypot(*widths) / 2
    verdict = "better" if (difference < 0) == (change.metric in LOWER_IS_BETTER) else "worse"
    verdict = verdict if abs(difference) > margin else "within noise"
    return replace(change, low=difference - margin, high=difference + margin, test="unpaired", verdict=verdict)


@dataclass
class _PairedTest:
    old: Predictions
    new: Predictions
    bootstrap: Bootstrap

    @classmethod
    def between(cls, a: Run, b: Run, study: str) -> "_PairedTest | None":
        """None unless DVC's cache holds both runs' predictions of the same rows."""
        if not (settings := b.metrics(study).get("bootstrap")):
            return None
        paths, stage = StudyPaths(study), f"evaluate@{study}"
        with TemporaryDirectory() as temporary:
            first, second = Path(temporary, "a"), Path(temporary, "b")
            if not (
                b.copy(stage, paths.results, GROUPS_FILE, second)
                and a.copy(stage, paths.predictions, "headline", first)
                and b.copy(stage, paths.predictions, "headline", second)
            ):
                return None
            old, new = Predictions.load(first / "headline"), Predictions.load(second / "headline")
            groups = np.load(second / GROUPS_FILE)
        if not (np.array_equal(old.rows, new.rows) and np.array_equal(old.y_true, new.y_true)):
            return None
        return cls(old, new, Bootstrap(new, groups, **settings))

    def judge(self, change: Change) -> Change | None:
        if change.change is None or change.system not in self.old.systems.keys() & self.new.systems.keys():
            return None
        found = self.bootstrap.paired(change.metric, self.new.systems[change.system], self.old.systems[change.system])
        if not abs(found.difference - change.change) < 2 * 10**-DIGITS:
            return None  # dvc.lock and the metrics file are of different runs
        low, high = (None if isnan(end) else end for end in (found.low, found.high))
        return replace(change, change=found.difference, low=low, high=high, test="paired", verdict=found.verdict)
