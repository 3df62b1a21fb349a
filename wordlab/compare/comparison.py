"""How a study's metrics moved from one run to another, and whether that is more than noise."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import hypot, isnan
from pathlib import Path
from typing import Any, Literal

from wordlab.compare.pairing import Pairing
from wordlab.compare.param_changes import ParamChange, is_stale, param_changes
from wordlab.compare.revisions import Run
from wordlab.metrics.table import METRICS
from wordlab.pipeline.freshness import Workspace
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.rounding import rounded

NO_VERDICT, UNCHANGED = "no verdict", "unchanged"
# The keys of a metrics file that must be equal for two scores to measure the same thing.
SAME_TEST = {"split": "the splits differ", "scale": "the targets' scales differ"}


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
    texts_differ: bool = False  # though the rows, labels and splits are the same
    rescored: bool = False  # a score is not the recorded one, because the runs scored other rows or in other ways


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
    if not any(each.changes for each in studies):
        raise WordlabError(f"Neither {a.name} nor {b.name} holds results to compare. Run: dvc repro")
    return Comparison(a.name, b.name, param_changes(a, b, study), studies)


def compare_study(a: Run, b: Run, study: str, only: str | None = None, split: str | None = None) -> StudyComparison:
    """Our model's metrics, and the headline of each other system that moved; or `only` one metric of ours.

    They are those of the headline's split, unless another is named.
    """
    before, after = a.metrics(study), b.metrics(study)
    old, new = estimates(before, split), estimates(after, split)
    keys = [("ours", only)] if only else list(_worth_showing(old, new))
    changes = [Change(*key, old.get(key, {}).get("value"), new.get(key, {}).get("value")) for key in keys]
    result = StudyComparison(study, is_invented(before) or is_invented(after), NO_VERDICT, None, changes)
    if reason := _refusal(a, b, study):
        return replace(result, reason=reason)
    if before == after:
        same = [replace(change, change=0.0, verdict=UNCHANGED) for change in changes]
        return replace(result, verdict=UNCHANGED, changes=same)

    pairing = Pairing.between(a, b, study, split or after.get("split", ""))
    if not _same_rows(before, after, paired=pairing is not None):
        return replace(result, reason="the data differ")
    result.texts_differ = before["digest"] != after["digest"]
    for number, (key, change) in enumerate(zip(keys, changes, strict=True)):
        if change.a is not None and change.b is not None:
            if pairing and pairing.covers(*key):
                changes[number] = _paired(change, pairing)
            else:
                changes[number] = _unpaired(change, old[key], new[key], direction(change.metric, after))
    result.rescored = pairing is not None and any(_rescored(change, old, new) for change in changes)
    result.changes = [change for change in changes if change.system == "ours" or change.change]
    if changes[0].verdict == NO_VERDICT:
        return replace(result, reason=f"a run has no value for {changes[0].metric}")
    return replace(result, verdict=changes[0].verdict)


Estimates = dict[tuple[str, str], dict[str, Any]]


def estimates(metrics: dict[str, Any], split: str | None = None) -> Estimates:
    """Value, low and high by system and metric, the headline first."""
    by_key = {
        ("ours", name): {"value": value, **metrics.get("intervals", {}).get(name, {})}
        for name, value in ({} if split else metrics.get("headline", {})).items()
    }
    for system, figures in metrics.get("systems", {}).get(split or metrics.get("split"), {}).items():
        by_key |= {(system, name): estimate for name, estimate in figures.items()}
    return by_key


def is_invented(metrics: dict[str, Any]) -> bool:
    return metrics.get("data", {}).get("origin") == "made"


def direction(metric: str, metrics: dict[str, Any]) -> int:
    """1 where more is better, as it is for NMI and other figures outside the table of metrics; -1 where less is."""
    if metric in METRICS:
        return -1 if METRICS[metric].lower_is_better else 1
    return -1 if metric == metrics.get("metric") and metrics.get("lower_is_better") else 1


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
        if run.commit is None and (change := Workspace(Path(run.repo.root_dir)).moved_on(study)):
            return f"{change} in {run.name} since the last run; run dvc repro"
    if "digest" not in before or "digest" not in after:
        return "a run does not say which data it was measured on"
    return next((reason for key, reason in SAME_TEST.items() if before.get(key) != after.get(key)), None)


def _same_rows(before: dict[str, Any], after: dict[str, Any], paired: bool) -> bool:
    """Whether two runs had the same rows, labels and splits, however their texts were cleaned."""
    if "rows_digest" in before and "rows_digest" in after:
        return before["rows_digest"] == after["rows_digest"]
    # Release 0.2.0 kept only a digest that covers the texts too. Its predictions still show the rows and labels.
    return before["digest"] == after["digest"] or (paired and _sizes(before) == _sizes(after))


def _sizes(metrics: dict[str, Any]) -> tuple[Any, ...]:
    profile = metrics.get("profile", {})
    return profile.get("documents"), profile.get("labels")


def _paired(change: Change, pairing: Pairing) -> Change:
    """Both runs are scored afresh, so that they are measured on the same rows and in the same way."""
    test = pairing.test(change.system, change.metric)
    if isnan(test.difference):
        return change
    a, b = (rounded(side.score(change.metric, change.system)) for side in (pairing.old, pairing.new))
    low, high = (None if isnan(end) else end for end in (test.low, test.high))
    return Change(change.system, change.metric, a, b, test.difference, low, high, "paired", test.verdict)


def _rescored(change: Change, old: Estimates, new: Estimates) -> bool:
    key = change.system, change.metric
    return change.test == "paired" and (change.a, change.b) != (old[key]["value"], new[key]["value"])


def _unpaired(change: Change, old: dict[str, Any], new: dict[str, Any], sign: int) -> Change:
    """From each run's own interval. Their shared luck does not cancel, so this misses small gains."""
    difference = new["value"] - old["value"]
    change = replace(change, change=difference)
    widths = [side["high"] - side["low"] for side in (old, new) if side.get("low") is not None]
    # Intervals of no width, as when every seed agrees, say nothing about noise.
    if len(widths) < 2 or not any(widths):
        return replace(change, verdict="untested" if difference else "within noise")
    margin = hypot(*widths) / 2
    verdict = "better" if sign * difference > 0 else "worse"
    verdict = verdict if abs(difference) > margin else "within noise"
    return replace(change, low=difference - margin, high=difference + margin, test="unpaired", verdict=verdict)
