"""Fill the page's templates."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jinja2 import ChainableUndefined, Environment, FileSystemLoader

from wordlab.replications.claims.ledger import RULE
from wordlab.report.page.pictures import picture
from wordlab.report.page.shading import shade
from wordlab.report.results import Results, Row
from wordlab.report.summary import headline
from wordlab.report.wording import MADE, decimal, display_name


def render_page(studies: Sequence[Results], claims: Sequence[Row]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        # Studies differ in what they measure; the templates leave out what a study lacks.
        undefined=ChainableUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"by": _by, "decimal": decimal, "display_name": display_name, "plain": _plain}
    environment.globals |= {"picture": picture, "shade": shade, "MADE": MADE}
    page = environment.get_template("page.html")
    return page.render(headlines=[headline(study) for study in studies], claims=claims, rule=RULE)


def _by(rows: Iterable[Row], column: str) -> dict[Any, list[Row]]:
    """Group rows, keeping their order, which Jinja's own groupby does not."""
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups


def _plain(value: Any) -> str:
    """Any value of a metrics file, on one line."""
    if isinstance(value, dict):
        return "; ".join(f"{display_name(key)} {_plain(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list):
        return ", ".join(map(_plain, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    return decimal(value) if value is None or isinstance(value, float) else str(value)
