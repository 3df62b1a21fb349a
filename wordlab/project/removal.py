"""Takes a corpus or a study out of a project, with all that the pipeline made from it."""

from contextlib import chdir, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wordlab.pipeline.dvc_cache import DvcCache
from wordlab.pipeline.freshness import Workspace
from wordlab.pipeline.headlines import write_headlines
from wordlab.pipeline.lock_repair import drop_records
from wordlab.pipeline.stage_outputs import corpus_outputs, study_outputs
from wordlab.pipeline.stage_settings import CORPUS_STAGES, STUDY_STAGES, is_name
from wordlab.pipeline.stray_files import unexplained_files
from wordlab.project import yaml_editor
from wordlab.project.built_in import BASELINES, BASELINES_CORPORA, BASELINES_STAGES
from wordlab.project.params_file import edit_params
from wordlab.report.dvc_plots import define_plots
from wordlab.runtime import store, written
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.files import atomic, read_json, remove
from wordlab.runtime.layout import (
    PIPELINE_FOLDERS,
    REPORT,
    SUMMARY,
    StudyPaths,
    answers_file,
    corpus_folder,
    journal_of,
)


@dataclass
class Removal:
    """What `wordlab remove NAME` takes out. It is worked out first, so that the user can be asked."""

    workspace: Workspace
    corpus: str | None
    studies: list[str]

    @classmethod
    def of(cls, name: str, root: Path) -> Self:
        """A corpus goes with every study of it; a study alone leaves its corpus.

        The name may also be one that was deleted from params.yaml by hand, and whose files are still there.
        """
        workspace = Workspace(root)
        settings = workspace.settings
        corpora = settings.values["corpora"] | settings.own_corpora

        known = list(dict.fromkeys([*corpora, *settings.study_names]))
        # Many file systems ignore case, and would give a listed name's files for another spelling of it.
        is_unlisted = is_name(name) and name.lower() not in map(str.lower, [*known, SUMMARY.stem])

        def has_left(outputs: list[Path]) -> bool:
            return bool(is_unlisted) and any((root / output).exists() for output in outputs)

        if name in corpora or has_left(corpus_outputs(name, built_in=True)):
            return cls(workspace, name, _studies_of(name, workspace))
        if name in settings.study_names or has_left(study_outputs(name)):
            return cls(workspace, None, [name])
        raise WordlabError(f"There is no corpus or study '{name}'. {choices(name, known)}")

    @property
    def own_files(self) -> list[str]:
        """The user's files that belong to the corpus. They stay."""
        if self.corpus is None:
            return []
        settings, answers = self.workspace.settings, answers_file(self.corpus)
        inputs = settings.inputs(self.corpus) if self.corpus in settings.own_corpora else []
        kept = [file for file in (answers, journal_of(answers)) if (self.workspace.root / file).exists()]
        return [*inputs, *(file.as_posix() for file in kept)]

    def carry_out(self) -> list[Path]:
        """Returns the files of the user's that lay among the outputs, and were left there.

        The records in dvc.lock go last, so that an interrupted removal can be repeated.
        """
        root, settings = self.workspace.root, self.workspace.settings
        outputs = [output for study in self.studies for output in study_outputs(study)]
        outputs += corpus_outputs(self.corpus, built_in=self.corpus not in settings.own_corpora) if self.corpus else []
        of_stages = self._recorded_files(outputs)
        strays = {
            output: [file for file in unexplained_files(self.workspace, output) if file not in of_stages]
            for output in outputs
        }
        remaining = [name for name in settings.study_names if name not in self.studies]

        edit_params(root, self._without_entries)
        if BASELINES in self.studies:
            _remove_stages(root / "dvc.yaml", BASELINES_STAGES)
        for output, spared in strays.items():
            _delete(output, spared, root)
        if self.corpus:
            store.forget(self.corpus, root)
        _renew_overviews(root, remaining)
        drop_records(root, self._stages())
        return [file for spared in strays.values() for file in spared]

    def _recorded_files(self, outputs: list[Path]) -> set[Path]:
        """The files that the recorded run wrote. They tell a stage's files from the user's after a clone or a pull."""
        lock, cache = self.workspace.lock, DvcCache(self.workspace.root)
        stages = [stage for stage in self._stages() if stage != "report"]
        files = {
            Path(name) for stage in stages for output in outputs for name in cache.files_under(lock, stage, output)
        }
        # DVC keeps no list of a study's plots, but each is a copy of one of its results.
        for paths in map(StudyPaths, self.studies):
            files |= {paths.plots / file.name for file in files if file.parent == paths.results}
        return files

    def _without_entries(self, text: str) -> str:
        values = self.workspace.settings.values
        for section, names in (("studies", self.studies), ("corpora", [self.corpus]), ("own_corpora", [self.corpus])):
            text = yaml_editor.remove(text, [section], [name for name in values[section] if name in names])
        for name in set(self.studies) & set(self.workspace.settings.standalone):
            text = yaml_editor.replace(text, [name], f"{name}: null\n")
        return text

    def _stages(self) -> list[str]:
        of_studies = [f"{verb}@{study}" for study in self.studies for verb in STUDY_STAGES]
        of_corpus = [f"{verb}@{self.corpus}" for verb in CORPUS_STAGES] if self.corpus else []
        return [*of_corpus, *of_studies, *(BASELINES_STAGES if BASELINES in self.studies else ()), "report"]


def _studies_of(corpus: str, workspace: Workspace) -> list[str]:
    """Those that params.yaml gives it, and those that have left params.yaml but were run on it."""
    studies, lock = workspace.settings.studies, workspace.lock
    listed = [name for name, study in studies.items() if study["corpus"] == corpus]
    readers = [stage for stage in lock.stages if lock.recorded(stage, corpus_folder(corpus))]
    former = [stage.partition("@")[2] for stage in readers if stage.partition("@")[0] in STUDY_STAGES]
    reads_it = BASELINES in workspace.settings.standalone and corpus in BASELINES_CORPORA
    return [*listed, *sorted(set(former) - set(studies)), *([BASELINES] if reads_it else [])]


def _delete(output: Path, spared: list[Path], root: Path) -> None:
    """Delete an output, what a killed stage left of it, and then the folders that are empty."""
    if spared:
        for file in {output / name for name in written.names_in(root / output)} - set(spared):
            remove(root / file)
    else:
        remove(root / output)
    remove(root / written.note_file(output))
    for path in (output, *output.parents):
        if path in PIPELINE_FOLDERS:
            break
        remove(root / path.with_name(f".partial.{path.name}"))
        with suppress(OSError):
            (root / path).rmdir()


def _remove_stages(file: Path, names: tuple[str, ...]) -> None:
    text = file.read_text("utf-8")
    present = [name for name in names if name in yaml_editor.keys_of(text, ["stages"])]
    with atomic(file.resolve()) as partial:
        partial.write_text(yaml_editor.remove(text, ["stages"], present), "utf-8", newline="\n")


def _renew_overviews(root: Path, studies: list[str]) -> None:
    """The report quotes texts, so it goes until the next run makes it anew."""
    remove(root / REPORT)
    with chdir(root):
        if SUMMARY.exists():
            write_headlines(name for name in studies if name in read_json(SUMMARY))
        if (REPORT.parent / "dvc.yaml").exists():
            define_plots(REPORT.parent, studies)
