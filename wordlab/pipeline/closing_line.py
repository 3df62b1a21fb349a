"""The line that closes a study's run: its scores, led by the system whose settings differ from the last commit's."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from wordlab.params.changes import OURS, changed_keys, touched_systems, usual_recipe
from wordlab.pipeline import git
from wordlab.pipeline.headlines import recipe_scores, rule_scores
from wordlab.report.wording import INVENTED_SAMPLE
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import StudyPaths

Figures = Mapping[str, float | None]


@dataclass
class SinceLastCommit:
    """A project's settings and scores, beside those of its last commit, which is where an experiment starts from."""

    root: Path = Path()

    def closing_line(self, study: str) -> str:
        """For example, "books: recipe published, accuracy 0.464 (was 0.696); ours 0.933"."""
        metrics, touched = read_json(StudyPaths(study, self.root).metrics), self._touched(study)
        now, before = _figures(metrics), self._committed_figures(study)
        moved = [system for system in now if now[system] != before.get(system, now[system])]
        usual = usual_recipe(recipe_scores(metrics)) or OURS
        first, *others = (name for name in dict.fromkeys([*touched, *moved, OURS, usual]) if name in now)

        def described(system: str) -> str:
            figures = _described(now[system], before.get(system, {}), named=system == first)
            if system == OURS:
                return figures if system == first else f"ours {figures}"
            return f"recipe {system}{',' * (system == first)} {figures}"

        marked = f" ({INVENTED_SAMPLE})" if metrics["data"]["origin"] == "made" else ""
        return f"{study}: {'; '.join(map(described, [first, *others]))}{marked}"

    def has_changed(self, study: str) -> bool:
        """Whether the last commit has scores of the study, and its settings or scores differ now."""
        before = self._committed_figures(study)
        now = _figures(read_json(StudyPaths(study, self.root).metrics))
        return bool(before) and (now != before or bool(self._touched(study)))

    def _touched(self, study: str) -> list[str]:
        before, now = (studies.get(study) for studies in self._studies)
        if not (isinstance(before, Mapping) and now):
            return []
        return touched_systems(now, [change.path for change in changed_keys(before, now)])

    @cached_property
    def _studies(self) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
        """The section `studies` of params.yaml, as it was committed and as it is."""
        yaml = YAML(typ="safe")
        now = yaml.load((self.root / "params.yaml").read_bytes()).get("studies") or {}
        try:
            return dict(yaml.load(git.committed_text(self.root, "params.yaml"))["studies"]), now
        except (YAMLError, LookupError, TypeError, ValueError):  # no commit, or one with a damaged file
            return {}, now

    def _committed_figures(self, study: str) -> dict[str, Figures]:
        try:
            return _figures(json.loads(git.committed_text(self.root, StudyPaths(study).metrics.as_posix())))
        except (LookupError, TypeError, ValueError):  # the study had not run
            return {}


def _figures(metrics: Mapping[str, Any]) -> dict[str, Figures]:
    """Each system's figures, by their names."""
    under_rule = {f"{name} under its rule": value for name, value in rule_scores(metrics).items()}
    metric = next(iter(metrics["headline"]), "")
    return {OURS: metrics["headline"] | under_rule} | {
        name: {metric: value} for name, value in recipe_scores(metrics).items()
    }


def _described(now: Figures, before: Figures, named: bool) -> str:
    """A line names the headline metric only once, for its first system."""
    parts = []
    for place, (name, value) in enumerate(now.items()):
        was = f" (was {_number(before[name])})" if before.get(name, value) != value else ""
        parts.append(f"{name} " * (named or place > 0) + _number(value) + was)
    return ", ".join(parts)


def _number(value: float | None) -> str:
    return "none" if value is None else f"{value:.4g}"
