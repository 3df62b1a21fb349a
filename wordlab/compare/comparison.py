"""How a study's metrics moved from one run to another, and whether that is more than noise."""

from dataclasses import dataclass, field, replace
from typing import Any

from wordlab.compare.changes import NO_VERDICT, UNCHANGED, WORSE, Change, Estimate, paired, unpaired
from wordlab.compare.decision_rules import rule_changes, rule_notes, rule_of
from wordlab.compare.held_out import SAVED, cross_validated_split
from wordlab.compare.pairing import Pairing, differ_in_grouping, same_rows
from wordlab.compare.param_changes import is_stale, param_changes, systems_touched
from wordlab.compare.revisions import Run
from wordlab.metrics.table import METRICS
from wordlab.params.changes import OURS, ParamChange
from wordlab.pipeline.freshness import Workspace
from wordlab.runtime.errors import WordlabError, choices

CONSTANT = "majority"  # the system that gives every text the same answer, which no change can improve

Estimates = dict[tuple[str, str], Estimate]  # by system and metric


@dataclass
class StudyComparison:
    """One study in two runs. The first change is that of the system which the changed settings touched."""

    study: str
    made_sample: bool
    verdict: str  # that of the first change
    reason: str | None  # why there is no verdict
    changes: list[Change] = field(default_factory=list)
    texts_differ: bool = False  # though the rows, labels and splits are the same
    rescored: bool = False  # a score is not the recorded one, because the runs scored other rows or in other ways
    notes: list[str] = field(default_factory=list)

    @property
    def moved(self) -> bool:
        return bool(self.reason or self.notes) or any(change.verdict != UNCHANGED for change in self.changes)

    @property
    def regressions(self) -> list[Change]:
        """What `--fail-if-worse` fails on. A recipe that does not lead is only a yardstick, so it does not count."""
        deciding = {OURS, SAVED, *(change.system for change in self.changes[:1])}
        return [change for change in self.changes if change.system in deciding and change.verdict == WORSE]


@dataclass
class Comparison:
    """Two runs: the parameters that differ, and each study's results."""

    a: str
    b: str
    params: list[ParamChange]
    studies: list[StudyComparison]
    a_code: str  # as the top of the run's report has it
    b_code: str


def compare_runs(a: Run, b: Run, study: str | None = None) -> Comparison:
    known = list(dict.fromkeys([*b.studies, *a.studies]))
    if study is not None and study not in known:
        raise WordlabError(f"Neither {a.name} nor {b.name} has a study '{study}'. {choices(study, known)}")
    studies = [compare_study(a, b, name) for name in ([study] if study else known)]
    if not any(each.changes for each in studies):
        raise WordlabError(f"Neither {a.name} nor {b.name} holds results to compare. Run: dvc repro")
    return Comparison(a.name, b.name, param_changes(a, b, study), studies, a.code, b.code)


def compare_study(a: Run, b: Run, study: str, only: tuple[str, str] | None = None) -> StudyComparison:
    """Every metric of the leading system, the decision rule's figures, and the headline of other systems that moved.

    A ranking asks for `only` one system's metric. That is the cross-validated one, even if there are test rows.
    """
    before, after = a.metrics(study), b.metrics(study)
    old, new = (estimates(metrics, cross_validated=bool(only)) for metrics in (before, after))
    systems = [only[0]] if only else affected_systems(a, b, study)
    keys = [only] if only else _worth_showing(old, new, systems)
    changes = [Change(*key, old.get(key, {}).get("value"), new.get(key, {}).get("value")) for key in keys]
    result = StudyComparison(study, is_invented(before) or is_invented(after), NO_VERDICT, None, changes)
    if reason := _not_current(a, b, study):
        return replace(result, reason=reason)
    if before == after:
        same = [replace(change, change=0.0, verdict=UNCHANGED) for change in changes]
        return replace(result, verdict=UNCHANGED, changes=same)

    pairing = Pairing.between(a, b, study, cross_validated=bool(only))
    other_test = _other_test(before, after)
    if pairing is None and other_test:
        return replace(result, reason=other_test)
    for number, (key, change) in enumerate(zip(keys, changes, strict=True)):
        if change.a is None or change.b is None:
            continue
        if pairing and pairing.covers(change.system) and _can_score(change.metric, pairing):
            changes[number] = scored = paired(change, pairing, METRICS[change.metric])
            result.rescored |= (scored.a, scored.b) != (change.a, change.b)
        elif not other_test:
            changes[number] = unpaired(change, old[key], new[key], direction(change.metric, after))
    shown = [change for change in changes if change.system in (OURS, *systems) or change.change]
    result.notes = list(pairing.notes) if pairing else []
    if not only:
        of_rule = rule_changes(before, after, pairing, same_test=not other_test)
        shown = of_rule + shown if systems[0] == SAVED else shown + of_rule
        result.notes += rule_notes(before, after, of_rule)
    result.texts_differ = not other_test and before["digest"] != after["digest"]
    first = shown[0]
    if first.verdict == NO_VERDICT:
        of = "" if first.system == OURS else f" of {first.system}"
        result.reason = f"{a.name if first.a is None else b.name} has no value for {first.metric}{of}"
    return replace(result, verdict=first.verdict, changes=shown)


def affected_systems(a: Run, b: Run, study: str) -> list[str]:
    """The systems that the change from A to B bears on. The first is the one to lead with.

    That is our model whenever its scores moved, since data and code can change as well as parameters.
    """
    before, after = a.metrics(study), b.metrics(study)
    old, new = estimates(before), estimates(after)
    moved = [key[0] for key in new if key in old and key[0] != CONSTANT and old[key]["value"] != new[key]["value"]]
    measured = {system for system, _ in old | new}
    touched = [system for system in systems_touched(a, b, study) if system in measured]
    if OURS in moved:
        return list(dict.fromkeys([OURS, *touched]))
    if rule_of(before) != rule_of(after):
        return [SAVED, *touched]
    return touched or moved[:1] or [OURS]


def estimates(metrics: dict[str, Any], cross_validated: bool = False) -> Estimates:
    """Value, low and high by system and metric, our model's headline first."""
    split = cross_validated_split(metrics) if cross_validated else metrics.get("split")
    by_key = {
        (OURS, name): {"value": value, **metrics.get("intervals", {}).get(name, {})}
        for name, value in (metrics.get("headline", {}) if split == metrics.get("split") else {}).items()
    }
    for system, figures in metrics.get("systems", {}).get(split, {}).items():
        by_key |= {(system, name): estimate for name, estimate in figures.items()}
    return by_key


def is_invented(metrics: dict[str, Any]) -> bool:
    return metrics.get("data", {}).get("origin") == "made"


def direction(metric: str, metrics: dict[str, Any]) -> int:
    """1 where more is better, as it is for NMI and other figures outside the table of metrics; -1 where less is."""
    if metric in METRICS:
        return -1 if METRICS[metric].lower_is_better else 1
    return -1 if metric == metrics.get("metric") and metrics.get("lower_is_better") else 1


def _worth_showing(old: Estimates, new: Estimates, systems: list[str]) -> list[tuple[str, str]]:
    """Every metric of the first of `systems`, and then the headline metric of the others."""
    in_both = [key for key in new if key in old] or list(new or old)
    if not in_both:
        return []
    leader, headline = systems[0], in_both[0][1]
    first = [key for key in in_both if key[0] == leader]
    named = [(system, headline) for system in (*systems, OURS) if system != SAVED]
    others = [key for key in in_both if key[1] == headline and key in old and key in new and old[key] != new[key]]
    others = [key for key in others if key[0] != CONSTANT]
    return list(dict.fromkeys(first + named + others))


def _can_score(metric: str, pairing: Pairing) -> bool:
    return metric in METRICS and pairing.new.kind in METRICS[metric].targets


def _not_current(a: Run, b: Run, study: str) -> str | None:
    """Why a run's results are missing or are not those of its settings; None if both are sound."""
    before, after = a.metrics(study), b.metrics(study)
    if not (before and after):
        return f"no results in {b.name if before else a.name if after else 'either run'}"
    for run in (b, a):
        if is_stale(run, study):
            return f"params.yaml in {run.name} has changed since the last run; run dvc repro"
        if run.commit is None and (change := Workspace(run.root).stale_reason(study)):
            return f"{change} in {run.name} since the last run; run dvc repro"
    if "digest" not in before or "digest" not in after:
        return "a run does not say which data it was measured on"
    return None


def _other_test(before: dict[str, Any], after: dict[str, Any]) -> str | None:
    """Why the two runs' recorded scores do not measure the same thing; None if they do."""
    if differ_in_grouping(before.get("split"), after.get("split")):
        return "only one of the runs keeps groups apart, so their scores answer different questions"
    if not same_rows(before, after):
        return "the data differ"
    if before.get("split") != after.get("split"):
        return "the splits differ"
    return "the targets' scales differ" if before.get("scale") != after.get("scale") else None
