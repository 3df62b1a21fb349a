"""wordlab upgrade"""

from typing import Annotated

from typer import Option


def upgrade(quiet: Annotated[bool, Option("--quiet", help="Say nothing if nothing changes.")] = False) -> None:
    """Bring this project's dvc.yaml, ignore files and plot templates to the installed release.

    Your own stages and lines stay. It also mends a damaged dvc.lock, and is safe to repeat.

    \b
    Example:
      wordlab upgrade && dvc repro
    """
    from wordlab.pipeline.home import require_project
    from wordlab.project.upgrade import upgrade as upgrade_project

    if changes := upgrade_project(require_project(remind=False)):
        print(*changes, "Next: look at `git diff`, run `dvc repro`, and commit.", sep="\n")
    elif not quiet:
        print("The project is up to date.")
