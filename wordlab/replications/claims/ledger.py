"""The ledger: each published claim beside this run's value, with a verdict."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from wordlab.replications.claims.published import Claim, published_claims
from wordlab.report.csv_files import write_csv
from wordlab.report.wording import INVENTED_SAMPLE
from wordlab.runtime.files import atomic, read_json
from wordlab.runtime.fingerprints import while_code_is_unchanged
from wordlab.runtime.layout import StudyPaths

COLUMNS = ["study", "claim", "published", "ours", "verdict", "note"]
VERDICTS = ("reproduced", "differs", "not comparable")
RULE = (
    "A figure is reproduced when ours is within its tolerance, and a list when ours holds the required share "
    "of its items; each note gives that limit. A claim is not comparable when we ran on a subset or an invented "
    "sample, did not measure it, or it is about another system."
)
PARTIAL_DATA_NOTES = {"subset": "measured on a subset", "made": f"measured on an {INVENTED_SAMPLE}, so not a result"}


@dataclass
class _Comparison:
    """Our value as the ledger shows it, and whether it is near enough to the published one."""

    ours: str
    agrees: bool
    detail: str


def ledger(root: Path, studies: Iterable[str]) -> list[dict[str, str]]:
    """A row for each claim about one of `studies`. A study on the user's own corpus has none."""
    folders = {name: StudyPaths(name, root).results for name in studies}
    metrics: dict[str, Any] = {
        name: read_json(folder / "metrics.json") if folder.exists() else {} for name, folder in folders.items()
    }
    public = {name for name in folders if not lookup(metrics[name], "data.private")}
    claims = [claim for claim in published_claims() if claim.study in public] if public else []
    return [
        dict(zip(COLUMNS, _row(claim, metrics[claim.study], folders[claim.study]), strict=True)) for claim in claims
    ]


def write_ledger(path: Path, claims: Iterable[dict[str, str]]) -> None:
    with atomic(path) as partial:
        write_csv(partial, COLUMNS, (claim.values() for claim in claims))


def lookup(tree: Any, path: str | None) -> Any:
    """The value at a dotted path, or None."""
    for key in (path or "").split("."):
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def _row(claim: Claim, metrics: dict[str, Any], folder: Path) -> list[str]:
    comparison = _compare(claim, metrics, folder)
    # A worked example brings its own data, whatever corpus the study ran on.
    origin = "real" if claim.example else lookup(metrics, f"{claim.data}.origin")
    partial = PARTIAL_DATA_NOTES.get(origin, "")
    if claim.incomparable:
        verdict, notes = "not comparable", [partial if comparison else "", claim.incomparable]
    elif comparison is None:
        verdict, notes = "not comparable", ["this run does not measure it", partial.replace("measured", "run")]
    elif partial:
        verdict, notes = "not comparable", [partial, "" if origin == "made" else comparison.detail]
    elif comparison.agrees:
        verdict, notes = "reproduced", [comparison.detail]
    else:
        verdict, notes = "differs", [comparison.detail, claim.reason and f"likely reason: {claim.reason}"]
    published = ", ".join(claim.published) if isinstance(claim.published, list) else str(claim.published)
    ours = comparison.ours if comparison else ""
    return [claim.study, claim.claim, published, ours, verdict, "; ".join(filter(None, notes))]


def _compare(claim: Claim, metrics: dict[str, Any], folder: Path) -> _Comparison | None:
    ours: Any
    if claim.example:
        ours = _worked_examples()[claim.example]
    elif claim.table:
        ours = _column(folder / f"{claim.table.name}.csv", claim.table.where, claim.table.column)
    else:
        ours = lookup(metrics, claim.metric)
    if ours is None or isinstance(claim.published, str):
        return None
    if isinstance(claim.published, list):
        return _compare_lists(claim, claim.published, [str(item) for item in ours])
    return _compare_figures(claim, claim.published, ours, metrics)


@cache
def _worked_examples() -> dict[str, float]:
    """Remembered between runs: loading the counting code would take longer than all the rest of the report."""

    def compute(_: list[Path]) -> dict[str, float]:
        from wordlab.replications.claims.worked_examples import worked_examples

        return worked_examples()

    return while_code_is_unchanged("the worked examples", compute)


def _compare_figures(claim: Claim, published: float, ours: Any, metrics: dict[str, Any]) -> _Comparison:
    value = float(ours) * claim.scale
    # Rounded, so that a difference of exactly the tolerance is not lost to binary fractions.
    distance = round(abs(value - published), 9)
    places = 0 if isinstance(ours, int) else max(len(str(published).partition(".")[2]), 4 if value < 10 else 2)
    detail = f"off by {distance:.{places}f}, tolerance {claim.tolerance:f}".rstrip("0").rstrip(".")
    if distance == claim.tolerance == 0:
        detail = "equal"
    if (spread := lookup(metrics, claim.spread)) is not None:
        protocol = lookup(metrics, f"{claim.data}.protocol")
        detail += f"; mean of {protocol}, deviation {spread * claim.scale:.{places}f}"
    return _Comparison(f"{value:.{places}f}", distance <= claim.tolerance, detail)


def _compare_lists(claim: Claim, published: list[str], ours: list[str]) -> _Comparison:
    table = claim.table
    if table and table.whole:
        ours = [item for item in dict.fromkeys(ours) if item in published]
    elif table:
        ours = ours[: len(published)]
    names = bool(table and table.names)
    shared = sum(any(_same(item, other, names) for other in ours) for item in published)
    size = max(len(published), len(ours))
    detail = f"{shared} of {size} shared, {claim.overlap:.0%} required"
    if ours == published and size > 1:
        detail += "; same order"
    return _Comparison(("; " if names else ", ").join(ours) or "none", shared / size >= claim.overlap, detail)


def _same(published: str, ours: str, names: bool) -> bool:
    return set(published.split()) <= set(re.findall(r"\w+", ours)) if names else published == ours


def _column(path: Path, where: dict[str, str], column: str) -> list[str] | None:
    if not path.exists():
        return None
    with path.open(encoding="utf-8", newline="") as file:
        return [row[column] for row in csv.DictReader(file) if where.items() <= row.items()] or None
