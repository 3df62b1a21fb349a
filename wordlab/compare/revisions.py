"""Runs of a project, read where they lie: in the workspace, a git revision or a DVC experiment."""

import json
import re
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from wordlab.pipeline.dvc_cache import DvcCache
from wordlab.pipeline.git import require_git
from wordlab.pipeline.home import require_project
from wordlab.pipeline.lock import DamagedLock, Lock
from wordlab.pipeline.stage_settings import standalone_studies
from wordlab.report.run_identity import RunIdentity, study_settings
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.layout import StudyPaths

WORKSPACE = "workspace"
# DVC files a finished experiment under the commit that it started from. Its queue has other refs beside these.
EXPERIMENT_REF = re.compile(r"refs/exps/[0-9a-f]{2}/[0-9a-f]{38,}/(?P<name>.+)")


def _git(root: Path, *arguments: str) -> bytes | None:
    """What git prints, or None if it fails."""
    done = subprocess.run(["git", *arguments], cwd=root, capture_output=True)
    return None if done.returncode else done.stdout


@dataclass(eq=False)
class Run:
    """One state of the project. Its small files come from git, and its large ones from DVC's cache."""

    name: str
    cache: DvcCache
    commit: str | None = None  # None for the workspace
    _metrics: dict[str, dict[str, Any]] = field(default_factory=dict, init=False, repr=False)

    @property
    def root(self) -> Path:
        return self.cache.root

    @cached_property
    def params(self) -> dict[str, Any]:
        """As written, not validated: an old revision may follow an old schema."""
        return self._parse(Path("params.yaml"), YAML(typ="safe").load)

    @cached_property
    def lock(self) -> Lock:
        """What DVC recorded of each stage when it last ran."""
        try:
            return Lock.parse(self.read(Path("dvc.lock")) or b"")
        except DamagedLock:
            if self.commit is None:
                raise
            raise self._damaged(Path("dvc.lock")) from None

    @property
    def studies(self) -> list[str]:
        return [*(self.params.get("studies") or {}), *standalone_studies(self.params)]

    @property
    def code(self) -> str:
        return RunIdentity(self.params, {study: self.metrics(study) for study in self.studies}).code

    def settings(self, study: str) -> dict[str, Any]:
        """The study's entry in params.yaml."""
        return study_settings(self.params, study)

    def metrics(self, study: str) -> dict[str, Any]:
        """Empty when the study has not been run. A removed study's file is ignored."""
        if study not in self._metrics:
            metrics = self._parse(StudyPaths(study).metrics, json.loads) if study in self.studies else {}
            self._metrics[study] = metrics if metrics.get("headline") else {}
        return self._metrics[study]

    def cached_file(self, study: str, path: Path) -> Path | None:
        """A file that the study's evaluation read or wrote, if DVC's cache has it."""
        return self.cache.find(self.lock, f"evaluate@{study}", path)

    def copy_cached(self, study: str, folder: Path, target: Path) -> bool:
        """The same for a folder, which is copied to `target`. False if the cache lacks any of it."""
        return self.cache.copy(self.lock, f"evaluate@{study}", folder, target)

    def read(self, path: Path) -> bytes | None:
        """A file that git tracks; None if the run has none."""
        if self.commit is None:
            return (self.root / path).read_bytes() if (self.root / path).is_file() else None
        # With "./" the path starts at the project, which may lie in a subfolder of the repository.
        return _git(self.root, "cat-file", "blob", f"{self.commit}:./{path.as_posix()}")

    def _parse(self, path: Path, parser: Callable[[bytes], Any]) -> dict[str, Any]:
        if (content := self.read(path)) is None:
            return {}
        try:
            parsed = parser(content) or {}
        except (YAMLError, ValueError):
            parsed = None
        if not isinstance(parsed, dict):
            raise self._damaged(path)
        return parsed

    def _damaged(self, path: Path) -> WordlabError:
        return WordlabError(f"{path} is damaged in {self.name}. Mend it, or compare another revision.")


class History:
    """Finds the runs of the project that holds the current folder, by their names."""

    def __init__(self) -> None:
        self.root = require_project(remind=False)
        self.cache = DvcCache(self.root)
        require_git()
        if self._commit("HEAD") is None:
            raise WordlabError("There is no git commit to compare with. Commit a run first: git add . && git commit")

    def run(self, name: str) -> Run:
        if name == WORKSPACE:
            return Run(name, self.cache)
        if commit := self._commit(name):
            return Run(name, self.cache, commit)
        commits = {commit for each, commit in self._experiments if each == name}
        if len(commits) > 1:
            raise WordlabError(f"Several experiments are named '{name}'. Give a hash from: dvc exp list --all-commits")
        # A new clone, as in CI, has most branches only under the name of its remote.
        if commit := commits.pop() if commits else self._commit(f"origin/{name}"):
            return Run(name, self.cache, commit)
        if name in self.run(WORKSPACE).studies:
            raise WordlabError(f"'{name}' is a study, not a run. Try: wordlab compare --study {name}")
        known = [WORKSPACE, "HEAD", *sorted({each for each, _ in self._experiments})]
        raise WordlabError(
            f"'{name}' is neither a git revision nor a finished experiment (`dvc queue status` lists "
            f"those that wait or failed). {choices(name, known)}"
        )

    def experiments(self) -> list[Run]:
        """The finished experiments of every commit, the newest first. A name used twice gets its hash."""
        uses = Counter(name for name, _ in self._experiments)
        return [
            Run(name if uses[name] == 1 else f"{name} {commit[:7]}", self.cache, commit)
            for name, commit in self._experiments
        ]

    @cached_property
    def _experiments(self) -> list[tuple[str, str]]:
        """The name and the commit of each."""
        listed = _git(
            self.root, "for-each-ref", "--sort=-committerdate", "--format=%(objectname) %(refname)", "refs/exps"
        )
        lines = (line.partition(" ") for line in (listed or b"").decode(errors="replace").splitlines())
        return [(match["name"], commit) for commit, _, ref in lines if (match := EXPERIMENT_REF.fullmatch(ref))]

    def _commit(self, revision: str) -> str | None:
        # A tree or a file has a hash too, so ask for a commit.
        found = _git(self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return found.decode().strip() if found else None
