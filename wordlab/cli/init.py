"""wordlab init"""

import shlex
import shutil
import sysconfig
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordlab.runtime.errors import WordlabError


class ProfileChoice(StrEnum):
    QUICK = "quick"
    FULL = "full"


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to make the project.")],
    studies: Annotated[
        list[str] | None, Option(metavar="NAME,...", help="Hold only these built-in studies. Default: all.")
    ] = None,
    empty: Annotated[bool, Option("--empty", help="Hold no built-in study.")] = False,
    profile: Annotated[
        ProfileChoice | None,
        Option(help="quick runs on samples, full on the real corpora. Default: quick, or full with --mirror."),
    ] = None,
    mirror: Annotated[
        str | None, Option("--mirror", metavar="FOLDER|URL", help="Read the real corpora here, not at their sites.")
    ] = None,
) -> None:
    """Make a ready pipeline in a new folder, with git and DVC set up.

    Inside a git repository the project uses that repository, and only the project's own files are committed.

    \b
    Examples:
      wordlab init my-project --empty
      wordlab init real --studies books,toxic --profile full
    """
    from wordlab.project.built_in import BuiltInStudies
    from wordlab.project.init import create_project

    if empty and studies:
        raise WordlabError("--empty leaves out every built-in study, and --studies names some. Give one of them.")
    names = [name.strip() for listed in studies for name in listed.split(",")] if studies else None
    chosen = BuiltInStudies.named([] if empty else names)
    is_full = profile is ProfileChoice.FULL if profile else bool(mirror)
    for note in create_project(folder, chosen, "full" if is_full else "quick", mirror):
        print(note)
    steps = ["dvc repro", "git add . && git commit -m 'A first run'"]
    if empty:
        steps = ["wordlab add NAME PATH --text COL --label COL"]
    elif is_full:
        steps.insert(0, "wordlab sources --check")
    print(f"Made a project in {folder}. Next:", f"cd {shlex.quote(str(folder))}", *steps, sep="\n  ")
    python = shutil.which("python")
    if python is None or Path(python).parent.resolve() != Path(sysconfig.get_path("scripts")).resolve():
        print("The stages run `python`, so first activate the environment that wordlab is installed in.")
