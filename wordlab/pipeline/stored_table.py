"""Going on without an own corpus's files, from the table that DVC keeps of it, as a colleague does after `dvc pull`."""

from pathlib import Path

from wordlab.pipeline.dvc_cache import DvcCache
from wordlab.pipeline.freshness import Workspace
from wordlab.pipeline.stage_settings import data_file, settings_file
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import corpus_folder


def recorded_fingerprint(workspace: Workspace, corpus: str) -> str | None:
    """Of the files that the stored table was read from. With it, `read` sees no change and does not run."""
    stored = DvcCache(workspace.root).find(workspace.lock, f"read@{corpus}", data_file(corpus))
    return workspace.settings.with_answers(corpus, stored.read_text("utf-8")) if stored else None


def missing_source_notice(corpus: str, missing: str) -> str:
    return f"Corpus {corpus}: there is no {missing} here, so the run goes on from the table that DVC keeps of it."


def restore_table(workspace: Workspace, corpus: str, missing: str, out: Path) -> None:
    """For when `read` runs all the same, as it does after an upgrade of a library."""
    stage, lock = f"read@{corpus}", workspace.lock
    absent = f"There is no file or folder {missing}"
    if stage not in lock.stages:
        raise WordlabError(f"{absent}. Put it back, or mend own_corpora in params.yaml.")
    if workspace.changes_since(stage, {settings_file(stage): workspace.settings.fingerprint(stage)}.get):
        raise WordlabError(
            f"{absent}, and the table that DVC keeps of it was read with other settings. "
            f"Put it back, or undo the change to own_corpora.{corpus} in params.yaml."
        )
    if not DvcCache(workspace.root).copy(lock, stage, corpus_folder(corpus), out):
        raise WordlabError(f"{absent}. Put it back, or fetch the table that was read from it: dvc pull")
