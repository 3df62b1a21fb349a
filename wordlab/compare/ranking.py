"""Every experiment on one study, best first."""

from dataclasses import dataclass

from wordlab.compare.comparison import NO_VERDICT, UNCHANGED, Change, compare_study, direction, estimates, is_invented
from wordlab.compare.pairing import CROSS_VALIDATION
from wordlab.compare.param_changes import ParamChange, param_changes
from wordlab.compare.revisions import WORKSPACE, History, Run
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.progress import track

BASELINE = "baseline"


@dataclass
class Entry:
    run: str
    result: Change  # from the baseline to this run
    params: list[ParamChange]
    made_sample: bool
    reason: str | None = None  # why it has no rank
    rank: int | None = None
    test_score: float | None = None  # with a given split; it plays no part in the rank


@dataclass
class Ranking:
    study: str
    metric: str
    baseline: str
    entries: list[Entry]
    cross_validated: bool = False  # ranked on the training rows, because the study has test rows


def rank_experiments(history: History, study: str, baseline: str | None = None) -> Ranking:
    """Runs that left the study alone are not listed. Those that cannot be compared come last, unranked."""
    workspace, experiments = history.run(WORKSPACE), history.experiments()
    base = history.run(baseline or "HEAD")
    if baseline is None and not base.metrics(study):
        base = workspace
    if not base.metrics(study):
        measured = [name for name in base.studies if base.metrics(name)]
        raise WordlabError(f"{base.name} has no results for '{study}'; run dvc repro. {choices(study, measured)}")
    metric = next(iter(base.metrics(study)["headline"]))
    # Picking the best of many runs by their test scores would tune on the test rows.
    split = CROSS_VALIDATION if base.metrics(study).get("split") == "given" else None
    value = _value(base, study, metric, split)

    # After `dvc exp run` the workspace is a copy of that experiment.
    copied = any(run.metrics(study) == workspace.metrics(study) for run in experiments)
    runs = [run for run in experiments + ([] if copied else [workspace]) if run.metrics(study)]
    entries = [
        Entry(base.name, Change("ours", metric, value, value, verdict=BASELINE), [], is_invented(base.metrics(study)))
    ]
    entries[0].test_score = _value(base, study, metric) if split else None
    for run in track(runs, "Comparing experiments", len(runs)):
        entry = _entry(base, run, study, metric, split)
        if entry.params or entry.result.verdict != UNCHANGED:
            entries.append(entry)

    ranked = [entry for entry in entries if entry.result.verdict != NO_VERDICT]
    sign = direction(metric, base.metrics(study))
    gains = {entry.run: sign * entry.result.b for entry in ranked if entry.result.b is not None}
    for entry in entries:
        if entry.run in gains:
            entry.rank = 1 + sum(other > gains[entry.run] for other in gains.values())
    entries.sort(key=lambda entry: (entry.rank is None, entry.rank or 0))
    return Ranking(study, metric, base.name, entries, cross_validated=split is not None)


def _entry(base: Run, run: Run, study: str, metric: str, split: str | None) -> Entry:
    comparison = compare_study(base, run, study, only=metric, split=split)
    changed = param_changes(base, run, study)
    test_score = _value(run, study, metric) if split and run.metrics(study).get("split") == "given" else None
    return Entry(run.name, comparison.changes[0], changed, comparison.made_sample, comparison.reason, None, test_score)


def _value(run: Run, study: str, metric: str, split: str | None = None) -> float | None:
    return estimates(run.metrics(study), split).get(("ours", metric), {}).get("value")
