"""A study's published results, read back without pandas or matplotlib."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow.parquet as pq

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import StudyPaths

Row = dict[str, Any]


@dataclass
class Results:
    """One study's metrics, tables and figures, as the page's templates read them."""

    paths: StudyPaths

    @property
    def name(self) -> str:
        return self.paths.name

    @cached_property
    def metrics(self) -> dict[str, Any]:
        path = self.paths.results / "metrics.json"
        if not path.exists():
            raise WordlabError(f"Study {self.name} has no results yet. Run: dvc repro")
        return read_json(path)

    @property
    def synthetic(self) -> bool:
        """Whether the study ran on an invented sample."""
        return self.metrics["data"]["origin"] == "made"

    @property
    def figure_names(self) -> list[str]:
        return sorted(path.stem for path in self.paths.results.iterdir() if path.suffix in (".png", ".svg"))

    def table(self, name: str, most: int | None = None) -> list[Row]:
        """The table's rows, or the first `most`; none if this study has no such table."""
        path = self.paths.results / f"{name}.parquet"
        return pq.ParquetFile(path).read(use_threads=False)[:most].to_pylist() if path.exists() else []
