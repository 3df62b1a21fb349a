"""What drawing adds to a rerun: the figures of a study of 500 film reviews, new and kept, and then the page."""

import statistics
from collections.abc import Iterator

from benchmarks import data
from benchmarks.harness import Settings
from benchmarks.projects import STAGES, empty_project, measure, stage, write_parquet

HEADER = "| In a new process | Seconds |\n| --- | --: |"
ROWS = 500
DRAW = """
import pathlib, pandas
from wordlab.report.figures.draw import Subject, draw_figures
tables = {path.stem: pandas.read_parquet(path) for path in pathlib.Path("data/results/reviews").glob("*.parquet")}
draw_figures(tables, Subject("reviews", "accuracy"), pathlib.Path(".."))
"""


def run(settings: Settings) -> Iterator[str]:
    texts, labels = data.texts(settings.mirror, "imdb"), data.corpus(settings.mirror, "imdb").rows["labels"].to_pylist()
    step = len(texts) // ROWS
    with empty_project() as root:
        file = root.parent / "reviews.parquet"
        write_parquet(file, [{"text": list(texts[::step]), "label": [names[0] for names in labels[::step]]}])
        measure(root, "wordlab", "add", "reviews", str(file), "--text", "text", "--label", "label")
        for verb in ("read", *STAGES):
            stage(root, verb, "reviews")
        commands = {
            "Every figure drawn, with imports": (
                "env",
                "WORDLAB_CACHE=unused",
                "WORDLAB_CACHE_MB=0",
                "python",
                "-c",
                DRAW,
            ),
            "Every figure kept, with imports": ("python", "-c", DRAW),
            "The report stage": ("python", "-m", "stages.report"),
        }
        for name, command in commands.items():
            _, *seconds = (measure(root, *command)[0] for _ in range(settings.rounds + 1))  # the first fills caches
            yield f"| {name} | {statistics.median(seconds):.2f} |"
