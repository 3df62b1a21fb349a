"""The figures that go with the results: which they are, and their files in the format that was asked for."""

from collections.abc import Iterator
from dataclasses import dataclass

from wordlab.replications.results_page.tables import label
from wordlab.report.results import Results
from wordlab.report.wording import display_name

# What a page shows unless it is asked for every figure: by study and table, and for a study of the user's own data.
CAPTIONS = {
    ("books", "learning_curve"): "accuracy against the number of training books",
    ("books", "groups"): "authors between the two nations",
    ("newsgroups", "confusion"): "which groups are confused",
    ("imdb", "calibration"): "accuracy against confidence",
    ("opinions", "map"): "the clusters in two dimensions",
    ("baselines", "baselines"): "each method on each set",
}
OWN_CAPTIONS = {
    "learning_curve": "the score against the number of training rows",
    "confusion": "which classes are confused",
    "residuals": "residuals against predictions",
    "topic_sizes": "the size of each topic",
    "silhouette": "how well the texts fall into each number of clusters",
}


@dataclass
class Figure:
    name: str  # of its file
    caption: str
    content: bytes


def main_figures(study: Results) -> Iterator[Figure]:
    """The few that say most, as the run drew them."""
    listed = {table: caption for (owner, table), caption in CAPTIONS.items() if owner == study.name}
    for table, caption in (OWN_CAPTIONS if study.metrics["data"]["private"] else listed).items():
        if (file := study.paths.plots / f"{table}.png").exists():
            yield Figure(f"{study.name}-{file.name}", f"{label(study)}: {caption}", file.read_bytes())


def every_figure(study: Results, suffix: str) -> Iterator[Figure]:
    """Each is drawn again from its table, so that a PDF or an SVG has lines and text and not pixels."""
    import pandas as pd

    from wordlab.report.figures.draw import draw_figure
    from wordlab.report.publish import figure_subject

    # plots/ holds only what git may track, so none of these names a word or a text of the user's.
    names = sorted(file.stem for file in study.paths.plots.iterdir() if file.suffix in (".png", ".svg"))
    files = {name: study.paths.results / f"{name}.parquet" for name in (*names, "classes")}
    tables = {name: pd.read_parquet(file) for name, file in files.items() if file.exists()}
    subject = figure_subject(study.name, study.metrics, tables)
    for table in names:
        drawn_as, content = draw_figure(table, tables[table], subject, suffix)
        caption = CAPTIONS.get((study.name, table), display_name(table))
        yield Figure(f"{study.name}-{table}{drawn_as}", f"{label(study)}: {caption}", content)
