"""What the page needs from a session: a row for each open tab, with the slow work kept in the background."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from threading import Event, Lock, Thread
from typing import Any

from wordlab.corpora.table import Corpus
from wordlab.labelling.answers import Entry, Reason
from wordlab.labelling.progress import Progress, measure
from wordlab.labelling.session import Question, Session
from wordlab.labelling.wording import progress_sentences
from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.errors import WordlabError

PLANNED_AHEAD = 30
SECONDS_BETWEEN_SCORES = 2
CHARACTERS_SHOWN = 20_000

View = dict[str, Any]  # what the page shows, as JSON


class Desk:
    """Each public method answers one request of the page. `tab` is a name that a browser tab gave itself."""

    def __init__(self, title: str, session: Session, corpus: Corpus) -> None:
        self.title, self.session, self.corpus = title, session, corpus
        self._lock = Lock()
        self._shown: dict[str, Question] = {}  # by tab
        self._answered: dict[str, Question] = {}  # by the entry's id, so that undo shows what was shown before
        self._doubts: list[Question] | None = None
        self._progress: Progress | None = None
        self._to_plan, self._to_measure, self._closed = Event(), Event(), Event()

    @contextmanager
    def working(self) -> Iterator[None]:
        """Refit and measure in the background until the block ends."""
        jobs = (self._to_plan, self._plan, 0), (self._to_measure, self._measure, SECONDS_BETWEEN_SCORES)
        threads = [Thread(target=self._whenever, args=job, daemon=True) for job in jobs]
        with one_blas_thread():  # which leaves a core for answering the page
            self._plan()
            self._to_measure.set()
            for thread in threads:
                thread.start()
            try:
                yield
            finally:
                for event in (self._closed, self._to_plan, self._to_measure):
                    event.set()
                for thread in threads:
                    thread.join()

    def show(self, tab: str, review: bool) -> View:
        """The tab's row. Reloading the page does not change it, so a hard row cannot be passed over unrecorded."""
        with self._lock:
            self.session.record([])
            question = self._shown.get(tab)
            if question is None or (question.asked == "review") != review or self._is_settled(question):
                question = self._next(tab, review)
            return self._view(question)

    def answer(self, tab: str, review: bool, key: str, labels: list[str] | None) -> View:
        """Record a label, or with None a skip, and move on."""
        with self._lock:
            question, names = self._question(tab, review, key), None if labels is None else self.session.checked(labels)
            entry = Entry(action="skip" if names is None else "label", text=key, labels=names, asked=question.asked)
            self._record(entry, review)
            self._answered[entry.id] = question
            return self._view(self._next(tab, review)) | {"entry": entry.id}

    def undo(self, tab: str, review: bool, key: str, entry: str) -> View:
        with self._lock:
            question = self._answered.get(entry) or self._question(tab, review, key)
            self._record(Entry(action="undo", undoes=entry), review)
            self._shown[tab] = question
            return self._view(question)

    def add_class(self, name: str) -> View:
        self.session.add_class(name)
        self._to_plan.set()
        return {"classes": self.session.labels.classes}

    def progress(self) -> View:
        if (progress := self._progress) is None:
            return {"sentences": [], "curve": []}
        return {"sentences": progress_sentences(progress), "curve": list(map(asdict, progress.curve))}

    def _question(self, tab: str, review: bool, key: str) -> Question:
        """The server may have been restarted since the page was given this text."""
        pool = self.session.pool
        if key not in pool.file.rows_of:
            raise WordlabError("This text is no longer in the corpus. Reload the page.")
        row = pool.file.rows_of[key][0]
        reason: Reason = "review" if review else pool.reason_for(key)
        shown = self._shown.get(tab)
        return shown if shown and (pool.file.keys[shown.row], shown.asked) == (key, reason) else Question(row, reason)

    def _record(self, entry: Entry, review: bool) -> None:
        self.session.record([entry])
        if not review:
            self._doubts = None
        self._to_plan.set()
        self._to_measure.set()

    def _is_settled(self, question: Question) -> bool:
        answers, key = self.session.answers, self.session.pool.file.keys[question.row]
        return key in (answers.reviewed if question.asked == "review" else answers.labels)

    def _next(self, tab: str, review: bool) -> Question | None:
        self._shown.pop(tab, None)
        # A row that another tab shows is taken only as a last resort, since that tab may have been closed.
        for elsewhere in ({question.row for question in self._shown.values()}, set()):
            found = self._unreviewed(elsewhere) if review else iter(self.session.questions(1, elsewhere))
            if question := next(found, None):
                self._shown[tab] = question
                return question
        return None

    def _unreviewed(self, elsewhere: set[int]) -> Iterator[Question]:
        if self._doubts is None:
            self._doubts = self.session.doubts()
        return (each for each in self._doubts if each.row not in elsewhere and not self._is_settled(each))

    def _view(self, question: Question | None) -> View:
        session, row = self.session, None
        if question:
            (text,) = self.corpus.texts([question.row])
            row = {
                "key": session.pool.file.keys[question.row],
                "id": self.corpus.rows["id"][question.row].as_py(),
                "text": text[:CHARACTERS_SHOWN],
                "cut": max(len(text) - CHARACTERS_SHOWN, 0),
                "asked": question.asked,
                "guess": question.guess,
                "labels": question.labels,
            }
        counts = {"labelled": len(session.labels.rows), "skipped": len(session.answers.skipped)}
        about = {"title": self.title, "classes": session.labels.classes, "multilabel": session.pool.multilabel}
        return about | counts | {"row": row}

    def _whenever(self, wanted: Event, work: Callable[[], None], pause: float) -> None:
        while wanted.wait() and not self._closed.is_set():
            wanted.clear()
            work()
            if self._closed.wait(pause):
                return

    def _plan(self) -> None:
        self.session.plan(PLANNED_AHEAD)

    def _measure(self) -> None:
        self._progress = measure(self.session.pool, self.session.labels)
