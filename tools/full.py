"""Runs the full profile in a copy of the project, runs/full, and writes docs/results.md from it.

The checkout's params.yaml, dvc.lock, metrics and plots stay those of the quick profile. The copy keeps its own
outputs, so a second run redoes only what has changed.
"""

import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

from ruamel.yaml import YAML

from wordlab.cli.sources import sources
from wordlab.corpora.fetching.fetcher import Origin
from wordlab.pipeline.lock_repair import repair_lock
from wordlab.runtime.errors import WordlabError, plain_errors
from wordlab.runtime.files import remove
from wordlab.tasks.load import load_params
from wordlab.tasks.schema import Params

COPY = Path("runs/full")
PAGE = Path("docs/results.md")
COPIED = (
    *("wordlab", "stages", "dvc.yaml", "data/samples", "data/overrides"),
    *(".dvc/config", ".dvc/.gitignore", ".dvc/plots", ".dvcignore", ".gitignore", ".gitattributes"),
)
# The page's regression study. Its data need a login, so it runs only from a mirror folder that holds them.
PRICES_FILE = "mercari/train.tsv"
PRICES_OPTIONS = (
    "--id train_id --text name --text item_description --category category_name --category brand_name "
    "--category item_condition_id --category shipping --target price --log"
)


def run_full(mirror: str | None = None, study: str | None = None, books: int | None = None) -> None:
    params = load_params()
    corpora = _built_in_corpora(params, study)
    if books is not None and not (books > 0 and "books" in params.corpora):
        raise WordlabError("BOOKS must be a positive number, and needs the corpus `books` in params.yaml.")
    origin = Origin(mirror=mirror or params.mirror)
    if origin.folder:
        origin = Origin(mirror=str(origin.folder.absolute()))
    if corpora:
        sources(corpora, check=True, mirror=origin.mirror)

    _copy_project()
    repair_lock(COPY)
    _write_params(origin.mirror, books)
    if origin.folder and (origin.folder / PRICES_FILE).is_file() and not study and "prices" not in params.studies:
        _run("wordlab", "add", "prices", str(origin.folder / PRICES_FILE), *PRICES_OPTIONS.split())
    if study:
        _run("dvc", "repro", f"evaluate@{study}")
        print(f"See {COPY}/metrics/{study}.json and {COPY}/plots/{study}.")
        return
    _run("dvc", "repro")
    # A run on fewer books is a trial, and leaves the manual's page alone.
    page = COPY / "results.md" if books else PAGE
    _run("wordlab", "results", "--force", "--output", str(page.absolute()))
    print(f"The report is {COPY}/plots/report.html.")


def _built_in_corpora(params: Params, study: str | None) -> list[str]:
    needed = [params.study(study).corpus] if study else list(params.corpora)
    return [name for name in needed if name in params.corpora]


def _copy_project() -> None:
    COPY.mkdir(parents=True, exist_ok=True)
    (COPY.parent / ".gitignore").write_text("*\n")  # the checkout's git and DVC pass the folder by
    for name in COPIED:
        original, copy = Path(name), COPY / name
        remove(copy)
        copy.parent.mkdir(exist_ok=True)
        if original.exists():
            (shutil.copytree if original.is_dir() else shutil.copy2)(original, copy)
    _run("git", "init", "--quiet")


def _write_params(mirror: str | None, books: int | None) -> None:
    yaml = YAML()
    values = yaml.load(Path("params.yaml"))
    values["profile"], values["mirror"] = "full", mirror
    if books:
        values["corpora"]["books"]["source"]["full"]["limit"] = books
    yaml.dump(values, COPY / "params.yaml")


def _run(*command: str) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
        # As in a queued experiment: the download cache and relative paths are the checkout's.
        "DVC_ROOT": str(Path.cwd()),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    }
    sys.stdout.flush()
    if subprocess.run(command, cwd=COPY, env=environment).returncode:
        raise WordlabError(f"`{' '.join(command[:2])}` failed in {COPY}. Mend the fault above and run again.")


if __name__ == "__main__":
    parser = ArgumentParser(prog="python -m tools.full", description=__doc__)
    parser.add_argument("--mirror", help="a folder or URL to read instead of the upstream sites")
    parser.add_argument("--study", help="run this study alone")
    parser.add_argument("--books", type=int, help="fetch only so many books")
    with plain_errors():
        run_full(**vars(parser.parse_args()))
