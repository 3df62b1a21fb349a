"""wordlab init"""

import shlex
import shutil
import sysconfig
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to make the project.")],
    empty: Annotated[bool, Option("--empty", help="Leave out the built-in studies.")] = False,
) -> None:
    """Make a ready pipeline in a new folder, with git and DVC set up.

    \b
    Example:
      wordlab init my-project --empty
    """
    from wordlab.project.init import create_project

    for key in create_project(folder, empty):
        print(f"git had no {key}, so this project has a stand-in. To change it there: git config {key} ...")
    step = "wordlab add NAME PATH --text COL --label COL" if empty else "dvc repro"
    print(f"Made a project in {folder}. Next:\n  cd {shlex.quote(str(folder))}\n  {step}")
    python = shutil.which("python")
    if python is None or Path(python).parent.resolve() != Path(sysconfig.get_path("scripts")).resolve():
        print("The stages run `python`, so first activate the environment that wordlab is installed in.")
