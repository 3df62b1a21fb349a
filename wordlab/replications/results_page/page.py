"""Writes the results as Markdown or LaTeX, with their figures, unless that would replace better results."""

import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from wordlab.replications.claims.ledger import RULE, ledger
from wordlab.replications.results_page import tables
from wordlab.replications.results_page.figures import Figure, every_figure, main_figures
from wordlab.replications.results_page.latex import latex_files
from wordlab.report.results import Results, Row
from wordlab.report.wording import INVENTED_SAMPLE
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic
from wordlab.runtime.layout import StudyPaths

ORIGINS = ("absent", "made", "subset", "real")  # from the weakest evidence to the best
REMEDY = "give another --output, or pass --force"
# The first line of each text file says who wrote it, and that of the page also says on what data.
SIGNATURE = "Written by `wordlab results`; do not edit."
_RECORD = re.compile(rf"(?:<!--|%) {re.escape(SIGNATURE)} Data: (.*)")
_LISTED_FILE = re.compile(r"[({]((?:figures|tables)/[\w-]+\.(?:png|svg|pdf|tex))[)}]$", re.MULTILINE)


def write_results(
    root: Path, names: Sequence[str], path: Path, force: bool, figure_format: str | None = None
) -> list[str]:
    """Write the page, and return the paths of the files that go with it, from the page's folder.

    With a `figure_format`, such as "pdf", it has every figure of the studies, and otherwise the main ones as PNG.
    """
    studies = [Results(StudyPaths(name, root)) for name in names]
    origins = {study.name: study.metrics["data"]["origin"] for study in studies}
    old = _text_of(path)
    if old and not force:
        _check_replaceable(path, old, origins)
    figures = [
        figure
        for study in studies
        for figure in (every_figure(study, f".{figure_format}") if figure_format else main_figures(study))
    ]
    record = f"{SIGNATURE} Data: {' '.join(f'{name}={origin}' for name, origin in origins.items())}"
    claims, files = ledger(root, names), {f"figures/{figure.name}": figure.content for figure in figures}
    if path.suffix.lower() == ".tex":
        document, table_files = latex_files(studies, claims, figures)
        page = f"% {record}\n{document}"
        for name, text in table_files.items():
            if not force and (present := _text_of(path.parent / name)) and SIGNATURE not in present:
                raise WordlabError(f"{path.parent / name} was not written by this command. Move it, {REMEDY}.")
            files[name] = f"% {SIGNATURE}\n{text}".encode()
    else:
        page = f"<!-- {record} -->\n{_markdown(studies, claims, figures)}"

    for name, content in (files | {path.name: page.encode()}).items():
        with atomic(path.parent / name) as partial:
            partial.write_bytes(content)
    if _RECORD.match(old):
        _remove_unused(set(_LISTED_FILE.findall(old)) - files.keys(), path.parent)
    return list(files)


def _markdown(studies: Sequence[Results], claims: Sequence[Row], figures: Sequence[Figure]) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    template = environment.get_template("results.md.j2")
    return template.render(
        studies=studies, claims=claims, figures=figures, tables=tables, rule=RULE, INVENTED_SAMPLE=INVENTED_SAMPLE
    )


def _text_of(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.exists() else ""


def _check_replaceable(path: Path, old: str, origins: dict[str, str]) -> None:
    if not (record := _RECORD.match(old)):
        raise WordlabError(f"{path} was not written by this command. Move it, {REMEDY}.")
    weaker = [
        f"{name} (was {was}, now {origins.get(name, 'absent')})"
        for name, was in re.findall(r"(\S+)=(subset|real)", record[1])
        if ORIGINS.index(origins.get(name, "absent")) < ORIGINS.index(was)
    ]
    if weaker:
        raise WordlabError(
            f"{path} holds results that this run lacks, or has on weaker data: {', '.join(weaker)}. "
            f"Run those studies on their real data first, {REMEDY}."
        )


def _remove_unused(names: set[str], folder: Path) -> None:
    """Delete what the old page listed and the new one does not, unless another page or a paper there names it."""
    pages = [_text_of(page) for page in folder.iterdir() if page.suffix in (".md", ".tex") and page.is_file()]
    for name in names:
        spellings = (name, name.rpartition(".")[0] + "}")  # LaTeX lets a file's ending be left out
        if not any(spelling in page for page in pages for spelling in spellings):
            (folder / name).unlink(missing_ok=True)
