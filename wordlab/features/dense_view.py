"""The base of every kind of view that gives each text one dense vector."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wordlab.features.view_kinds import Arrays, Encoder, Transform, V, ViewKind
from wordlab.params.features import Weighting

if TYPE_CHECKING:
    import pyarrow as pa

_FILE, _SOURCE_FILE = "vectors.npy", "source.txt"


@dataclass
class Vectors:
    matrix: np.ndarray  # (texts, dimensions), float32
    source: str = ""  # identifies the weights that made them, where the view's settings may not

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        np.save(folder / _FILE, self.matrix)
        (folder / _SOURCE_FILE).write_text(self.source, "utf-8")

    def contents(self) -> Iterable[Any]:
        return [self.matrix]


@dataclass
class Centring:
    """Subtracts the training rows' mean, which all texts share, and scales what is left to unit length."""

    mean: np.ndarray

    @staticmethod
    def fit(matrix: np.ndarray, rows: np.ndarray | None) -> "Centring":
        training = matrix if rows is None else matrix[rows]
        return Centring(training.mean(axis=0, dtype=np.float64).astype(np.float32))

    @property
    def size(self) -> int:
        return len(self.mean)

    def transform(self, matrix: Any, rows: np.ndarray | None = None) -> np.ndarray:
        centred = (matrix if rows is None else matrix[rows]) - self.mean
        return centred / _lengths(centred)

    def slopes(self, row: Any, coef: np.ndarray) -> tuple[np.ndarray, float]:
        slopes = coef / _lengths(row - self.mean).item()
        offset, vector = -float(self.mean @ slopes), row[0]
        if not vector.any():
            return slopes, offset
        # The offset is shared out along the row, so that each word is credited only with how it differs from the mean.
        return slopes + offset * vector / (vector @ vector), 0.0

    def arrays(self) -> dict[str, np.ndarray]:
        return {"mean": self.mean}


def _lengths(rows: np.ndarray) -> np.ndarray:
    return np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), np.float32(1e-12))


class DenseViewKind(ViewKind[V]):
    """A subclass sets `name` and `params`, and says how to make its encoder and how to load a saved one."""

    sparse = False

    @abstractmethod
    def encoder(self, view: V) -> Encoder: ...

    def encode(self, batches: "Iterable[pa.Array]", view: V) -> Vectors:
        encoder = self.encoder(view)
        parts = [encoder.encode([text or "" for text in batch.to_pylist()]) for batch in batches]
        return Vectors(np.concatenate([np.zeros((0, encoder.width)), *parts], dtype=np.float32))

    def load(self, folder: Path) -> Vectors:
        return Vectors(np.load(folder / _FILE), (folder / _SOURCE_FILE).read_text("utf-8"))

    def fit_transform(
        self, view: V, encoded: Vectors, rows: np.ndarray | None, weighting: Weighting, groups: np.ndarray | None
    ) -> Transform:
        return Centring.fit(encoded.matrix, rows)

    def pack(self, view: V, encoded: Vectors, transforms: Sequence[Any]) -> tuple[Encoder, Sequence[Transform]]:
        return self.encoder(view), transforms

    def load_transform(self, weighting: Weighting, arrays: Arrays, width: int) -> Transform:
        if arrays["mean"].shape != (width,):
            raise ValueError("its mean vector does not match its encoder")
        return Centring(arrays["mean"])
