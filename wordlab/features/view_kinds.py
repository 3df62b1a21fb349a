"""What a kind of view must provide, and the table of all kinds.

A view is made in two steps. Its *encoder* turns every text into a row of numbers, once, and learns nothing from labels.
Its *transform* is fitted inside each fold, on the training rows alone, and gives the features that a model sees.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias, TypeVar

from wordlab.params.features import Weighting
from wordlab.params.view import ViewParams
from wordlab.runtime.registry import Registry

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa
    from scipy.sparse import csr_matrix

Matrix: TypeAlias = "csr_matrix | np.ndarray"
Arrays: TypeAlias = "Mapping[str, np.ndarray]"
V = TypeVar("V", bound=ViewParams)


class Encoded(Protocol):
    """A view of every row of a corpus."""

    @property
    def matrix(self) -> Matrix: ...

    def save(self, folder: Path) -> None: ...

    def contents(self) -> Iterable[Any]:
        """Arrays or buffers that between them hold all of it. Finished fits are kept under their digest."""


class Encoder(Protocol):
    """The part of a saved model that turns new texts into rows of one view."""

    @property
    def width(self) -> int: ...

    def encode(self, texts: list[str]) -> Matrix: ...

    def attribute(self, text: str, slopes: "np.ndarray") -> "np.ndarray":
        """Each character's share of `encode([text]) @ slopes`. What belongs to no character is left out."""

    def save(self, folder: Path) -> "dict[str, np.ndarray]":
        """The arrays that the model should keep. Anything else goes into `folder`, which the encoder must make."""


class Transform(Protocol):
    """From rows of one view to features."""

    @property
    def size(self) -> int:
        """How many features it gives."""

    def transform(self, matrix: Matrix, rows: "np.ndarray | None" = None) -> Matrix: ...

    def slopes(self, row: Matrix, coef: "np.ndarray") -> "tuple[np.ndarray, float]":
        """`slopes` and `offset` such that, for this one row, `transform(row) @ coef == row @ slopes + offset`."""

    def arrays(self) -> "dict[str, np.ndarray]": ...


class ViewKind(ABC, Generic[V]):
    name: str  # a view in params.yaml that has this key is of this kind
    params: type[V]
    sparse: bool

    @abstractmethod
    def encode(self, batches: "Iterable[pa.Array]", view: V) -> Encoded:
        """Encode a whole corpus, given a batch of texts at a time."""

    @abstractmethod
    def load(self, folder: Path) -> Encoded:
        """What `Encoded.save` wrote."""

    @abstractmethod
    def fit_transform(
        self, view: V, encoded: Any, rows: "np.ndarray | None", weighting: Weighting, groups: "np.ndarray | None"
    ) -> Transform:
        """Fit to these rows, and to nothing else. `groups` has a number for every row of the corpus."""

    @abstractmethod
    def pack(self, view: V, encoded: Any, transforms: Sequence[Any]) -> tuple[Encoder, Sequence[Transform]]:
        """The encoder for a saved model, and its members' transforms made to fit that encoder's rows."""

    @abstractmethod
    def load_encoder(self, view: V, arrays: Arrays, folder: Path) -> Encoder:
        """What `Encoder.save` kept. Raises ValueError if that is damaged."""

    @abstractmethod
    def load_transform(self, weighting: Weighting, arrays: Arrays, width: int) -> Transform:
        """From `Transform.arrays` and the encoder's width. Raises ValueError if they do not agree."""

    def unreadable(self, view: V, texts: Sequence[str], encoder: Any = None) -> list[int]:
        """The positions of the texts whose rows say nothing about them. `encoder` is a saved model's, if any."""
        return []


_BUILT_IN = ("wordlab.features.count_view:COUNTS", "wordlab.features.encoders.view:ENCODER")
VIEW_KINDS = Registry[ViewKind[Any]]("kind of view", "wordlab.views", lambda: map(resolve_name, _BUILT_IN))
DEFAULT_KIND = "tokens"


def kind_of(view: ViewParams) -> ViewKind[Any]:
    return _kind_with_key(type(view).model_fields)


def view_type(settings: Any) -> type[ViewParams]:
    """The class that reads a view as params.yaml or a saved model writes it."""
    return _kind_with_key(settings if isinstance(settings, Mapping) else ()).params


def _kind_with_key(keys: Iterable[str]) -> ViewKind[Any]:
    default = VIEW_KINDS[DEFAULT_KIND]
    unknown = (key for key in keys if key not in default.params.model_fields)
    return next((VIEW_KINDS[key] for key in unknown if key in VIEW_KINDS), default)
