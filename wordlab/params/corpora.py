"""The `corpora` section: where each built-in corpus comes from, and how it is cleaned."""

from typing import Annotated, Literal

from pydantic import Field, PositiveInt, model_validator

from wordlab.params.base import Profile, Section, Seed
from wordlab.params.cleaning import Cleaning

PUBLISHED_BOOKS = 4_100  # in the article that the books study follows
Address = Annotated[str, Field(pattern=r"^https?://")]


class SourceParams(Section):
    sample: str | None = None  # a folder read instead of upstream and the mirror
    limit: PositiveInt | None = None
    seed: Seed = 0


class PlainSource(SourceParams):
    reader: Literal["toxic", "mandrill", "nsmc", "imdb", "imdb_wheel", "sentiment", "sentiment_wheels"]


class NewsgroupsSource(SourceParams):
    reader: Literal["newsgroups", "newsgroups_wheel"]
    groups: list[str] | None = Field(None, min_length=1)
    split: bool = True
    shuffle: bool = False


class OpinosisSource(SourceParams):
    reader: Literal["opinosis"]
    classes: dict[str, list[str]]  # a file takes the first class that has a word of its name


class GutenbergSource(SourceParams):
    reader: Literal["gutenberg"]
    limit: PositiveInt | None = PUBLISHED_BOOKS
    per_author: PositiveInt | None = 10  # so that a few prolific authors do not fill the sample
    manifest: str | None = None
    max_gone: float = Field(0.02, ge=0, le=1)
    catalogue: Address = "https://www.gutenberg.org/cache/epub/feeds/rdf-files.tar.bz2"
    host: Address = "https://gutenberg.pglaf.org"
    wikipedia: Address = "https://en.wikipedia.org/w/api.php"
    pause: float = Field(2, ge=0)


AnySource = Annotated[GutenbergSource | NewsgroupsSource | OpinosisSource | PlainSource, Field(discriminator="reader")]


class Sources(Section):
    quick: AnySource
    full: AnySource

    @model_validator(mode="after")
    def _samples_are_named(self) -> "Sources":
        for profile, source in (("quick", self.quick), ("full", self.full)):
            if source.sample is None and (profile == "quick" or "wheel" in source.reader):
                raise ValueError(f"{profile}.sample must name a folder, such as data/samples/wheels")
        return self

    def of(self, profile: Profile) -> AnySource:
        return self.quick if profile == "quick" else self.full


class CorpusParams(Section):
    source: Sources
    clean: Cleaning
