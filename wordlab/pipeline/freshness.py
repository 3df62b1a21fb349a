"""Whether what a command is about to open is the run that dvc.lock records, and whether that run is up to date."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from wordlab.pipeline.dvc_cache import DvcCache
from wordlab.pipeline.hashes import present_hash, text_hash
from wordlab.pipeline.lock import Hashes, Lock
from wordlab.pipeline.stage_settings import STUDY_STAGES, Settings, data_file, settings_file
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import FINGERPRINTS, corpus_folder
from wordlab.runtime.terminal import remark

DONE_BY = {"vectorize": "counted", "search": "searched", "train": "trained", "evaluate": "evaluated"}


class Change(StrEnum):
    """Why a stage's result is out of date. The first three are named for the folders of data/fingerprints."""

    CODE = "wordlab or one of its libraries has changed"
    SETTINGS = "params.yaml or your code has changed"
    DATA = "the data has changed"
    EARLIER_STAGE = "an earlier stage has run again"


@dataclass
class Workspace:
    """A project as it lies on disk now, set beside the run that its dvc.lock records."""

    root: Path
    home: Path | None = None  # where the user's data lies, if `root` is an experiment's temporary copy

    @cached_property
    def lock(self) -> Lock:
        return Lock.of(self.root)

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.root)

    def holds(self, stage: str, path: Path) -> bool:
        """Whether `path` is as `stage` read or wrote it in the recorded run, whatever else has been put there."""

        def is_present(hashes: Hashes) -> bool:
            return bool(hashes) and all(present_hash(self.root, name) == md5 for name, md5 in hashes.items())

        whole = self.lock.recorded(stage, path)
        return is_present(whole) or is_present(DvcCache(self.root).files_under(self.lock, stage, path))

    def require(self, stage: str, paths: Iterable[Path]) -> None:
        """Refuse unless `paths`, relative to the project, are what `stage` read or wrote in the recorded run.

        If the data or the settings have changed since that run, say so.
        """
        if not (self.root / "dvc.yaml").exists():
            return  # without a pipeline, nothing is recorded and no other run can have been checked out
        verb, _, name = stage.partition("@")
        rerun = f"dvc repro evaluate@{name}" if verb in DONE_BY else f"dvc repro {stage}"
        subject = f"Study {name or stage}"
        if stage not in self.lock.stages:
            raise WordlabError(f"{subject} has not been {DONE_BY.get(verb, 'run')} yet. Run: {rerun}")
        for path in paths:
            recorded = self.lock.recorded(stage, path)
            if self._rewritten(recorded):
                raise WordlabError(f"{subject} was {DONE_BY.get(verb, 'run')} before {path} changed. Run: {rerun}")
            if not self.holds(stage, path):
                is_there = any((self.root / each).exists() for each in recorded)
                fault = "is from another run than the one that dvc.lock records" if is_there else "is missing"
                raise WordlabError(
                    f"{subject}: {path} {fault}. Run: dvc checkout --with-deps {stage}\n"
                    f"If DVC's cache lacks that run, fetch it with `dvc pull`, or make it again with `{rerun}`."
                )
        if verb in DONE_BY and (change := self.stale_reason(name, verb)):
            remark(f"Note: {change} since study {name} was {DONE_BY[verb]}. To bring it up to date, run: {rerun}")

    def stale_reason(self, study: str, last: str = "evaluate") -> Change | None:
        """What the user has changed since the study's stages, up to `last`, ran. None if the study is current."""
        if study not in self.settings.studies:
            return None
        corpus = self.settings.studies[study]["corpus"]
        own_stages = [f"{verb}@{study}" for verb in STUDY_STAGES[: STUDY_STAGES.index(last) + 1]]
        stages = [stage for stage in (*self.settings.corpus_stages(corpus), *own_stages) if stage in self.lock.stages]
        current: dict[Path, str | None] = {settings_file(stage): self.settings.fingerprint(stage) for stage in stages}
        if corpus in self.settings.own_corpora:
            current[data_file(corpus)] = self.settings.data_fingerprint(corpus, self.home or self.root)
        changes = {change for stage in stages for change in self.changes_since(stage, current.get)}
        for stage in stages:
            for path in self._rewritten(self.lock.stages[stage].deps):
                changes.add(Change.DATA if Path(path).is_relative_to(corpus_folder(corpus)) else Change.EARLIER_STAGE)
        return next((change for change in Change if change in changes), None)

    def changes_since(self, stage: str, current: Callable[[Path], str | None]) -> set[Change]:
        """Which of the fingerprints that `stage` ran with differ now. `current` gives None for one not to be judged."""
        changes = set()
        for name, md5 in self.lock.recorded(stage, FINGERPRINTS).items():
            content, kind = current(Path(name)), Path(name).parent.name
            if content is not None and text_hash(content) != md5:
                changes.add(Change.__members__.get(kind.upper(), Change.DATA))
        return changes

    @cached_property
    def last_written(self) -> Hashes:
        """Each output's hash when it was last written. dvc.lock also keeps the records of removed stages."""
        listed = set(self.settings.stages())
        records = (record for stage, record in self.lock.stages.items() if stage in listed or "@" not in stage)
        return {path: md5 for record in records for path, md5 in record.outs.items()}

    def _rewritten(self, recorded: Hashes) -> list[str]:
        """Those of the paths that an earlier stage has written anew since they were recorded."""
        return [path for path, md5 in recorded.items() if self.last_written.get(path, md5) != md5]
