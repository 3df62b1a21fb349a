"""Each study's headline beside its published recipe: for the terminal and the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wordlab.report.results import Results
from wordlab.report.wording import INVENTED_SAMPLE, decimal, display_name, interval
from wordlab.runtime.terminal import printable

ORIGINS = {"real": "real", "subset": "real, a subset", "made": INVENTED_SAMPLE}


@dataclass
class Headline:
    """A study's line in the summary. It is about the saved model: with a decision rule, about the rule's promise."""

    study: Results
    metric: str
    ours: float | None
    low: float | None
    high: float | None
    recipe: float | None
    verdict: str
    without_rule: "Headline | None" = None

    @property
    def decision(self) -> dict[str, Any]:
        return self.study.metrics["decision"] if self.without_rule else {}

    @property
    def measure(self) -> str:
        if self.decision.get("rule") == "min_accuracy":
            return "accuracy of answers"
        return display_name(self.metric)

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
        metrics, plain = self.study.metrics, self.without_rule or self
        remarks = [_what_the_rule_does(self.decision)] if self.without_rule else []
        if "themes" in metrics:
            found = f"Topics: {metrics['topics']:,}. Themes: {metrics['themes']}."
            remarks.append(found if metrics["topics"] else "No topics were found.")
        if rare := metrics.get("rare_class"):
            precision = "never predicted" if rare["precision"] is None else f"precision {decimal(rare['precision'])}"
            scores = f"{precision}, recall {decimal(rare['recall'])}"
            remarks.append(f"Rare class '{rare['label']}' ({rare['support']:,} held out): {scores}.")
        if self.without_rule:
            remarks.append(_without_the_rule(plain))
        if with_leaked := metrics.get("systems", {}).get("with_leaked"):
            value = decimal(with_leaked["ours"][plain.metric]["value"])
            remarks.append(f"Counting the test rows that copy training rows, {plain.measure} is {value}.")
        return remarks


def headline(study: Results) -> Headline:
    plain = _plain_headline(study)
    if not (decision := study.metrics.get("decision")):
        return plain
    measure = decision["rule"].removeprefix("min_")
    value, low, high = (decision["held_out"][measure][key] for key in ("value", "low", "high"))
    if decision["threshold"] is None:
        verdict = "answers nothing"
    else:
        verdict = f"goal {decision['verdict']}" if decision["attainable"] else "goal not proved"
    return Headline(study, measure, value, low, high, None, verdict, without_rule=plain)


def _what_the_rule_does(decision: dict[str, Any]) -> str:
    rule = f"Rule {decision['rule']} {decision['goal']:g}"
    if decision["threshold"] is None:
        return f"{rule} is not proved by the training rows, so the saved model answers no text."
    about = "" if decision["positive"] is None else f" for '{decision['positive']}'"
    figures = ", ".join(f"{name} {decimal(figure['value'])}" for name, figure in decision["held_out"].items())
    threshold = decimal(decision["threshold"], 5 if decision["threshold"] > 0.999 else None)  # or it would read as 1
    return f"{rule}{about}, threshold {threshold}: {figures}."


def _without_the_rule(plain: Headline) -> str:
    recipe = "" if plain.recipe is None else f", and the recipe's is {decimal(plain.recipe)}"
    return f"Without the rule, {plain.measure} would be {decimal(plain.ours)}{recipe}."


def _plain_headline(study: Results) -> Headline:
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
    against = "against the recipe or goal" if any(h.decision for h in headlines) else "against the recipe"
    rows: list[tuple[str, ...]] = [("study", "data", "metric", "recipe", "ours", "95% interval", against)]
    rows += [
        (h.study.name, h.origin, h.measure, decimal(h.recipe), decimal(h.ours), h.interval, h.verdict)
        for h in headlines
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    header, rule, *body = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    lines = [header, rule]
    for line, row in zip(body, headlines, strict=True):
        # A remark may quote a class's name.
        lines += [line, *(f"  {printable(' '.join(remark.split()))}" for remark in row.remarks)]
    if any(study.synthetic for study in studies):
        lines.append(f"\nAn {INVENTED_SAMPLE} only shows that the pipeline runs: its figures are not results.")
    return "\n".join(lines)
