"""Fill the page's templates."""

import re
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import jinja2
from jinja2 import BytecodeCache, ChainableUndefined, ChoiceLoader, Environment, FileSystemLoader, PrefixLoader
from jinja2.bccache import Bucket
from markupsafe import Markup

from wordlab.report.page.contents import with_contents
from wordlab.report.page.matrices import confusion_matrix, similarity_matrix
from wordlab.report.page.pictures import picture
from wordlab.report.page.shading import shade
from wordlab.report.parts import REPORT_PARTS
from wordlab.report.results import Results, Row
from wordlab.report.run_identity import Params, RunIdentity
from wordlab.report.summary import headline
from wordlab.report.wording import INVENTED_SAMPLE, decimal, display_name, explanation, interval
from wordlab.runtime import memo
from wordlab.runtime.files import atomic


def write_page(studies: Sequence[Results], path: Path, root: Path = Path(), params: Params | None = None) -> None:
    """Write the page, and let each plug-in write its own files under `root`. `params` are the values of params.yaml."""
    variables: dict[str, Any] = {}
    for parts in REPORT_PARTS.values():
        variables |= parts.gather(studies, root)
    with atomic(path) as partial:
        partial.write_text(render_page(studies, variables, params), "utf-8", newline="\n")


def render_page(
    studies: Sequence[Results], variables: Mapping[str, Any] | None = None, params: Params | None = None
) -> str:
    """`variables` are for the plug-ins' templates."""
    run = RunIdentity(params or {}, {study.name: study.metrics for study in studies})
    return render("page.html", **variables or {}, run=run, headlines=[headline(study) for study in studies])


def render(template: str, **variables: Any) -> str:
    """Fill one of the templates. Whatever a variable holds is escaped."""
    return _environment().get_template(template).render(variables)


class CompiledTemplates(BytecodeCache):
    """Compiling the templates takes longer than filling them. Jinja itself notices a changed template."""

    def __init__(self) -> None:
        self.settings = memo.key(jinja2.__version__, Path(__file__).read_bytes())

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(memo.get(memo.key(self.settings, bucket.key), public=True) or b"")

    def dump_bytecode(self, bucket: Bucket) -> None:
        memo.put(memo.key(self.settings, bucket.key), bucket.bytecode_to_string(), public=True)


def _environment() -> Environment:
    folders = {name: parts.templates for name, parts in REPORT_PARTS.items() if parts.templates}

    def plugged(template: str) -> list[str]:
        """The plug-ins' templates of this name."""
        return [f"{name}/{template}" for name, folder in folders.items() if (folder / template).exists()]

    plug_ins = PrefixLoader({name: FileSystemLoader(folder) for name, folder in folders.items()})
    environment = Environment(
        loader=ChoiceLoader([FileSystemLoader(Path(__file__).parent / "templates"), plug_ins]),
        bytecode_cache=CompiledTemplates(),
        auto_reload=False,
        autoescape=True,
        # Studies differ in what they measure; the templates leave out what a study lacks.
        undefined=ChainableUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"by": _by, "decimal": decimal, "display_name": display_name, "plain": _plain}
    environment.filters |= {"explanation": explanation, "largest": _largest, "numbered": _numbered}
    environment.globals |= {
        "picture": picture,
        "plugged": plugged,
        "shade": shade,
        "interval": interval,
        "INVENTED_SAMPLE": INVENTED_SAMPLE,
    }
    environment.globals |= {"confusion_matrix": confusion_matrix, "similarity_matrix": similarity_matrix}
    environment.filters |= {"breakable": _breakable, "with_contents": with_contents}
    return environment


def _breakable(name: str) -> Markup:
    """Lets a long name, such as card_payment_not_recognised or comp.sys.mac.hardware, wrap between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[_.])", name))


def _largest(rows: Iterable[Row], column: str) -> float:
    """The largest size in a column, to scale bars by; never 0."""
    return max(abs(row[column]) for row in rows) or 1


def _numbered(rows: Iterable[Row]) -> list[Row]:
    return [row | {"number": number} for number, row in enumerate(rows, 1)]


def _by(rows: Iterable[Row], *columns: str) -> dict[Any, list[Row]]:
    """Group rows, keeping their order, which Jinja's own groupby does not."""
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(itemgetter(*columns)(row), []).append(row)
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
