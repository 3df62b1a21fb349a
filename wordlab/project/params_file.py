"""Changing params.yaml: one command at a time, whole or not at all."""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from ruamel.yaml import YAML

from wordlab.runtime.files import atomic
from wordlab.runtime.layout import cache_folder
from wordlab.tasks.load import check_params


def edit_params(root: Path, edit: Callable[[str], str]) -> None:
    """Replace the file's text by `edit(text)`, if that is valid. No other command edits it meanwhile."""
    file = root / "params.yaml"
    lock = (root / ".dvc/tmp" if (root / ".dvc").is_dir() else cache_folder(root)) / "wordlab-params.lock"
    with FileLock(lock):
        line_end = "\r\n" if b"\r\n" in file.read_bytes() else "\n"
        text = edit(file.read_text("utf-8"))
        check_params(YAML(typ="safe").load(text))
        with atomic(file.resolve()) as partial:
            partial.write_text(text, "utf-8", newline=line_end)
