"""wordlab remove"""

from typing import Annotated

from typer import Abort, Argument, Option, confirm

from wordlab.runtime.errors import WordlabError

CLEARING_DVC = """\
DVC's cache still holds copies, and so does any remote that you pushed to. To clear them, run:
  dvc gc --workspace          # the cache
  dvc gc --workspace --cloud  # the remote too
Both keep only what the project uses now, so your other studies lose the outputs of earlier commits and experiments."""


def remove(
    name: Annotated[str, Argument(metavar="NAME", help="A corpus, which goes with all its studies, or one study.")],
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Take a corpus or a study out of the project, with all that was made from it.

    Its entries in params.yaml, its outputs and its cached work go. Your own files stay.

    \b
    Example:
      wordlab remove reviews
    """
    from wordlab.pipeline.format import require_current_format
    from wordlab.pipeline.home import require_project
    from wordlab.project.removal import Removal

    require_current_format(root := require_project(remind=False))
    removal = Removal.of(name, root)
    parts = [f"the corpus {removal.corpus}"] if removal.corpus else []
    parts += [f"the study {study}" for study in removal.studies]
    staying = removal.own_files
    if not yes:
        question = f"Remove {' and '.join(parts)}, with the settings, models and results?"
        try:
            agreed = confirm(question, err=True)
        except Abort:
            agreed = False
        if not agreed:
            raise WordlabError("Nothing was removed. To remove without being asked, pass --yes.")
    staying += map(str, removal.carry_out())
    print(f"Removed {' and '.join(parts)}.")
    if staying:
        print(f"Your own files stay: {', '.join(staying)}")
    if removal.corpus:
        print(CLEARING_DVC)
    print("Next: dvc repro, which writes the report anew.")
