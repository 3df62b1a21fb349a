"""How other code adds names, figures and sections to the report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.runtime.registry import Registry

if TYPE_CHECKING:
    from wordlab.report.results import Results

# A function that draws a table, a pandas DataFrame, on a `Canvas` (wordlab/report/figures/canvas.py).
Drawing = Callable[[Any, Any], None]


@dataclass(frozen=True)
class ReportParts:
    """What one plug-in adds to the report.

    Each function imports its own code when it is called, so that a stage loads only what it uses.
    """

    name: str
    # How people read the names of its systems, splits and measures.
    display_names: Mapping[str, str] = field(default_factory=dict)
    # What draws each of its tables, by the table's name.
    figures: Callable[[], Mapping[str, Drawing]] = dict
    # A folder of templates for the page. docs/report.md lists their names and where each appears.
    templates: Path | None = None
    # Called once with every study and the project's folder. May write files; returns variables for its templates.
    gather: Callable[[Sequence["Results"], Path], Mapping[str, Any]] = lambda studies, root: {}


REPORT_PARTS = Registry[ReportParts]("set of report parts", "wordlab.report_parts")
