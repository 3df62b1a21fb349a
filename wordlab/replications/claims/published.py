"""Reads published.yaml."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import yaml

from wordlab.params.base import Section


class TableList(Section):
    """A list of ours: one column of a table's matching rows, cut to the length of the published list."""

    name: str
    where: dict[str, str]
    column: str
    whole: bool = False  # not cut: the claim is that the published items are somewhere in it
    names: bool = False  # "Henry James" matches "James, Henry"


class Claim(Section):
    """A published figure or list, with where to find our own value and how near it must come."""

    study: str
    source: str
    claim: str
    published: int | float | list[str] | str
    tolerance: float = 0.0
    overlap: float = 1.0
    metric: str | None = None
    table: TableList | None = None
    example: str | None = None
    scale: float = 1.0  # from our unit to the source's
    spread: str | None = None  # where the metrics give the deviation of our value
    data: str = "data"  # where the metrics say what was measured
    reason: str = ""
    incomparable: str = ""


def published_claims() -> list[Claim]:
    text = files(__package__).joinpath("published.yaml").read_text("utf-8")
    entries = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    claims = []
    for entry in entries:
        listed = _cells(entry.pop("grid")) if "grid" in entry else entry.pop("claims")
        claims += [Claim(**entry | claim) for claim in listed]
    return claims


def _cells(grid: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for method, values in grid["rows"].items():
        for (name, column), value in zip(grid["columns"].items(), values, strict=True):
            yield column | {
                "claim": f"{method} on {name}",
                "published": value,
                "metric": f"cells.{method}.{name}.accuracy",
                "spread": f"cells.{method}.{name}.std",
                "data": f"sets.{name}",
                "scale": 100,
            }
