"""What people have said about a corpus's texts, as a list of entries that only ever grows.

An entry names a text by its digest, so it holds no text and does not depend on the order of the user's file.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

# Why a text got an answer: it was drawn at random, chosen for being hard, offered as likely wrong, or not asked for.
Reason = Literal["random", "chosen", "review", "unasked"]


class Entry(BaseModel):
    """One thing that was done. `send` puts a text into a sheet, and `class` adds its `labels` as classes."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    n: int = 0  # one more than any entry that was known when this one was made; a later label replaces an earlier one
    id: str = Field(default_factory=lambda: secrets.token_hex(6))
    action: Literal["label", "skip", "send", "class", "undo"]
    text: str | None = None  # the text's digest, as in the corpus table's column `text_key`
    labels: tuple[str, ...] | None = None
    asked: Reason | None = None
    undoes: str | None = None  # the id of an earlier entry

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        needs = {"label": ("text", "asked", "labels"), "class": ("labels",), "undo": ("undoes",)}
        if any(getattr(self, name) is None for name in needs.get(self.action, ("text", "asked"))):
            raise ValueError(f"this {self.action} entry is incomplete")
        return self


@dataclass
class Answers:
    """Where the entries leave things. Every key is a text's digest."""

    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # in the order in which they were first given
    asked: dict[str, Reason] = field(default_factory=dict)  # why a text was labelled, skipped or sent
    skipped: set[str] = field(default_factory=set)
    reviewed: set[str] = field(default_factory=set)
    ever_given: set[tuple[str, tuple[str, ...]]] = field(default_factory=set)  # also labels that were replaced
    classes: list[str] = field(default_factory=list)  # those that were added, or that any label names

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        """Replay the entries, which come oldest first, without those that were undone."""
        entries, answers = list(entries), cls()
        undone = {entry.undoes for entry in entries}
        added: list[str] = []
        for entry in entries:
            if entry.id in undone:
                continue
            if entry.action == "class":
                added += entry.labels or ()
            elif entry.text and entry.asked:
                answers._apply(entry, entry.text, entry.asked)
        answers.classes = list(dict.fromkeys([*added, *(name for names in answers.labels.values() for name in names)]))
        return answers

    def _apply(self, entry: Entry, text: str, asked: Reason) -> None:
        if asked == "review":
            self.reviewed.add(text)
        else:
            self.asked.setdefault(text, asked)
        if entry.labels is not None:
            self.labels[text] = entry.labels
            self.ever_given.add((text, entry.labels))
            self.skipped.discard(text)
        elif entry.action == "skip" and asked != "review" and text not in self.labels:
            self.skipped.add(text)
