"""wordlab results: the current run's results as a page, or as the tables and figures of a paper."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.terminal import printable, remark


class FigureFormat(StrEnum):
    PDF = "pdf"
    SVG = "svg"
    PNG = "png"


def results(
    studies: Annotated[list[str] | None, Argument(metavar="[STUDY]...", help="Default: every finished study.")] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="A .md page or a .tex document. Default: docs/results.md."),
    ] = None,
    figures: Annotated[
        FigureFormat | None,
        Option(help="Write every figure in this format. Default: pdf for LaTeX; else a few, as png."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the page even if it holds better results.")] = False,
) -> None:
    """Write the last run's results as Markdown or LaTeX, with the figures in a folder beside them.

    With LaTeX, each table is also a file of its own, for a paper to include. Nothing quotes a document.
    Results on real data are not replaced by a quick run's without --force.

    \b
    Examples:
      wordlab results
      wordlab results books toxic --output paper/results.tex
      wordlab results books --output notes/books.md --figures svg
    """
    from wordlab.pipeline.home import require_project
    from wordlab.pipeline.outputs import check_output
    from wordlab.replications.results_page.page import write_results

    root = require_project()
    path = output or root / "docs/results.md"
    if path.suffix.lower() not in (".md", ".tex"):
        raise WordlabError(f"{path} is neither Markdown nor LaTeX. Give a file name that ends in .md or .tex.")
    check_output(path, private=False)
    figure_format = figures or (FigureFormat.PDF if path.suffix.lower() == ".tex" else None)
    files = write_results(root, _finished(root, studies), path, force, figure_format)

    folders = dict.fromkeys(name.partition("/")[0] for name in files)
    beside = " and ".join(f"{folder} in {path.parent / folder}" for folder in folders)
    print(printable(f"Wrote {path}" + (f", with {beside}" if beside else "")))
    if figure_format != FigureFormat.SVG and (as_svg := [name for name in files if name.endswith(".svg")]):
        remark(f"Note: these are SVG, because their labels need fonts that the viewer supplies: {', '.join(as_svg)}")


def _finished(root: Path, asked_for: list[str] | None) -> list[str]:
    """The studies to show. One that was asked for by name must have finished; any other is left out with a note."""
    from wordlab.pipeline.freshness import Workspace
    from wordlab.runtime.layout import StudyPaths
    from wordlab.tasks.load import load_params

    params, workspace, finished = load_params(root / "params.yaml"), Workspace(root), []
    if not params.study_names:
        raise WordlabError("There are no studies yet. Add one with: wordlab add NAME PATH --text COL --label COL")
    for name in dict.fromkeys(asked_for or params.study_names):
        if name not in params.study_names:
            raise WordlabError(f"There is no study '{name}'. {choices(name, params.study_names)}")
        paths = StudyPaths(name)
        try:
            if name in params.studies:
                workspace.require(f"evaluate@{name}", [paths.results, paths.plots])
            if not (root / paths.results).is_dir():
                raise WordlabError(f"Study {name} has no results yet. Run: dvc repro")
        except WordlabError as error:
            if asked_for:
                raise
            remark(f"Left out: {str(error).splitlines()[0]}")
        else:
            finished.append(name)
    if not finished:
        raise WordlabError("No study has results yet. Run: dvc repro")
    return finished
