"""Parameters that turn text into counts, and counts into features."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from wordlab.params.base import Section
from wordlab.params.languages import StopWords
from wordlab.params.view import ViewParams

Tokens = Literal[
    "words",  # runs of two or more letters or digits, as in scikit-learn
    "punctuation",  # split on white space; each punctuation mark is a token
    "spaces",  # split on white space
    "letters",  # runs of letters
    "char",  # characters
    "char_wb",  # characters, within words
    "lemmas",  # English lemmas, punctuation deleted
    "morphemes",  # Korean morphemes
    "spreadsheet",  # the rule of the Data Smart workbook
    "whole",  # the whole cell, for a categorical column
]
NgramSize = Annotated[int, Field(ge=1, le=8)]


class View(ViewParams):
    """One way of counting a column of the corpus."""

    tokens: Tokens = "words"
    ngrams: tuple[NgramSize, NgramSize] = (1, 1)
    excerpt: int = 0  # only so many characters from the start or, if negative, from the end; 0 for all
    lowercase: bool = True
    strip_accents: Literal["unicode", "ascii"] | None = None
    stop_words: StopWords | None = None
    min_df: PositiveInt = 1

    @property
    def obscurity(self) -> tuple[int, ...]:
        """Sorts first the views that hold whole words of the whole text."""
        return self.column != "text", self.excerpt != 0, self.tokens in ("char", "char_wb")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.ngrams[0] > self.ngrams[1]:
            raise ValueError(f"ngrams must be [shortest, longest]; got {list(self.ngrams)}.")
        return self


class Weighting(Section):
    """Which terms of a view to keep and how to weigh them. Fitted on training rows only."""

    view: str = "words"
    max_ngram: NgramSize | None = None
    stop_words: StopWords | None = None
    extra_stop_words: tuple[str, ...] = ()
    min_df: PositiveInt = 1
    max_df: Annotated[float, Field(gt=0, le=1)] = 1.0
    max_features: PositiveInt | None = None
    keep_at_tie: tuple[str, ...] = ()
    min_groups: PositiveInt = 1
    tf: Literal["count", "log", "binary"] = "log"
    idf: Literal["smooth", "plain", "textbook", "none"] = "smooth"
    norm: Literal["l2", "l1", "none"] = "l2"

    @property
    def views(self) -> list[str]:
        return [name.strip() for name in self.view.split("+")]
