"""Runs of a project, read where they lie: in the workspace, a git revision or a DVC experiment."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from dvc.exceptions import DvcException, NotDvcRepoError
from dvc.repo import Repo
from dvc.repo.experiments.utils import exp_refs
from dvc.scm import Git, resolve_rev
from ruamel.yaml import YAML, YAMLError

from wordlab.pipeline.dvc_cache import DvcCache
from wordlab.pipeline.home import NO_PROJECT
from wordlab.pipeline.stage_settings import standalone_studies
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.layout import StudyPaths

WORKSPACE = "workspace"


@dataclass
class Run:
    name: str
    repo: Repo
    commit: str | None = None  # None for the workspace

    @cached_property
    def params(self) -> dict[str, Any]:
        """As written, not validated: an old revision may follow an old schema."""
        return self._parse(Path("params.yaml"), YAML(typ="safe").load)

    @cached_property
    def stages(self) -> dict[str, Any]:
        """What DVC recorded of each stage when it last ran."""
        return self._parse(Path("dvc.lock"), YAML(typ="safe").load).get("stages") or {}

    @cached_property
    def cache(self) -> DvcCache:
        return DvcCache(Path(self.repo.root_dir))

    @property
    def studies(self) -> list[str]:
        return [*(self.params.get("studies") or {}), *standalone_studies(self.params)]

    def metrics(self, study: str) -> dict[str, Any]:
        """Empty when the study has not been run. A removed study's file is ignored."""
        metrics = self._parse(StudyPaths(study).metrics, json.loads) if study in self.studies else {}
        return metrics if metrics.get("headline") else {}

    def copy(self, stage: str, folder: Path, part: str, target: Path) -> bool:
        """Copy `part` of a folder that `stage` read or wrote from DVC's cache. False if it is not all there."""
        record = self.stages.get(stage, {})
        hashes = {item["path"]: item.get("md5") for item in record.get("deps", []) + record.get("outs", [])}
        copied = self.cache.copy_folder(hashes.get(folder.as_posix()), target, part)
        return copied and (target / part).exists()

    def _parse(self, path: Path, parser: Callable[[bytes], Any]) -> dict[str, Any]:
        try:
            parsed = parser(self._read(Path(self.repo.root_dir) / path)) or {}
        except FileNotFoundError:
            return {}
        except (YAMLError, ValueError):
            parsed = None
        if not isinstance(parsed, dict):
            raise WordlabError(f"{path} is damaged in {self.name}. Mend it, or compare another revision.")
        return parsed

    def _read(self, path: Path) -> bytes:
        if self.commit is None:
            return path.read_bytes()
        scm = self.repo.scm
        return scm.get_fs(self.commit).cat_file(path.relative_to(scm.root_dir).as_posix())


@dataclass
class History:
    repo: Repo

    def run(self, name: str) -> Run:
        if name == WORKSPACE:
            return Run(name, self.repo)
        try:
            scm = self.repo.scm
            # A tree or a file has a hash too, so ask for a commit.
            return Run(name, self.repo, resolve_rev(scm, resolve_rev(scm, name) + "^{commit}"))
        except (DvcException, ValueError) as error:
            if "ambiguous" in str(error):
                raise WordlabError(
                    f"Several experiments are named '{name}'. Give a hash from: dvc exp list --all-commits"
                ) from None
            if name in Run(WORKSPACE, self.repo).studies:
                raise WordlabError(f"'{name}' is a study, not a run. Try: wordlab compare --study {name}") from None
            known = [WORKSPACE, "HEAD", *(run.name for run in self.experiments())]
            raise WordlabError(
                f"'{name}' is neither a git revision nor a finished experiment (`dvc queue status` lists "
                f"those that wait or failed). {choices(name, known)}"
            ) from None

    def experiments(self) -> list[Run]:
        """The finished experiments of every commit, by name. A name used twice gets its hash."""
        scm = self.repo.scm
        commits = sorted((ref.name, scm.get_ref(str(ref))) for ref in exp_refs(scm))
        uses = Counter(name for name, _ in commits)
        return [Run(name if uses[name] == 1 else f"{name} {sha[:7]}", self.repo, sha) for name, sha in commits]


@contextmanager
def open_history() -> Iterator[History]:
    """The project that holds the current folder."""
    try:
        repo = Repo()
    except NotDvcRepoError:
        raise WordlabError(NO_PROJECT) from None
    except DvcException as error:
        raise WordlabError(f"DVC cannot open this project: {error}. `dvc doctor` shows its set-up.") from None
    with repo:
        if not isinstance(repo.scm, Git) or repo.scm.no_commits:
            raise WordlabError("There is no git commit to compare with. Commit a run first: git add . && git commit")
        yield History(repo)
