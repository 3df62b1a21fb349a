"""wordlab sources: where the full profile's files come from, and whether they can be had."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wordlab.runtime.errors import WordlabError, choices

if TYPE_CHECKING:
    from pathlib import Path

    from wordlab.corpora.fetching.fetcher import File, Origin


def sources(
    corpora: Annotated[list[str] | None, Argument(metavar="[CORPUS]...", help="Default: every built-in one.")] = None,
    check: Annotated[bool, Option("--check", help="Ask each address for its first bytes.")] = False,
    mirror: Annotated[
        str | None, Option("--mirror", metavar="FOLDER|URL", help="In place of `mirror` in params.yaml.")
    ] = None,
) -> None:
    """List the addresses that the full profile reads: upstream's, or the mirror's if one is set.

    With --check, it fails if some file is at none of its addresses and not in the download cache.

    \b
    Example:
      WORDLAB_CONTACT=you@example.org wordlab sources --check
    """
    from pathlib import Path

    from wordlab.corpora.fetching.fetcher import Origin
    from wordlab.corpora.sources import files_asked_for
    from wordlab.pipeline.home import require_project
    from wordlab.tasks.load import load_params

    root = require_project()
    params = load_params(root / "params.yaml")
    for name in corpora or ():
        if name not in params.corpora:
            raise WordlabError(f"There is no built-in corpus '{name}'. {choices(name, params.corpora)}")
    origin = Origin(mirror=mirror or params.mirror)
    if origin.folder:  # as in any command, a path on the command line starts here; one in params.yaml, at the root
        origin = Origin(mirror=str((Path.cwd() if mirror else root) / origin.folder))
    files = files_asked_for([params.corpora[name].source.full for name in corpora or params.corpora], origin)
    if not files:
        print("The full profile downloads nothing for this project.")
    elif check:
        _check(files, origin, root)
    else:
        _list(files, origin)


def _list(files: "list[File]", origin: "Origin") -> None:
    from wordlab.corpora.fetching.web import without_password

    for file in files:
        places = [origin.folder / file.path] if origin.folder else map(without_password, origin.addresses(file))
        print(file.path, *places, sep="\n  ")


def _check(files: "list[File]", origin: "Origin", root: "Path") -> None:
    from contextlib import chdir

    from wordlab.corpora.fetching.check import check_files
    from wordlab.runtime.terminal import printable

    with chdir(root):  # where the download cache is
        checks = check_files(files, origin)
    for checked in checks:
        print(checked.file.path + (" (in the download cache)" if checked.cached else ""))
        for answer in checked.answers:
            print(
                printable(f"  FAILED  {answer.place}: {answer.fault}" if answer.fault else f"  ok      {answer.place}")
            )
    if missing := [checked.file.path for checked in checks if not checked.available]:
        raise WordlabError(
            f"{len(missing)} of {len(checks)} files cannot be had: {', '.join(missing)}. "
            "Mend the faults shown above, try again later, or use a mirror that has them (see docs/sources.md)."
        )
    print(f"All {len(checks)} files can be had.")
