"""Reading one layer's vector out of a row that holds several side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from wordlab.features.dense_view import Centring
from wordlab.features.view_kinds import Arrays


@dataclass
class LayerCentring(Centring):
    """`Centring` of the one layer that stands at `position` in the row, counting from 0."""

    position: int

    @classmethod
    def of_layer(cls, matrix: np.ndarray, rows: np.ndarray | None, layers: Sequence[int], layer: int) -> Self:
        vectors = np.hsplit(matrix, len(layers))[position := layers.index(layer)]
        return cls(Centring.fit(vectors, rows).mean, position)

    @classmethod
    def load(cls, arrays: Arrays, width: int) -> Self:
        transform = cls(arrays["mean"], int(arrays["position"]))
        if transform._columns.stop > width:
            raise ValueError("it reads a layer that its encoder lacks")
        return transform

    @property
    def _columns(self) -> slice:
        return slice(self.position * self.size, (self.position + 1) * self.size)

    def transform(self, matrix: Any, rows: np.ndarray | None = None) -> np.ndarray:
        return super().transform(matrix[:, self._columns], rows)

    def slopes(self, row: Any, coef: np.ndarray) -> tuple[np.ndarray, float]:
        slopes = np.zeros(row.shape[1])
        slopes[self._columns], offset = super().slopes(row[:, self._columns], coef)
        return slopes, offset

    def arrays(self) -> dict[str, np.ndarray]:
        return super().arrays() | {"position": np.array(self.position)}


def without_unread_layers(
    layers: tuple[int, ...], transforms: Sequence[Centring]
) -> tuple[tuple[int, ...], Sequence[Centring]]:
    """The layers that these transforms read, and the transforms as they must be for rows that hold only those."""
    selecting = [each for each in transforms if isinstance(each, LayerCentring)]
    if not selecting or len(selecting) < len(transforms):  # a plain Centring reads every layer
        return layers, transforms
    positions = sorted({each.position for each in selecting})
    moved = [LayerCentring(each.mean, positions.index(each.position)) for each in selecting]
    return tuple(layers[position] for position in positions), moved
