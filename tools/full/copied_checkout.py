"""Turns a runs/full that is a copy of the checkout, as release 0.3.0 and earlier left it, into an ordinary project."""

import os
import re
import shutil
from pathlib import Path

from ruamel.yaml import YAML

from tools.full.shell import PROJECT, commit, run
from wordlab.project import yaml_editor
from wordlab.runtime.files import atomic, remove
from wordlab.runtime.layout import cache_folder

COPIED_STAGES = (
    *("fingerprint", "fingerprint_code", "download", "preprocess", "read", "vectorize"),
    *("search", "train", "evaluate", "baselines", "tabulate", "report"),
)


def is_copied_checkout() -> bool:
    return (PROJECT / "wordlab/__init__.py").is_file()


def make_ordinary() -> None:
    """Each step can be repeated, so a run that was cut short goes on. `wordlab upgrade` does the rest."""
    commit("Keep the copy of the checkout as it was")
    _rewrite("dvc.yaml", _with_installed_stages((PROJECT / "dvc.yaml").read_text("utf-8")))
    _rewrite("params.yaml", _with_absolute_paths((PROJECT / "params.yaml").read_text("utf-8")))
    _share_downloads()
    for name in COPIED_STAGES:
        remove(PROJECT / f"stages/{name}.py")
    if not [file for file in (PROJECT / "stages").glob("*") if not file.name.startswith("__")]:
        remove(PROJECT / "stages")
    remove(PROJECT / "wordlab")
    run("wordlab", "upgrade", "--quiet")
    commit("Run the installed wordlab in place of a copy")
    print(f"{PROJECT} now runs the checkout's code. Its own copy of that code is kept in its git history.")


def _with_installed_stages(pipeline: str) -> str:
    return re.sub(rf"-m stages\.({'|'.join(COPIED_STAGES)})\b", r"-m wordlab.stages.\1", pipeline)


def _with_absolute_paths(params: str) -> str:
    """The copy took the paths of your own files to start at the checkout. A project starts them at itself."""
    for name, corpus in (YAML(typ="safe").load(params).get("own_corpora") or {}).items():
        for key in ("path", "test", "metadata"):
            if corpus.get(key) and not Path(corpus[key]).expanduser().is_absolute():
                params = yaml_editor.assign(params, ("own_corpora", name, key), str(Path(corpus[key]).absolute()))
    return params


def _share_downloads() -> None:
    """The copy kept its downloads in the checkout's cache, and fetching the books again would take hours."""
    theirs, ours = (cache_folder(root) / "downloads" for root in (Path.cwd(), PROJECT))
    if theirs.is_dir():
        shutil.copytree(theirs, ours, copy_function=_link, dirs_exist_ok=True)


def _link(original: str, copy: str) -> None:
    if not Path(copy).exists():
        try:
            os.link(original, copy)
        except OSError:  # another disk, or one without hard links
            shutil.copy2(original, copy)


def _rewrite(name: str, text: str) -> None:
    with atomic(PROJECT / name) as partial:
        partial.write_text(text, "utf-8", newline="\n")
