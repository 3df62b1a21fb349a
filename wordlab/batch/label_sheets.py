"""Sheets of texts for a colleague to label: writing one, and taking its labels in."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path

from wordlab.corpora.cells import LabelCell
from wordlab.corpora.label_names import label_key
from wordlab.corpora.own.opening import open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.corpora.own.table_columns import PLACE
from wordlab.corpora.table import Corpus
from wordlab.labelling.answers import Entry, Reason
from wordlab.labelling.session import Session
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic
from wordlab.runtime.spreadsheet import safe_cell

COLUMNS = ["id", "text", "label", "guess", "key"]
COLUMN_WIDTHS = (12, 90, 20, 20, 20)
LONGEST_TEXT = 16_000  # a cell holds 32,767 characters, and counts an emoji as two
KEY_PREFIX = "k"  # or a spreadsheet would take a digest such as 12e4 for a number
SEPARATOR, NO_LABEL = ";", "none"


def check_new_sheet(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise WordlabError(f"A sheet is a .xlsx or a .csv file, and {path.name} is neither. Give --output such a name.")
    if path.exists():
        raise WordlabError(f"{path} exists, and may hold answers. Give --output another name, or delete it.")


def write_sheet(session: Session, corpus: Corpus, count: int, path: Path) -> int:
    """Write the next rows to label, and return how many there were."""
    if not (questions := session.questions(count)):
        raise WordlabError("No text is left to label. Add rows to your file to go on.")
    keys, ids = session.pool.file.keys, corpus.rows["id"]
    rows: list[tuple[str, ...]] = []
    for question, text in zip(questions, corpus.texts(question.row for question in questions), strict=True):
        guess = "" if question.guess is None else SEPARATOR.join(question.guess) or NO_LABEL
        shown = text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]} [...]"
        rows.append((ids[question.row].as_py(), shown, "", guess, KEY_PREFIX + keys[question.row]))
    with atomic(path) as partial:
        (_write_workbook if path.suffix.lower() == ".xlsx" else _write_csv)(rows, partial)
        session.record([Entry(action="send", text=keys[each.row], asked=each.asked) for each in questions])
    return len(rows)


def _write_csv(rows: list[tuple[str, ...]], path: Path) -> None:
    # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *(map(safe_cell, row) for row in rows)])


def _write_workbook(rows: list[tuple[str, ...]], path: Path) -> None:
    from wordlab.batch.answer_sheet import new_sheet

    with new_sheet(path, COLUMNS, COLUMN_WIDTHS) as sheet:
        for row in rows:
            sheet.append(row)


def take_sheet(session: Session, corpus: Corpus, path: Path) -> Counter[str]:
    """Record all of the sheet's labels or none. Returns how many rows were new, changed, taken before and blank."""
    answers, counts = session.answers, Counter[str]()
    found: dict[str, tuple[str, ...]] = {}
    reasons: dict[str, Reason] = {}
    for place, key, cell, was_asked in _sheet_rows(session, corpus, path):
        if not cell:
            counts["blank"] += 1
            continue
        try:
            if key is None or (key not in session.pool.file.rows_of and key not in answers.asked):
                raise WordlabError("It names no training row of this corpus. Keep the column key as it was written.")
            names = session.checked(_names_in(cell, session))
            if found.setdefault(key, names) != names:
                raise WordlabError("An earlier row gives the same text another label.")
            # The entry that sent the row may be in a colleague's copy of the project.
            reasons[key] = answers.asked.get(key) or (session.pool.reason_for(key) if was_asked else "unasked")
        except WordlabError as error:
            raise WordlabError(f"{place}: {error} Nothing was taken.") from None
    if not found:
        raise WordlabError(f"The column 'label' of {path.name} is empty. Fill it in, save the file and run this again.")

    entries = []
    for key, names in found.items():
        if (key, names) in answers.ever_given:  # taking an old sheet again must not undo a later correction
            counts["same" if answers.labels[key] == names else "corrected"] += 1
        else:
            counts["changed" if key in answers.labels else "new"] += 1
            entries.append(Entry(action="label", text=key, labels=names, asked=reasons[key]))
    session.record(entries)
    return counts


def _sheet_rows(session: Session, corpus: Corpus, path: Path) -> Iterator[tuple[str, str | None, LabelCell, bool]]:
    """Each row's place, the digest of its text, its label, and whether the sheet is one that wordlab wrote."""
    with open_table(path, ReadOptions([["key", "label"], ["id", "label"]], totals=False)) as table:
        key_of = None if table.has("key") else _keys_by_id(session, corpus)
        is_ours = table.has("key") or table.has("guess")
        for batch in table:
            if key_of is None:
                keys: list[str | None] = [cell.removeprefix(KEY_PREFIX) for cell in batch.texts("key")]
            else:
                keys = list(map(key_of.get, batch.texts("id")))
            yield from zip(map(table.place, batch.places), keys, batch.labels("label"), repeat(is_ours))


def _keys_by_id(session: Session, corpus: Corpus) -> dict[str, str]:
    """For the ids that the user's file gives to one row each. A row's number would change when the file is sorted."""
    ids, places = corpus.rows["id"].to_pylist(), corpus.rows[PLACE].to_pylist()
    uses, rows = Counter(ids), zip(ids, places, session.pool.file.keys, strict=True)
    return {id_: key for id_, place, key in rows if place is None and uses[id_] == 1}


def _names_in(cell: LabelCell, session: Session) -> list[str]:
    if not isinstance(cell, str):
        return list(cell)
    classes = set(map(label_key, session.labels.classes))
    if label_key(cell) in classes:
        return [cell]
    cell = cell.removeprefix("'")  # as on a guess that a CSV file guarded
    if label_key(cell) in classes or not session.pool.multilabel:
        return [cell]
    return [] if label_key(cell) == NO_LABEL else [name.strip() for name in cell.split(SEPARATOR) if name.strip()]
