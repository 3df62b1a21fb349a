"""The outputs that dvc.yaml declares, and how a stage writes several of them into one folder.

DVC empties an output that is a folder, also in the checkout with which `dvc exp run` starts, before any stage could
object. So a model's and a corpus's files are declared one by one, and a file of the user's beside them is left alone.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from wordlab.runtime import written
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import remove, replace_parts
from wordlab.runtime.layout import MODEL_PARTS, SIDE_FILES, StudyPaths, corpus_folder, raw_folder

TABLE_PARTS = ("table.parquet", "about.json")
BUILT_IN_TABLE_PARTS = (*TABLE_PARTS, SIDE_FILES)
_NOT_NEEDED = "This output is not needed here. The pipeline rewrites it, so keep nothing of your own in it.\n"


def corpus_outputs(name: str, built_in: bool) -> list[Path]:
    if built_in:
        return [raw_folder(name), *(corpus_folder(name) / part for part in BUILT_IN_TABLE_PARTS)]
    return [corpus_folder(name) / part for part in TABLE_PARTS]


def study_outputs(name: str) -> list[Path]:
    study = StudyPaths(name)
    model = [study.model / part for part in MODEL_PARTS]
    return [study.counts, study.search, *model, study.predictions, study.results, study.plots, study.metrics]


@contextmanager
def writing_parts(folder: Path, parts: Sequence[str]) -> Iterator[Path]:
    """Yield an empty folder. When the block ends well, its files replace the `parts` of `folder`, and nothing else."""
    partial = folder.with_name(f".partial.{folder.name}")
    remove(partial)
    partial.mkdir(parents=True)
    try:
        yield partial
        if undeclared := sorted(path.name for path in partial.iterdir() if path.name not in parts):
            raise WordlabError(
                f"DVC would not keep {folder / undeclared[0]}. Make the code write only {', '.join(parts)} there."
            )
        for part in parts:
            _stand_in_if_missing(partial / part)
            written.note(folder / part, partial / part)
        folder.mkdir(exist_ok=True)
        replace_parts(folder, partial, parts)
    finally:
        remove(partial)


def _stand_in_if_missing(part: Path) -> None:
    """DVC has no optional outputs, and warns of an empty one."""
    if not written.names_in(part):
        file = part if part.suffix else part / "README.txt"
        file.parent.mkdir(exist_ok=True)
        file.write_text(_NOT_NEEDED, "utf-8", newline="\n")
