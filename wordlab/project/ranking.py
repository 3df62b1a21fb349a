"""Every experiment on one study, best first."""

from dataclasses import dataclass

from wordlab.metrics.table import LOWER_IS_BETTER
from wordlab.project.comparison import NO_VERDICT, UNCHANGED, Change, compare_study
from wordlab.project.param_changes import ParamChange, param_changes
from wordlab.project.revisions import WORKSPACE, History, Run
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


@dataclass
class Ranking:
    study: str
    metric: str
    baseline: str
    entries: list[Entry]


def rank_experiments(history: History, study: str, baseline: str | None = None) -> Ranking:
    """Runs that left the study alone are not listed. Those that cannot be compared come last, unranked."""
    workspace, experiments = history.run(WORKSPACE), history.experiments()
    base = history.run(baseline or "HEAD")
    if baseline is None and not base.metrics(study):
        base = workspace
    if not base.metrics(study):
        measured = [name for name in base.studies if base.metrics(name)]
        raise WordlabError(f"{base.name} has no results for '{study}'; run dvc repro. {choices(study, measured)}")
    metric, value = next(iter(base.metrics(study)["headline"].items()))

    # After `dvc exp run` the workspace is a copy of that experiment.
    copied = any(run.metrics(study) == workspace.metrics(study) for run in experiments)
    runs = [run for run in experiments + ([] if copied else [workspace]) if run.metrics(study)]
    made = base.metrics(study).get("data", {}).get("origin") == "made"
    entries = [Entry(base.name, Change("ours", metric, value, value, verdict=BASELINE), [], made)]
    for run in track(runs, "Comparing experiments", len(runs)):
        entry = _entry(base, run, study, metric)
        if entry.params or entry.result.verdict != UNCHANGED:
            entries.append(entry)

    sign = 1 if metric in LOWER_IS_BETTER else -1
    losses = {e.run: sign * e.result.b for e in entries if e.result.b is not None and e.result.verdict != NO_VERDICT}
    for entry in entries:
        if entry.run in losses:
            entry.rank = 1 + sum(loss < losses[entry.run] for loss in losses.values())
    return Ranking(study, metric, base.name, sorted(entries, key=lambda entry: entry.rank or len(entries) + 1))


def _entry(base: Run, run: Run, study: str, metric: str) -> Entry:
    found = compare_study(base, run, study, only=metric)
    return Entry(run.name, found.changes[0], param_changes(base, run, study), found.made_sample, found.reason)
