"""Files of the user's that lie where a stage writes. DVC deletes a stage's outputs, whole, before the stage runs."""

from collections.abc import Iterable
from pathlib import Path

from wordlab.pipeline import git
from wordlab.pipeline.dvc_cache import DvcCache
from wordlab.pipeline.freshness import Workspace
from wordlab.pipeline.hashes import content_hash, present_hash
from wordlab.pipeline.outputs import lies_in
from wordlab.pipeline.stage_outputs import corpus_outputs, study_outputs
from wordlab.pipeline.stage_settings import Settings
from wordlab.runtime import written
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import FINGERPRINTS


def stage_outputs(settings: Settings) -> list[Path]:
    """The outputs of every corpus and study in params.yaml."""
    corpora = dict.fromkeys(settings.values["corpora"], True) | dict.fromkeys(settings.own_corpora, False)
    of_corpora = [output for name, built_in in corpora.items() for output in corpus_outputs(name, built_in)]
    return [*of_corpora, *(output for name in settings.study_names for output in study_outputs(name))]


def check_apart(source: Path, root: Path, outputs: Iterable[Path]) -> None:
    """Refuse a corpus that lies in one of `outputs`, or that is a folder holding one."""
    for output in (FINGERPRINTS, *outputs):
        if lies_in(source, root / output) or (root / output).resolve().is_relative_to(source.resolve()):
            raise WordlabError(
                f"The pipeline writes and deletes {output}, and {source.name} would be lost or changed with it. "
                "Move your data to a folder of its own."
            )


def check_no_strays(workspace: Workspace, outputs: Iterable[Path], remedy: str) -> None:
    """Refuse if one of `outputs` holds a file that would be lost with it."""
    for output in outputs:
        if strays := strays_in(workspace, output):
            raise WordlabError(
                f"The pipeline deletes and rewrites {output}, but it did not write {strays[0]}, which would be lost. "
                + remedy
            )


def strays_in(workspace: Workspace, output: Path) -> list[Path]:
    """The files of an output that no stage wrote, and that neither DVC nor git could bring back."""
    if not (unknown := unexplained_files(workspace, output)):
        return []
    root = workspace.root
    restorable, cache = git.restorable_files(root, output.as_posix()), DvcCache(root)
    return [file for file in unknown if file.as_posix() not in restorable and not cache.file(content_hash(root / file))]


def unexplained_files(workspace: Workspace, output: Path) -> list[Path]:
    """The files of an output that no stage has noted as its own, unless the output is just as dvc.lock records it."""
    root, lock = workspace.root, workspace.lock
    unknown = set(written.names_in(root / output)) - written.noted(output, root)
    if not unknown:
        return []
    recorded = [lock.stages[stage].outs[output.as_posix()] for stage in lock.writers_of(output)]
    return [] if present_hash(root, output) in recorded else [output / name for name in sorted(unknown)]
