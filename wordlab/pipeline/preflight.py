"""What the first stage does before any other runs: it checks that the run is safe, and writes the fingerprints."""

from pathlib import Path

from wordlab.pipeline import git
from wordlab.pipeline.freshness import Workspace
from wordlab.pipeline.headlines import write_headlines
from wordlab.pipeline.stage_code import code_fingerprints
from wordlab.pipeline.stage_settings import Settings, data_file, settings_file
from wordlab.pipeline.stored_answers import note_left_out_answers
from wordlab.pipeline.stored_table import missing_source_notice, recorded_fingerprint
from wordlab.pipeline.stray_files import check_apart, check_no_strays, stage_outputs
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.layout import FINGERPRINTS, StudyPaths
from wordlab.runtime.terminal import remark
from wordlab.runtime.user_code import own_code


def preflight(home: Path) -> None:
    """Run in the project's folder, or in a queued experiment's copy of `home`."""
    workspace = Workspace(Path(), home)
    _guard_corpora(workspace.settings, home.resolve())
    if ".dvc" not in Path.cwd().parts:  # an experiment's copy holds no file of the user's, and would be hashed whole
        check_no_strays(workspace, stage_outputs(workspace.settings), "Move it elsewhere, then run again.")
    _check_own_code(workspace.settings, home.resolve())
    for corpus in workspace.settings.own_corpora:
        note_left_out_answers(corpus)
    fingerprints = _fingerprints(workspace, home)
    with atomic_folder(FINGERPRINTS) as out:
        for path, content in fingerprints.items():
            (file := out / path.relative_to(FINGERPRINTS)).parent.mkdir(exist_ok=True)
            file.write_text(content, "utf-8", newline="\n")
    # A run may fail, or leave some studies out. It must not then show an earlier run's scores as its own.
    write_headlines(name for name in workspace.settings.study_names if _is_current(name, workspace, fingerprints))
    Path("data/results").mkdir(exist_ok=True)  # the report reads it, studies or none


def _guard_corpora(settings: Settings, home: Path) -> None:
    outputs = stage_outputs(settings)
    for corpus in settings.own_corpora:
        for given in settings.inputs(corpus):
            source = home / Path(given).expanduser()
            check_apart(source, home, outputs)
            place = source.parent.resolve() / source.name  # a link keeps its name
            for note in git.keep_out(home, place) if source.exists() else ():
                remark(note)


def _check_own_code(settings: Settings, home: Path) -> None:
    """An experiment holds only the files that git tracks."""
    code = own_code(settings.values, home)
    for data in map(Path, code.data):
        if not data.exists():
            raise WordlabError(
                f"This experiment lacks {data}, which your code reads. Run: git add --force {data}\n"
                f"If it is large or private, run instead: dvc add {data} && git add {data}.dvc"
            )
    for name in sorted(file.relative_to(home) for file in code.files.values()):
        if not name.exists():
            raise WordlabError(f"This experiment lacks {name}, which git does not track. Run: git add {name}")
        if not git.tracked_files(Path(), name.as_posix()):
            remark(f"Note: git does not track {name} yet, so experiments will lack it. Run: git add {name}")


def _fingerprints(workspace: Workspace, home: Path) -> dict[Path, str]:
    settings = workspace.settings
    code = code_fingerprints({study["task"] for study in settings.studies.values()})
    contents = {FINGERPRINTS / "code" / name: digest for name, digest in code.items()}
    contents |= {settings_file(stage): settings.fingerprint(stage) for stage in settings.stages()}
    contents |= {data_file(corpus): "built in\n" for corpus in settings.values["corpora"]}
    for corpus in settings.own_corpora:
        digests = settings.data_fingerprint(corpus, home)
        # A missing file is for that corpus's own stage to report: the run may not need it.
        if missing := settings.missing_input(corpus, home):
            digests = recorded_fingerprint(workspace, corpus)
            if digests:
                remark(missing_source_notice(corpus, missing))
        contents[data_file(corpus)] = digests or "missing\n"
    return contents


def _is_current(study: str, workspace: Workspace, fingerprints: dict[Path, str]) -> bool:
    """Whether the study's metrics were written with these fingerprints. If not, DVC writes them again when asked."""
    writers = workspace.lock.writers_of(StudyPaths(study).metrics)
    return any(not workspace.changes_since(stage, lambda path: fingerprints.get(path, "")) for stage in writers)
