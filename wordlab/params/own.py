"""A corpus of the user's own: where it is, and what its columns mean."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from wordlab.params.base import Section
from wordlab.params.cleaning import Cleaning

PATH_KEYS = ("path", "test", "metadata")
# The keys that say how a file is laid out. The reader's `ReadOptions` has fields of the same names.
FILE_KEYS = (
    "encoding",
    "sheet",
    "lines",
    "quotes",
    "no_header",
    "header_rows",
    "separator",
    "records",
    "totals",
    "file_column",
)


class OwnCorpus(Section):
    """An entry of `own_corpora` in params.yaml. docs/your-data.md and docs/files.md describe each key."""

    path: str = Field(min_length=1)
    test: str | None = None
    metadata: str | None = None  # a table with a row for each file of the folder `path`
    file_column: str | None = None
    text: tuple[str, ...] = Field(("text",), min_length=1)
    label: tuple[str, ...] = ()
    label_separator: str | None = None  # the empty string says that a cell is one label, whatever it holds
    classes: tuple[str, ...] = Field((), max_length=1000)  # for `wordlab label`: classes that no row need have yet
    multi_label: bool = False  # a row may have several of them, or none
    target: str | None = None
    categories: tuple[str, ...] = ()
    id: str | None = None
    group: str | None = None
    split: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    lines: bool = False
    quotes: bool | None = None
    no_header: bool = False
    header_rows: PositiveInt | None = None
    separator: str | None = Field(None, min_length=1)
    records: str | None = None
    totals: bool | None = None
    decimal: Literal[".", ","] | None = None
    day_first: bool | None = None  # whether 01/02/2024 is in February, where no date of the column shows it
    clean: Cleaning = Field(default_factory=Cleaning)

    @property
    def paths(self) -> list[str]:
        """Every file or folder that is read."""
        return [path for key in PATH_KEYS if (path := getattr(self, key))]

    @property
    def has_classes(self) -> bool:
        return bool(self.label or self.classes)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.has_classes and self.target:
            raise ValueError("Give label (classes) or target (a number), not both.")
        if self.split and self.test:
            raise ValueError("Give split (a column) or test (a second file), not both.")
        if self.label_separator and not self.label:
            raise ValueError("label_separator needs a label column.")
        if self.multi_label and not self.has_classes:
            raise ValueError("multi_label needs classes or a label column.")
        if len(self.classes) == 1 and not (self.label or self.multi_label):
            raise ValueError("Give two classes or more, as in --classes billing,delivery.")
        if len({name.strip().casefold() for name in self.classes} - {""}) < len(self.classes):
            raise ValueError("Each of the classes needs a name of its own.")
        if self.test and self.classes and not self.label:
            raise ValueError("A test file needs a label column.")
        if self.metadata and self.test:
            raise ValueError("With metadata, put all texts in one folder, and give split (a column), not test.")
        return self
