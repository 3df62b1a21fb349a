"""A project's answers from `wordlab label`, as the stages use them. Most corpora have none, and load none of this."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from wordlab.runtime.layout import answers_file
from wordlab.runtime.terminal import remark

if TYPE_CHECKING:
    from wordlab.labelling.answers import Answers


def versioned_answers(corpus: str) -> "Answers | None":
    """Those of this run's own folder, so that an experiment or an old commit keeps the answers that it had."""
    if not answers_file(corpus).exists():
        return None
    from wordlab.labelling.store import AnswerStore

    return AnswerStore(answers_file(corpus)).versioned()


def merge_answers(corpus: str, folder: Path) -> list[str] | None:
    """Rewrite the corpus table in `folder` with the answers, and return its notes. None if there was nothing to do."""
    from wordlab.corpora.table import MEASURES, StoredCorpus, write_tables

    answers, table = versioned_answers(corpus), StoredCorpus(folder)
    # A table that came from DVC's cache, not from the user's file, may hold another version's answers.
    if not (answers and (answers.labels or answers.asked)) and MEASURES not in table.column_names:
        return None
    from wordlab.labelling.answers import Answers
    from wordlab.labelling.merge import with_answers

    tables, about = with_answers(table, answers or Answers())
    with TemporaryDirectory(dir=folder) as merged:
        write_tables(Path(merged), tables, about)
        for file in Path(merged).iterdir():
            file.replace(folder / file.name)
    return about.notes


def note_left_out_answers(corpus: str) -> None:
    """After a checkout, the journal has answers that the run will not use."""
    if not answers_file(corpus).parent.exists():
        return
    from wordlab.labelling.store import AnswerStore

    if count := AnswerStore(answers_file(corpus)).only_in_journal():
        remark(
            f"Note: this run leaves out {count:,} answers that are newer than the checked-out {answers_file(corpus)}. "
            f"They are safe. To bring them back, run: wordlab label {corpus} --status"
        )
