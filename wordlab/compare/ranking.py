"""Every experiment on one study, best first."""

from dataclasses import dataclass, field

from wordlab.compare.changes import NO_VERDICT, Change
from wordlab.compare.comparison import affected_systems, compare_study, direction, estimates, is_invented
from wordlab.compare.held_out import SAVED
from wordlab.compare.param_changes import param_changes
from wordlab.compare.revisions import WORKSPACE, History, Run
from wordlab.params.changes import OURS, ParamChange
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.progress import track
from wordlab.runtime.rounding import rounded

BASELINE = "baseline"


@dataclass
class Entry:
    """One run's score for one system, which `result` names."""

    run: str
    result: Change  # from the baseline to this run
    params: list[ParamChange]
    made_sample: bool
    reason: str | None = None  # why it has no rank
    rank: int | None = None  # among the entries of the same system
    test_score: float | None = None  # with a given split; it plays no part in the rank
    notes: list[str] = field(default_factory=list)


@dataclass
class Ranking:
    """A list of entries for each system that an experiment touched. That of the newest experiment comes first."""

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
    if not (metrics := base.metrics(study)):
        measured = [name for name in base.studies if base.metrics(name)]
        raise WordlabError(f"{base.name} has no results for '{study}'; run dvc repro. {choices(study, measured)}")
    metric = next(iter(metrics["headline"]))

    # After `dvc exp run` the workspace is a copy of that experiment.
    copied = any(run.metrics(study) == workspace.metrics(study) for run in experiments)
    runs = [run for run in ([] if copied else [workspace]) + experiments if _differs(base, run, study)]
    affected = {run: [OURS if each == SAVED else each for each in affected_systems(base, run, study)] for run in runs}
    by_system: dict[str, list[Entry]] = {systems[0]: [] for systems in affected.values()} or {OURS: []}
    for run in track(runs, "Comparing experiments", len(runs)):
        for system in by_system.keys() & affected[run]:
            by_system[system].append(_entry(base, run, study, (system, metric)))

    entries = []
    for system, others in by_system.items():
        entries += _ranked([_baseline(base, study, (system, metric)), *others], direction(metric, metrics))
    # Picking the best of many runs by their test scores would tune on the test rows.
    return Ranking(study, metric, base.name, entries, cross_validated=metrics.get("split") == "given")


def _differs(base: Run, run: Run, study: str) -> bool:
    metrics = run.metrics(study)
    return bool(metrics) and (metrics != base.metrics(study) or bool(param_changes(base, run, study)))


def _baseline(base: Run, study: str, key: tuple[str, str]) -> Entry:
    value = estimates(base.metrics(study), cross_validated=True).get(key, {}).get("value")
    result = Change(*key, value, value, verdict=BASELINE)
    return Entry(base.name, result, [], is_invented(base.metrics(study)), test_score=_test_score(base, study, key))


def _entry(base: Run, run: Run, study: str, key: tuple[str, str]) -> Entry:
    comparison = compare_study(base, run, study, only=key)
    entry = Entry(run.name, comparison.changes[0], param_changes(base, run, study), comparison.made_sample)
    entry.reason, entry.notes, entry.test_score = comparison.reason, comparison.notes, _test_score(run, study, key)
    if any(change.path.startswith(f"studies.{study}.decision") for change in entry.params):
        entry.notes.append(f"These scores leave its decision rule out. See: wordlab compare {base.name} {run.name}")
    return entry


def _ranked(entries: list[Entry], sign: int) -> list[Entry]:
    """By the gain over the baseline, since a run on other data is scored only on the rows that it shares with it."""
    judged = [entry for entry in entries if entry.result.verdict != NO_VERDICT and entry.result.b is not None]
    gains = [sign * rounded(entry.result.change or 0.0) for entry in judged]
    for entry, gain in zip(judged, gains, strict=True):
        entry.rank = 1 + sum(other > gain for other in gains)
    return sorted(entries, key=lambda entry: (entry.rank is None, entry.rank or 0))


def _test_score(run: Run, study: str, key: tuple[str, str]) -> float | None:
    metrics = run.metrics(study)
    return estimates(metrics).get(key, {}).get("value") if metrics.get("split") == "given" else None
