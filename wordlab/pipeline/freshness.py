"""Whether what a command is about to open is the run that dvc.lock records, and whether that run is up to date."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from wordlab.pipeline.lock import Lock, text_hash
from wordlab.pipeline.stage_settings import STUDY_STAGES, Settings, data_file, settings_file
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import FINGERPRINTS, corpus_folder
from wordlab.runtime.terminal import remark

DONE_BY = {"vectorize": "counted", "search": "searched", "train": "trained", "evaluate": "evaluated"}
SETTINGS_CHANGED = "params.yaml or your code has changed"


@dataclass
class Workspace:
    root: Path
    home: Path | None = None  # where the user's data lies, if `root` is an experiment's temporary copy

    @cached_property
    def lock(self) -> Lock:
        return Lock(self.root)

    @cached_property
    def settings(self) -> Settings:
        return Settings(self.root)

    def require(self, stage: str, paths: Iterable[Path]) -> None:
        """Refuse unless `paths`, relative to the project, are what `stage` read or wrote in the recorded run.

        If the data or the settings have moved on since that run, say so.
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
            if recorded != self._last_written(stage, path):
                raise WordlabError(f"{subject} was {DONE_BY.get(verb, 'run')} before {path} changed. Run: {rerun}")
            if recorded != (present := self.lock.present(path)):
                fault = "is from another run than the one that dvc.lock records" if present else "is missing"
                raise WordlabError(
                    f"{subject}: {path} {fault}. Run: dvc checkout --with-deps {stage}\n"
                    f"If DVC's cache lacks that run, fetch it with `dvc pull`, or make it again with `{rerun}`."
                )
        if verb in DONE_BY and (change := self.moved_on(name, verb)):
            remark(f"Note: {change} since study {name} was {DONE_BY[verb]}. To bring it up to date, run: {rerun}")

    def moved_on(self, study: str, last: str = "evaluate") -> str | None:
        """What has changed since the study's stages up to `last` ran, as in "the data has changed"; None if nothing."""
        if study not in self.settings.studies:
            return None
        corpus = self.settings.studies[study]["corpus"]
        own_stages = [f"{verb}@{study}" for verb in STUDY_STAGES[: STUDY_STAGES.index(last) + 1]]
        stages = [stage for stage in (*self.settings.corpus_stages(corpus), *own_stages) if stage in self.lock.stages]
        for stage in stages:
            if self._differs(stage, settings_file(stage), self.settings.fingerprint(stage)):
                return SETTINGS_CHANGED
        if corpus in self.settings.own_corpora:
            digests = self.settings.data_fingerprint(corpus, self.home or self.root)
            if digests and self._differs(f"read@{corpus}", data_file(corpus), digests):
                return "the data has changed"
        for stage in stages:
            for path, recorded in self.lock.stages[stage].deps.items():
                if not Path(path).is_relative_to(FINGERPRINTS) and recorded != self._last_written(stage, Path(path)):
                    return "the data has changed" if Path(path) == corpus_folder(corpus) else f"{path} has changed"
        return None

    def _differs(self, stage: str, file: Path, content: str) -> bool:
        return self.lock.recorded(stage, file) not in (None, text_hash(content))

    def _last_written(self, stage: str, path: Path) -> str | None:
        """The hash of `path` when it was last written, by whichever of the stages that lead to `stage` writes it."""
        name = stage.partition("@")[2]
        corpus_stages = self.settings.corpus_stages(path.name)
        for writer in (*(f"{verb}@{name}" for verb in STUDY_STAGES), *corpus_stages):
            if writer in self.lock.stages and path.as_posix() in self.lock.stages[writer].outs:
                return self.lock.recorded(writer, path)
        return self.lock.recorded(stage, path)
