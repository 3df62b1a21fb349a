"""The results for a paper: a file for each table, and a document that shows them all with the figures."""

from collections.abc import Iterator, Sequence

from wordlab.replications.results_page import tables
from wordlab.replications.results_page.figures import Figure
from wordlab.replications.results_page.markup import Table, latex_text
from wordlab.report.results import Results, Row

PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[landscape, margin=15mm]{geometry}
\usepackage{lmodern, booktabs, longtable, graphicx}
\setlength{\parindent}{0pt}
\begin{document}
\small"""
FIGURE_SIZE = r"width=0.6\linewidth, height=0.8\textheight, keepaspectratio"


def latex_files(
    studies: Sequence[Results], claims: Sequence[Row], figures: Sequence[Figure]
) -> tuple[str, dict[str, str]]:
    """The document, and the text of each table by its path from the document's folder."""
    parts, files = [PREAMBLE], {}
    for name, title, table in _tables(studies, claims):
        if table:
            files[f"tables/{name}.tex"] = table.latex() + "\n"
            parts.append(f"\\subsection*{{{latex_text(title)}}}\n\\input{{tables/{name}.tex}}")
    for figure in figures:
        if not figure.name.endswith(".svg"):  # LaTeX cannot include that format
            picture = f"\\includegraphics[{FIGURE_SIZE}]{{figures/{figure.name}}}"
            parts.append(f"\\subsection*{{{latex_text(figure.caption)}}}\n{picture}")
    return "\n\n".join([*parts, "\\end{document}\n"]), files


def _tables(studies: Sequence[Results], claims: Sequence[Row]) -> Iterator[tuple[str, str, Table]]:
    """Each table's file name and title, and the table."""
    yield "headlines", "Headline figures", tables.headlines(studies)
    yield "data", "Data", tables.data(studies)
    yield "systems", "Other splits and systems", tables.systems(studies)
    yield "checks", "Calibration and leakage", tables.checks(studies)
    for study in studies:
        name, label = study.name, tables.label(study)
        yield f"{name}-scores", f"{label}: every system, with 95% intervals", tables.scores(study)
        yield f"{name}-classes", f"{label}: each class", tables.classes(study)
        yield f"{name}-methods", f"{label}: methods compared", tables.methods(study)
        if study.metrics["task"] == "baselines":
            yield f"{name}-table", f"{label}: Wang and Manning's table", tables.baselines(study, claims)
