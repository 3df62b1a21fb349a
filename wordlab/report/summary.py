"""Each study's headline beside its published recipe: for the terminal and the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordlab.report.results import Results
from wordlab.report.wording import MADE, decimal, display_name, interval

ORIGINS = {"real": "real", "subset": "real, a subset", "made": MADE}


@dataclass
class Headline:
    study: Results
    metric: str
    ours: float | None
    low: float | None
    high: float | None
    recipe: float | None
    verdict: str

    @property
    def origin(self) -> str:
        data = self.study.metrics["data"]
        return "your own" if data["private"] else ORIGINS[data["origin"]]

    @property
    def interval(self) -> str:
        return interval(self.low, self.high)


def headline(study: Results) -> Headline:
    metrics = study.metrics
    metric, ours = next(iter(metrics["headline"].items()))
    systems, paired = metrics.get("systems", {}), metrics.get("paired", {})
    if "split" in metrics:
        systems = systems[metrics["split"]]
        estimate = systems["ours"][metric]
        recipe = systems[paired["against"]][metric]["value"] if paired else None
    else:
        estimate = metrics.get("intervals", {}).get(metric, {})
        recipe = systems.get("published", {}).get(metric)
    return Headline(study, metric, ours, estimate.get("low"), estimate.get("high"), recipe, paired.get("verdict", ""))


def summary_text(studies: Sequence[Results]) -> str:
    """A table for the terminal. It holds only checked names and numbers, so nothing needs escaping."""
    if not studies:
        return "No studies yet. Add one with: wordlab add NAME PATH --text COL --label COL"
    rows: list[tuple[str, ...]] = [("study", "data", "metric", "recipe", "ours", "95% interval", "against the recipe")]
    rows += [
        (h.study.name, h.origin, display_name(h.metric), decimal(h.recipe), decimal(h.ours), h.interval, h.verdict)
        for h in map(headline, studies)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    if any(study.made for study in studies):
        lines.append(f"\nAn {MADE} only shows that the pipeline runs: its figures are not results.")
    return "\n".join(lines)
