"""One sitting of labelling: it hands out questions, and records the answers."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from threading import Lock

import numpy as np

from wordlab.corpora.label_names import label_key
from wordlab.corpora.limits import MAX_CLASSES
from wordlab.labelling.answers import Entry, Reason
from wordlab.labelling.choosing import most_instructive, uncertainty
from wordlab.labelling.pool import Pool
from wordlab.labelling.progress import likely_wrong
from wordlab.labelling.store import AnswerStore
from wordlab.runtime.errors import WordlabError, choices

RANDOM_SHARE = 0.2
FIRST_TYPICAL_ROWS = 10  # with fewer labels, the model's doubts say nothing
UNSEEN_CLASS_WEIGHT = 2.0  # of a row that seems to be of a class with no labelled row; the most unsure have 1
ROWS_COMPARED = 10_000  # of a larger pool, each choice looks at a fresh sample
LONGEST_CLASS_NAME = 100


@dataclass
class Question:
    row: int
    asked: Reason
    guess: list[str] | None = None  # never for a row that measures the model
    labels: list[str] | None = None  # in a review, those that the row has now


class Session:
    """Choosing is slow, and is done ahead by `plan`. The other methods are quick, and any thread may call them."""

    def __init__(self, pool: Pool, store: AnswerStore, random_share: float = RANDOM_SHARE) -> None:
        self.pool, self.store, self.random_share = pool, store, random_share
        self._lock = Lock()
        self._planned: list[Question] = []
        self._dealt_with: set[str | None] = set()  # in this sitting
        self.record([])

    def record(self, entries: Sequence[Entry]) -> None:
        """The entries are on disk when this returns. Those of other processes are taken in too."""
        with self._lock:
            self.answers = self.store.add(entries)
            self.labels = self.pool.file.joined(self.answers)
            self._dealt_with |= {entry.text for entry in entries}

    def plan(self, count: int) -> None:
        """Refit the model, and choose the next rows by it."""
        pool, labels, asked = self.pool, self.labels, self._asked_rows()
        random = np.random.default_rng(len(labels.rows) + len(asked))
        free = pool.without_copies_of([*labels.rows, *asked])
        if not len(free := free[~pool.reserved[free]]):
            self._planned = []
            return
        if len(free) > max(ROWS_COMPARED, count):
            free = random.choice(free, max(ROWS_COMPARED, count), replace=False)
        model, vectors = pool.fit(labels), pool.vectors[free]
        weights = np.ones(len(free), np.float32)
        if len(labels.rows) >= FIRST_TYPICAL_ROWS:
            weights = uncertainty(model.margins(vectors))
            # The quick model knows a class by its name, but the saved model needs a row of it.
            weights[model.predict(vectors)[:, ~labels.indicator.any(axis=0)].any(axis=1)] = UNSEEN_CLASS_WEIGHT
        # Rows that are out with a colleague will be labelled, so their neighbours need not be.
        waiting = [row for row in asked if pool.file.keys[row] not in self.answers.skipped]
        known = pool.vectors[np.union1d(labels.rows, np.array(waiting, int))]
        chosen = most_instructive(vectors, weights, known, count, random)
        guesses = model.predict(vectors[chosen])
        self._planned = [
            Question(int(row), "chosen", _named(guess, labels.classes))
            for row, guess in zip(free[chosen], guesses, strict=True)
        ]

    def questions(self, count: int, shown: Collection[int] = ()) -> list[Question]:
        """The next rows to label, but for the `shown` ones. There are fewer only if no more are left."""
        found = list(islice(self._in_turn(shown), count))
        if len(found) < count:
            self.plan(count + len(shown))
            found = list(islice(self._in_turn(shown), count))
        if len(found) < count:
            found += self._set_aside([*shown, *(question.row for question in found)])[: count - len(found)]
        return found

    def doubts(self) -> list[Question]:
        """The labelled texts, those whose label is most likely wrong first.

        Random rows are left out: looking again only where the model disagrees would raise its score.
        """
        labels = self.labels
        if not len(labels.rows):
            return []
        questions: dict[str, Question] = {}
        measuring = labels.measuring
        for position, answer in zip(*likely_wrong(self.pool, labels), strict=True):
            if not labels.random[position]:
                guess = None if measuring[position] else _named(answer, labels.classes)
                question = Question(int(labels.rows[position]), "review", guess, list(labels.names[position]))
                questions.setdefault(self.pool.file.keys[question.row], question)
        return list(questions.values())

    def checked(self, names: Sequence[str]) -> tuple[str, ...]:
        """The classes that these names spell, if they can be one row's answer."""
        classes = {label_key(name): name for name in self.labels.classes}
        for name in names:
            if label_key(name) not in classes:
                raise WordlabError(f"'{name}' is not a class. {choices(name, classes.values())}")
        found = tuple(dict.fromkeys(classes[label_key(name)] for name in names))
        if len(found) != 1 and not self.pool.multilabel:
            raise WordlabError("Each text of this corpus has exactly one class.")
        return found

    def add_class(self, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_CLASS_NAME or not name.isprintable():
            raise WordlabError(f"A class needs a name of 1 to {LONGEST_CLASS_NAME} printable characters.")
        if len(self.labels.classes) >= MAX_CLASSES:
            raise WordlabError(f"There are {MAX_CLASSES:,} classes already, which is the limit.")
        if label_key(name) not in map(label_key, self.labels.classes):
            self.record([Entry(action="class", labels=(name,))])

    def _asked_rows(self) -> list[int]:
        rows_of = self.pool.file.rows_of
        return [rows_of[key][0] for key in self.answers.asked if key in rows_of]

    def _in_turn(self, shown: Collection[int]) -> Iterator[Question]:
        """The planned rows, with as many random ones among them as keeps the random share."""
        pool, answers, planned = self.pool, self.answers, self._planned
        free = pool.without_copies_of([*self.labels.rows, *self._asked_rows(), *shown])
        draws = iter(free[pool.reserved[free]].tolist())
        is_free = np.isin([question.row for question in planned], free)
        chosen = (question for question, still_free in zip(planned, is_free, strict=True) if still_free)
        choosable = int((~pool.reserved[free]).sum())

        reasons = [reason for key, reason in answers.asked.items() if key not in answers.skipped]
        total, drawn = len(reasons), reasons.count("random")
        while True:
            is_due = drawn + 1 <= self.random_share * (total + 1) + 0.5 or not choosable
            if is_due and (row := next(draws, None)) is not None:
                yield Question(row, "random")
                drawn += 1
            elif question := next(chosen, None):
                yield question
                choosable -= 1
            else:
                return
            total += 1

    def _set_aside(self, shown: list[int]) -> list[Question]:
        """Rows that were skipped, or sent and not returned, before this sitting. They come when no other is left."""
        pool, rows_of = self.pool, self.pool.file.rows_of
        done = set(pool.copies[np.array([*self.labels.rows, *shown], int)].tolist())
        return [
            Question(rows_of[key][0], reason)
            for key, reason in self.answers.asked.items()
            if key in rows_of and key not in self._dealt_with and pool.copies[rows_of[key][0]] not in done
        ]


def _named(answer: np.ndarray, classes: list[str]) -> list[str]:
    return [classes[number] for number in np.flatnonzero(answer)]
