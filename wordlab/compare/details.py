"""What the page of a comparison shows of each study, beyond its scores."""

from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from wordlab.compare.alignment import LOG_SCALE
from wordlab.compare.comparison import Comparison, StudyComparison
from wordlab.compare.held_out import SAVED
from wordlab.compare.pairing import Pairing
from wordlab.compare.revisions import Run
from wordlab.compare.row_changes import ClassChange, Example, classes_that_moved, examples, fixed_and_broken
from wordlab.params.changes import OURS
from wordlab.report.figures.draw import draw_figures
from wordlab.report.figures.style import Subject
from wordlab.report.page.pictures import Picture, read_picture
from wordlab.runtime.layout import StudyPaths

MOST_EXAMPLES = 50
CURVE = "learning_curve"


@dataclass
class StudyDetails:
    """The learning curves, classes and texts of the system that leads a study's comparison."""

    name: str
    system: str
    synthetic: bool
    metrics: dict[str, Any]  # of run B
    curves: list[Picture]
    paired: bool = False
    rows: int = 0
    classes: list[ClassChange] = field(default_factory=list)
    fixed_count: int = 0
    broken_count: int = 0
    fixed: list[Example] = field(default_factory=list)
    broken: list[Example] = field(default_factory=list)


def comparison_details(a: Run, b: Run, comparison: Comparison) -> list[StudyDetails]:
    """For each study that learns labels or a number, has results in both runs, and moved."""
    moved = [study for study in comparison.studies if study.moved]
    return [_details(a, b, each) for each in moved if all("split" in run.metrics(each.study) for run in (a, b))]


def _details(a: Run, b: Run, comparison: StudyComparison) -> StudyDetails:
    study, system = comparison.study, comparison.changes[0].system
    curves = _curves(a, b, comparison, OURS if system == SAVED else system)
    details = StudyDetails(study, system, comparison.made_sample, b.metrics(study), curves)
    judged = any(change.test == "paired" for change in comparison.changes)
    if judged and (pairing := Pairing.between(a, b, study)) and pairing.covers(system):
        fixed, broken = fixed_and_broken(pairing, system)
        log_scale = a.metrics(study).get("scale") == LOG_SCALE
        details.paired, details.rows = True, len(pairing.new.rows)
        details.classes = classes_that_moved(pairing, system)
        details.fixed_count, details.broken_count = len(fixed), len(broken)
        details.fixed = examples(pairing, system, fixed[:MOST_EXAMPLES], log_scale)
        details.broken = examples(pairing, system, broken[:MOST_EXAMPLES], log_scale)
    return details


def _curves(a: Run, b: Run, comparison: StudyComparison, system: str) -> list[Picture]:
    """Both runs in one figure, or in one each if they were measured in different ways."""
    study, by_measure = comparison.study, dict[tuple[str, Any], list[pd.DataFrame]]()
    for letter, run in (("A", a), ("B", b)):
        if len(curve := _curve(run, study, system, f"run {letter}")):
            by_measure.setdefault((run.metrics(study)["metric"], run.metrics(study).get("scale")), []).append(curve)
    pictures = []
    with TemporaryDirectory() as folder:
        for (metric, _), curves in by_measure.items():
            subject = Subject(study, metric, comparison.made_sample)
            pictures.append(read_picture(draw_figures({CURVE: pd.concat(curves)}, subject, Path(folder))[CURVE]))
    return pictures


def _curve(run: Run, study: str, system: str, name: str) -> pd.DataFrame:
    """One system's rows of the table that git keeps, under the run's name."""
    if (content := run.read(StudyPaths(study).plots / f"{CURVE}.csv")) is None:
        return pd.DataFrame()
    table = pd.read_csv(BytesIO(content), dtype={"system": str})
    names = {system: name}
    if system == OURS:
        names["winner"] = f"{name}, its best single model"  # what a run of release 0.3.0 or earlier has instead
    return table[table["system"].isin(list(names))].replace({"system": names})
