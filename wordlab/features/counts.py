"""Raw counts of one view, and their files."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy.sparse import csr_matrix

_PARTS = ("data", "indices", "indptr")


@dataclass
class Counts:
    """An int32 row for each document and a column for each term. Terms are in code point order."""

    matrix: csr_matrix
    terms: pa.LargeStringArray

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        for part in _PARTS:
            np.save(folder / f"{part}.npy", getattr(self.matrix, part))
        pq.write_table(pa.table({"term": self.terms}), folder / "terms.parquet", use_dictionary=False)

    def contents(self) -> Iterable[Any]:
        offsets, letters = self.terms.buffers()[1:]
        return [*(getattr(self.matrix, part) for part in _PARTS), memoryview(offsets), memoryview(letters or b"")]

    @classmethod
    def load(cls, folder: Path) -> Self:
        terms = pq.ParquetFile(folder / "terms.parquet").read().column(0).combine_chunks()
        # Mapped copy-on-write: pages come in as needed, and compiled code sees ordinary writable arrays.
        data, indices, indptr = (np.asarray(np.load(folder / f"{part}.npy", "c")) for part in _PARTS)
        return cls(csr_matrix((data, indices, indptr), shape=(len(indptr) - 1, len(terms))), terms)
