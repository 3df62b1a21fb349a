"""Each study's headline beside its published recipe: for the terminal and the page."""

from collections.abc import Sequence
from dataclasses import dataclass

from wordlab.report.results import Results
from wordlab.report.wording import MADE, decimal, display_name, interval
from wordlab.runtime.terminal import printable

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

    @property
    def remarks(self) -> list[str]:
        """What the score alone would hide."""
        metrics, remarks = self.study.metrics, []
        if rare := metrics.get("rare_class"):
            precision = "never predicted" if rare["precision"] is None else f"precision {decimal(rare['precision'])}"
            scores = f"{precision}, recall {decimal(rare['recall'])}"
            remarks.append(f"Rare class '{rare['label']}' ({rare['support']:,} held out): {scores}.")
        if with_leaked := metrics.get("systems", {}).get("with_leaked"):
            value = decimal(with_leaked["ours"][self.metric]["value"])
            remarks.append(f"Counting the test rows that copy training rows, {display_name(self.metric)} is {value}.")
        return remarks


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
    """The table that closes a run in the terminal."""
    if not studies:
        return "No studies yet. Add one with: wordlab add NAME PATH --text COL --label COL"
    headlines = [headline(study) for study in studies]
    rows: list[tuple[str, ...]] = [("study", "data", "metric", "recipe", "ours", "95% interval", "against the recipe")]
    rows += [
        (h.study.name, h.origin, display_name(h.metric), decimal(h.recipe), decimal(h.ours), h.interval, h.verdict)
        for h in headlines
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    header, rule, *body = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    lines = [header, rule]
    for line, row in zip(body, headlines, strict=True):
        # A remark may quote a class's name.
        lines += [line, *(f"  {printable(' '.join(remark.split()))}" for remark in row.remarks)]
    if any(study.made for study in studies):
        lines.append(f"\nAn {MADE} only shows that the pipeline runs: its figures are not results.")
    return "\n".join(lines)
