"""What `wordlab predict` needs from a saved model of any task."""

from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

import numpy as np


@dataclass
class Prediction:
    """What a model's `decide` gives. `labels` has the answer for each text, or None if it gives none.

    `confidence` says how sure each answer is, from 0 to 1. A topic model also gives each text's theme in `themes`.
    """

    labels: list[Any]  # a name, a list of names or a number; None for an empty text, or one that the model declines
    empty: np.ndarray  # true for a row with no text, whose shares and confidence mean nothing
    shares: np.ndarray  # rows by `Predictor.trained_classes`: probabilities, or the topics' shares
    confidence: np.ndarray | None  # from 0 to 1 for each row; None if the model has no such measure
    themes: list[str | None] | None = None  # of each row's topic; None unless the model has themes


@runtime_checkable
class Predictor(Protocol):
    @property
    def columns(self) -> list[str]:
        """The columns of the corpus table that it reads: "text", then any categories."""

    @property
    def text_columns(self) -> list[str]:
        """The headers of the training file that made up the text."""

    @property
    def id_column(self) -> str | None:
        """The header of the training file's ids."""

    @property
    def trained_classes(self) -> list[str]:
        """The names of the classes or topics that get a share, each written as a column p_<name>. May be empty."""

    @property
    def caveats(self) -> list[str]:
        """What anyone who uses its answers should be told first."""

    def decide(self, texts: Any) -> Prediction:
        """`texts` is raw: whatever `tasks.new_texts.NewTexts.cleaned` takes."""
