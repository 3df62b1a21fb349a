"""Keeps the entries on disk twice: in a file that is versioned, and in a journal that is not.

A checkout or `dvc exp apply` puts an older version of the first file back, which is what makes an earlier run
reproducible. The journal is ignored by git, so it keeps the newer entries, and the next write restores them.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from wordlab.labelling.answers import Answers, Entry
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic
from wordlab.runtime.layout import journal_of

FORMAT = 1


class AnswerStore:
    """The answers for one corpus. Any number of threads and processes may use the same file at once."""

    def __init__(self, path: Path) -> None:
        self.path, self.journal = path, journal_of(path)
        self._parsed: dict[bytes, Entry] = {}  # by line, since the files are read again before each write

    def versioned(self) -> Answers:
        """The answers as of the checked-out version, without any that only the journal has."""
        return Answers.of(entry for _, entry in _in_order(self._read(self.path)))

    def only_in_journal(self) -> int:
        """How many labels the checked-out version lacks."""
        versioned = self._read(self.path)
        return sum(
            entry.action == "label" for id_, (_, entry) in self._read(self.journal).items() if id_ not in versioned
        )

    def add(self, entries: Sequence[Entry] = ()) -> Answers:
        """Write these entries, all or none, and return every answer that either file has. Both then have them all."""
        self.journal.parent.mkdir(parents=True, exist_ok=True)
        if not (ignore := self.journal.with_name(".gitignore")).exists():
            ignore.write_text("*\n", "ascii")  # so that it is ignored at any commit
        with FileLock(self.journal.with_suffix(".lock")):
            # Where both files have an entry the versioned one counts, so a class can be renamed by editing it.
            in_journal, in_file = self._read(self.journal), self._read(self.path)
            known = in_journal | in_file
            latest = max((entry.n for _, entry in known.values()), default=0)
            for n, entry in enumerate(entries, latest + 1):
                numbered = entry.model_copy(update={"n": n})
                known[entry.id] = numbered.model_dump_json(exclude_none=True).encode(), numbered
            ordered = _in_order(known)
            for path, present in ((self.journal, in_journal), (self.path, in_file)):
                if present != known or not path.exists():
                    _write_durably(path, [line for line, _ in ordered])
        return Answers.of(entry for _, entry in ordered)

    def _read(self, path: Path) -> dict[str, tuple[bytes, Entry]]:
        """Each line and its entry, by the entry's id."""
        lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines() if path.exists() else []
        found = {}
        for number, line in enumerate(lines, 1):
            if entry := self._parsed.get(line) or _parse(line, path, number):
                self._parsed[line] = entry
                found[entry.id] = line, entry
        return found


def _in_order(found: dict[str, tuple[bytes, Entry]]) -> list[tuple[bytes, Entry]]:
    """Two people's entries may share a number. The id then decides, so that everybody gets the same order."""
    return sorted(found.values(), key=lambda pair: (pair[1].n, pair[1].id))


def _parse(line: bytes, path: Path, number: int) -> Entry | None:
    """None for a blank line, and for the one that gives the format."""
    if not line.strip():
        return None
    try:
        values = json.loads(line)
        if "format" not in values:
            return Entry.model_validate(values)
        is_newer = values["format"] > FORMAT
    except (ValueError, TypeError, ValidationError):
        raise WordlabError(
            f"Line {number} of {path} is not an answer. Mend or delete that line; after a merge, delete only git's "
            "conflict marks. Nothing was changed."
        ) from None
    if is_newer:
        raise WordlabError(f"{path} was written by a later release of wordlab. Install that release.")
    return None


def _write_durably(path: Path, lines: list[bytes]) -> None:
    """The file is replaced whole, so a kill or a power cut leaves either the old one or the new one."""
    with atomic(path) as partial, partial.open("wb") as file:
        file.write(b"\n".join([b'{"format":%d}' % FORMAT, *lines, b""]))
        file.flush()
        os.fsync(file.fileno())
    if os.name == "posix":  # the new name must reach the disk too
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
