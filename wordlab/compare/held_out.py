"""One run's answers for its held-out rows, fetched from DVC's cache."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isclose
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from wordlab.compare.revisions import Run
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.units import DECIDED_FILE, LEFT_OUT, UNIT_FILES
from wordlab.params.changes import OURS
from wordlab.runtime.layout import StudyPaths, corpus_folder
from wordlab.runtime.rounding import places_for

CROSS_VALIDATION = "cross_validation"
# Our model with its decision rule, as `wordlab predict` answers. No recipe can have a name with a space.
SAVED = "saved model"
ROWS_AT_ONCE = 256  # a row may be a whole book


@dataclass
class HeldOutRows:
    """The rows behind one of a run's scores, with every system's answers for them."""

    predictions: Predictions
    units: np.ndarray  # rows that share a number, a group or the copies of a text, are resampled together
    table: Path | None  # the run's corpus table, if the cache has it

    @cached_property
    def ids(self) -> list[str]:
        return list(self.cells("id", self.predictions.rows))

    @cached_property
    def text_hashes(self) -> list[int]:
        return list(map(hash, self.cells("text", self.predictions.rows)))

    def cells(self, column: str, rows: np.ndarray) -> Iterator[Any]:
        """A column's values in these rows, which must be in rising order; all None if the table lacks the column."""
        import pyarrow.parquet as pq  # most comparisons never open the table

        file, start = pq.ParquetFile(self.table), 0
        if column not in file.schema_arrow.names:
            yield from [None] * len(rows)
            return
        for batch in file.iter_batches(ROWS_AT_ONCE, columns=[column]):
            first, last = np.searchsorted(rows, [start, start + len(batch)])
            yield from batch.column(0).take(rows[first:last] - start).to_pylist()
            start += len(batch)


def cross_validated_split(metrics: dict[str, Any]) -> str | None:
    """The name under which a run's metrics hold the cross-validation of its training rows."""
    return CROSS_VALIDATION if metrics.get("split") == "given" else metrics.get("split")


@lru_cache(maxsize=4)  # a ranking asks for its baseline again and again
def held_out_rows(run: Run, study: str, split: str | None) -> HeldOutRows | None:
    """The rows that a run scored under one split. None if the cache lacks them, or the study has no labels."""
    paths, metrics = StudyPaths(study), run.metrics(study)
    part = "train" if split == CROSS_VALIDATION else "headline"
    with TemporaryDirectory() as folder:
        if not run.copy_cached(study, paths.predictions / part, Path(folder)):
            return None
        predictions = Predictions.load(Path(folder))
    if unit_file := run.cached_file(study, paths.results / UNIT_FILES[part]):
        units = np.load(unit_file)
    elif part == "train":
        units = np.arange(len(predictions.rows))  # release 0.2.0 kept none for these rows
    else:
        return None
    if len(units) != len(predictions.rows):
        return None
    predictions, units = predictions.only(units != LEFT_OUT), units[units != LEFT_OUT]
    if not _agrees(predictions, metrics.get("systems", {}).get(split, {}).get(OURS, {})):
        return None  # dvc.lock and the metrics file are of different runs

    ours = predictions.systems[OURS]
    if "decision" not in metrics:
        predictions.systems[SAVED] = ours
    elif split == metrics["split"] and (decided := run.cached_file(study, paths.results / DECIDED_FILE)):
        predictions.systems[SAVED] = Output(np.load(decided), ours.scores)
    table = run.cached_file(study, corpus_folder(run.settings(study)["corpus"]) / "table.parquet")
    return HeldOutRows(predictions, units, table)


def _agrees(predictions: Predictions, recorded: dict[str, Any]) -> bool:
    metric = "rmse" if predictions.target.numeric else "accuracy"  # every release counts these in the same way
    value = recorded.get(metric, {}).get("value")
    return value is not None and isclose(predictions.score(metric), value, abs_tol=10 ** -places_for(value))
