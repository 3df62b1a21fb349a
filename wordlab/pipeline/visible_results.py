"""Which files of a study's results DVC sees.

People open those files and save their own beside them. The folder's content varies, so it is one output, which a
checkout would empty. .dvcignore prevents that: it hides every name there but those that the stages write.
"""

from fnmatch import fnmatchcase
from pathlib import Path

from wordlab.runtime.terminal import remark

IGNORE_FILE = Path(".dvcignore")
_IN_RESULTS = "/data/results/*/"


def show_to_dvc(results: Path) -> None:
    """List in .dvcignore any file that a stage has just written and that DVC would not keep, such as a plug-in's."""
    lines = IGNORE_FILE.read_text("utf-8").splitlines() if IGNORE_FILE.exists() else []
    if hidden := sorted(path.name for path in results.iterdir() if _is_hidden(path.name, lines)):
        IGNORE_FILE.write_text("".join(f"{line}\n" for line in (*lines, *(f"!{name}" for name in hidden))), "utf-8")
        remark(f"Note: added {', '.join(hidden)} to {IGNORE_FILE}. For DVC to keep them, run dvc repro once more.")


def _is_hidden(name: str, lines: list[str]) -> bool:
    """The last line that matches decides."""
    matching = [line for line in lines if fnmatchcase(name, line.removeprefix("!").removeprefix(_IN_RESULTS))]
    return bool(matching) and matching[-1].startswith(_IN_RESULTS)
