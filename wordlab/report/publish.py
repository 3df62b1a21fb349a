"""Write a study's outcome: metrics and plots for git, and all that the report page needs for DVC."""

import shutil
from pathlib import Path

import pandas as pd

from wordlab.corpora.table import CorpusInfo
from wordlab.report.csv_files import write_csv
from wordlab.report.dvc_plots import define_plots
from wordlab.report.figures.catalogue import draw
from wordlab.report.figures.sheet import Subject
from wordlab.runtime.files import atomic_folder, write_json
from wordlab.runtime.layout import StudyPaths
from wordlab.runtime.rounding import places_for, rounded
from wordlab.tasks.outcome import Outcome

# The other columns of these tables hold parameters, and rounding would turn an alpha of 1e-6 into 0.
MEASURED = {"search": {"score", "std", "weight"}, "search_effects": {"best", "mean"}}


def publish(paths: StudyPaths, outcome: Outcome, about: CorpusInfo, title: str, task: str) -> None:
    data = {name: getattr(about, name) for name in ("source", "origin", "notes", "private", "offensive")}
    head = {"title": title or paths.name, "task": task, "data": data, "headline": outcome.headline}
    metrics = rounded(head | about.facts | outcome.metrics)
    metric = outcome.metrics.get("metric") or next(iter(outcome.headline), "score")
    classes = list(outcome.tables["classes"]["label"]) if "classes" in outcome.tables else []
    subject = Subject(paths.name, metric, about.origin == "made", classes)

    with atomic_folder(paths.results) as results, atomic_folder(paths.plots) as plots:
        # The results folder holds everything, so the report stage needs no other dependency.
        write_json(results / "metrics.json", metrics)
        for name, content in outcome.files.items():
            (results / name).write_bytes(content)
        for name, table in outcome.details.items():
            _store(_round(name, table), results / f"{name}.parquet")
        for name, table in (outcome.tables | outcome.word_tables).items():
            files = _write_table(name, _round(name, table), subject, results)
            if not (about.private and name in outcome.word_tables):
                for file in files:
                    shutil.copyfile(file, plots / file.name)
    write_json(paths.metrics, metrics)
    define_plots(paths.plots.parent)


def _write_table(name: str, table: pd.DataFrame, subject: Subject, folder: Path) -> list[Path]:
    """Write a table for the page, for people and as a figure. Return the last two."""
    _store(table, folder / f"{name}.parquet")
    path = folder / f"{name}.csv"
    write_csv(path, table.columns, table.astype(object).where(table.notna(), None).itertuples(index=False))
    figure = draw(name, table, subject, folder)
    return [path, figure] if figure else [path]


def _round(name: str, table: pd.DataFrame) -> pd.DataFrame:
    table = table.reset_index(drop=True)
    for column in table.select_dtypes("floating"):
        if column in MEASURED.get(name, table):
            values = table[column].astype(float)
            table[column] = values.round(places_for(values.abs().max())) + 0.0
    return table


def _store(table: pd.DataFrame, path: Path) -> None:
    # A Parquet column has one type; a searched parameter may mix numbers and words.
    mixed = [name for name in table if pd.api.types.infer_dtype(table[name]).startswith("mixed")]
    table.astype(dict.fromkeys(mixed, "str")).to_parquet(path, index=False, compression="zstd")
