"""A corpus of the user's own: where it is, and what its columns mean."""

from typing import Literal, Self

from pydantic import Field, model_validator

from wordlab.params.base import Section
from wordlab.params.corpora import Cleaning


class OwnCorpus(Section):
    path: str = Field(min_length=1)
    test: str | None = None
    text: tuple[str, ...] = Field(("text",), min_length=1)
    label: tuple[str, ...] = ()
    label_separator: str | None = Field(None, min_length=1)
    target: str | None = None
    categories: tuple[str, ...] = ()
    id: str | None = None
    group: str | None = None
    split: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    lines: bool = False
    quotes: bool | None = None
    decimal: Literal[".", ","] | None = None
    clean: Cleaning = Field(default_factory=Cleaning)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.label and self.target:
            raise ValueError("Give label (classes) or target (a number), not both.")
        if self.split and self.test:
            raise ValueError("Give split (a column) or test (a second file), not both.")
        if self.label_separator and not self.label:
            raise ValueError("label_separator needs a label column.")
        return self
