"""Writes the page and copies its figures, unless that would replace better results."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from wordlab.replications.claims.ledger import RULE, ledger
from wordlab.replications.results_page import tables
from wordlab.report.results import Results
from wordlab.report.wording import MADE
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic
from wordlab.runtime.layout import StudyPaths

ORIGINS = ("absent", "made", "subset", "real")  # from the weakest evidence to the best
# By study and table; None stands for any study.
FIGURES = {
    ("books", "learning_curve"): "accuracy against the number of training books",
    ("books", "groups"): "authors between the two nations",
    ("newsgroups", "confusion"): "which groups are confused",
    ("imdb", "calibration"): "accuracy against confidence",
    ("opinions", "map"): "the clusters in two dimensions",
    ("baselines", "baselines"): "each method on each set",
    (None, "residuals"): "residuals against predictions",
}
_RECORD = re.compile(r"<!-- Written by `wordlab results`; do not edit\. Data: (.*?) -->")
_FIGURE = re.compile(r"^!\[.*\]\(figures/([\w-]+\.png)\)$", re.MULTILINE)


def write_results(root: Path, names: Sequence[str], path: Path, force: bool) -> list[str]:
    """Returns the names of the figures, which go to a folder beside the page."""
    studies = [Results(StudyPaths(name, root)) for name in names]
    origins = {study.name: study.metrics["data"]["origin"] for study in studies}
    old = path.read_text("utf-8", errors="replace") if path.exists() else ""
    if old and not force:
        _check_replaceable(path, old, origins)
    figures = {
        f"{study.name}-{table}.png": (source, f"{tables.label(study)}: {caption}")
        for study in studies
        for (owner, table), caption in FIGURES.items()
        # From plots/, which holds only what git may track.
        if owner in (None, study.name) and (source := study.paths.plots / f"{table}.png").exists()
    }
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    page = environment.get_template("results.md.j2").render(
        record=" ".join(f"{name}={origin}" for name, origin in origins.items()),
        studies=studies,
        claims=ledger(root, names),
        figures={name: caption for name, (_, caption) in figures.items()},
        tables=tables,
        rule=RULE,
        MADE=MADE,
    )
    folder = path.parent / "figures"
    for name, (source, _) in figures.items():
        with atomic(folder / name) as partial:
            shutil.copyfile(source, partial)
    with atomic(path) as partial:
        partial.write_text(page, "utf-8", newline="\n")
    if _RECORD.match(old):
        for name in set(_FIGURE.findall(old)) - figures.keys():
            (folder / name).unlink(missing_ok=True)
    return list(figures)


def _check_replaceable(path: Path, old: str, origins: dict[str, str]) -> None:
    remedy = "give another --output, or pass --force"
    if not (record := _RECORD.match(old)):
        raise WordlabError(f"{path} was not written by this command. Move it, {remedy}.")
    weaker = [
        f"{name} (was {was}, now {origins.get(name, 'absent')})"
        for name, was in re.findall(r"(\S+)=(subset|real)", record[1])
        if ORIGINS.index(origins.get(name, "absent")) < ORIGINS.index(was)
    ]
    if weaker:
        raise WordlabError(
            f"{path} holds results on better data than this run: {', '.join(weaker)}. "
            f"Run the full profile first, {remedy}."
        )
