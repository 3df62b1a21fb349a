"""Write a study's outcome: metrics and plots for git, and all that the report page needs for DVC."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wordlab.corpora.table import CorpusInfo
from wordlab.report.csv_files import write_csv
from wordlab.report.dvc_plots import define_plots
from wordlab.report.figures.draw import draw_figures
from wordlab.report.figures.style import Subject
from wordlab.report.wording import lower_is_better
from wordlab.runtime.files import atomic_folder, write_json
from wordlab.runtime.helper_processes import Map
from wordlab.runtime.layout import StudyPaths
from wordlab.runtime.rounding import places_for, rounded
from wordlab.tasks.outcome import Outcome

# The other columns of these tables hold parameters, and rounding would turn an alpha of 1e-6 into 0.
MEASURED = {"search": {"score", "std", "weight"}, "search_effects": {"best", "mean"}}
# Of the tables that quote the corpus, those that people work through by hand.
FOR_SPREADSHEETS = {"suspects": "likely_wrong_labels.csv"}


def publish(paths: StudyPaths, outcome: Outcome, about: CorpusInfo, title: str, task: str, spread: Map = map) -> None:
    data = {name: getattr(about, name) for name in ("source", "origin", "notes", "private", "offensive")}
    head = {"title": title or paths.name, "task": task, "data": data, "headline": outcome.headline}
    metrics = rounded(head | about.facts | outcome.metrics)
    subject = figure_subject(paths.name, metrics, outcome.tables)
    tables = {name: _round(name, table) for name, table in (outcome.tables | outcome.word_tables).items()}

    with atomic_folder(paths.results) as results, atomic_folder(paths.plots) as plots:
        # The results folder holds everything, so the report stage needs no other dependency.
        write_json(results / "metrics.json", metrics)
        for name, content in outcome.files.items():
            (results / name).write_bytes(content)
        for name, table in outcome.details.items():
            _store(table := _round(name, table), results / f"{name}.parquet")
            if name in FOR_SPREADSHEETS:
                # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
                _write_csv(table, results / FOR_SPREADSHEETS[name], "utf-8-sig")
        figures = draw_figures(tables, subject, results, spread)
        for name, table in tables.items():
            _store(table, results / f"{name}.parquet")
            _write_csv(table, csv_file := results / f"{name}.csv")
            if not (about.private and name in outcome.word_tables):
                for file in filter(None, (csv_file, figures.get(name))):
                    shutil.copyfile(file, plots / file.name)
    write_json(paths.metrics, metrics)
    define_plots(paths.plots.parent)


def figure_subject(study: str, metrics: dict[str, Any], tables: dict[str, pd.DataFrame]) -> Subject:
    """What the study's figures need to know beside their own tables."""
    metric = metrics.get("metric") or next(iter(metrics["headline"]), "score")
    classes = list(tables["classes"]["label"]) if "classes" in tables else []
    subject = Subject(study, metric, metrics["data"]["origin"] == "made", classes, lower_is_better(metric))
    if (decision := metrics.get("decision")) and "answered" in decision["held_out"]:
        answered, accuracy = (decision["held_out"][name]["value"] for name in ("answered", "accuracy"))
        return replace(subject, rule=(decision["goal"], answered, accuracy))
    return subject


def _write_csv(table: pd.DataFrame, path: Path, encoding: str = "utf-8") -> None:
    columns = (column.astype(object).where(column.notna(), None).tolist() for _, column in table.items())
    write_csv(path, table.columns, zip(*columns, strict=True), encoding)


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
