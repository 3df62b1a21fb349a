"""Strings that are stretches of a shared buffer."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from wordlab.features.strings import Strings, offsets_of
from wordlab.runtime.compiled import kernel
from wordlab.runtime.intrinsics import PADDING, copy_bytes, prefetch

_AHEAD = 16  # strings between asking for one's bytes and copying them


@dataclass
class Spans:
    """Stretches of a padded buffer, which may overlap."""

    data: np.ndarray
    starts: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, strings: Strings, which: np.ndarray | None = None) -> Self:
        """All the strings, or those with these numbers."""
        starts, ends = strings.offsets[:-1], strings.offsets[1:]
        if which is not None:
            starts, ends = starts.take(which), ends.take(which)
        return cls(strings.data, starts, ends - starts)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: np.ndarray) -> "Spans":
        return Spans(self.data, self.starts[which], self.sizes[which])

    def gather(self) -> Strings:
        offsets = offsets_of(self.sizes)
        data = np.empty(offsets[-1] + PADDING, np.uint8)
        _gather(self.data, self.starts, data, offsets)
        data[-PADDING:] = 0
        return Strings(data, offsets)


@kernel
def _gather(source: np.ndarray, starts: np.ndarray, data: np.ndarray, offsets: np.ndarray) -> None:
    for i in range(len(starts)):
        if i + _AHEAD < len(starts):
            prefetch(source, starts[i + _AHEAD])
        copy_bytes(source, starts[i], offsets[i + 1] - offsets[i], data, offsets[i])
