"""Parameters that turn text into counts, and counts into features."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from wordlab.params.base import Section
from wordlab.params.languages import Languages, StopWords
from wordlab.params.tokenizers import Tokenizer, tokenizer_named
from wordlab.params.view import ViewParams

Tokens = Annotated[str, AfterValidator(lambda name: tokenizer_named(name).name)]
NgramSize = Annotated[int, Field(ge=1, le=8)]


class View(ViewParams):
    """One way of counting a column of the corpus."""

    tokens: Tokens = "words"
    ngrams: tuple[NgramSize, NgramSize] = (1, 1)
    excerpt: int = 0  # only so many characters from the start or, if negative, from the end; 0 for all
    lowercase: bool = True
    strip_accents: Literal["unicode", "ascii"] | None = None
    language: Languages | None = None  # for the tokenisers that need to know it
    stop_words: StopWords | None = None
    min_df: PositiveInt = 1

    @property
    def tokenizer(self) -> Tokenizer:
        return tokenizer_named(self.tokens)

    @property
    def counts_words(self) -> bool:
        """Whether a term is words (or morphemes) with a space between them."""
        return self.tokenizer.unit in ("word", "morpheme")

    @property
    def counts_characters(self) -> bool:
        return self.tokenizer.unit == "character"

    @property
    def keeps_punctuation(self) -> bool:
        return self.tokenizer.keeps_punctuation

    @property
    def display_priority(self) -> tuple[int, ...]:
        """A sort key that puts first the views that hold whole words of the whole text."""
        return self.column != "text", self.excerpt != 0, self.counts_characters

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.ngrams[0] > self.ngrams[1]:
            raise ValueError(f"ngrams must be [shortest, longest]; got {list(self.ngrams)}.")
        return self


class Weighting(Section):
    """Which columns of a view to keep and how to weigh them. This is fitted on training rows only."""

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
    layer: PositiveInt | None = None  # which of an encoder view's `layers` to read; by default, all side by side

    @property
    def views(self) -> list[str]:
        return [name.strip() for name in self.view.split("+")]
