"""The tables of results. Each has no rows when no study has its figures."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from wordlab.replications.claims.ledger import VERDICTS, lookup
from wordlab.replications.results_page.markup import Table
from wordlab.report.results import Results, Row
from wordlab.report.summary import headline
from wordlab.report.wording import INVENTED_SAMPLE, decimal, display_name, interval


def label(study: Results) -> str:
    return f"{study.name} ({INVENTED_SAMPLE})" if study.synthetic else study.name


def headlines(studies: Sequence[Results]) -> Table:
    header = ("Study", "Data", "Metric", "Majority", "Recipe", "Ours", "95% interval", "Against the recipe")
    rows: list[Sequence[str]] = []
    for row in map(headline, studies):
        name, plain, metrics = row.study.name, row.without_rule or row, row.study.metrics
        if row.without_rule:  # the saved model comes first; only the model behind it can be set beside a recipe
            others = {key: figure["value"] for key, figure in row.decision["held_out"].items() if key != row.metric}
            measure = f"{row.measure} ({', '.join(f'{key} {decimal(value)}' for key, value in others.items())})"
            rows.append((name, row.origin, measure, "", "", decimal(row.ours), row.interval, row.verdict))
            name = f"{name} without its rule"
        majority = lookup(metrics, f"systems.{metrics.get('split')}.majority.{plain.metric}.value")
        figures = [decimal(value) for value in (majority, plain.recipe, plain.ours)]
        rows.append((name, plain.origin, plain.measure, *figures, plain.interval, plain.verdict))
    return Table(header, rows)


def data(studies: Sequence[Results]) -> Table:
    rows = []
    for study in studies:
        metrics = study.metrics
        trained, evaluated = (lookup(metrics, f"rows.{part}") for part in ("train", "evaluated"))
        if "sets" in metrics:
            size = _count(sum(each["rows"] for each in metrics["sets"].values()))
        elif metrics.get("split") == "given":
            size = f"{trained:,} to train, {evaluated:,} to test"
        else:
            size = _count(evaluated or lookup(metrics, "profile.documents"))
        notes = " ".join([*metrics["data"]["notes"], *metrics.get("notes", [])])
        rows.append((label(study), metrics["data"]["source"], size, notes))
    return Table(("Study", "Source", "Documents", "Notes"), rows)


def systems(studies: Sequence[Results]) -> Table:
    """Whatever the headline table leaves out: other splits, other recipes and the lexicons."""
    rows = []
    for study in studies:
        metrics = study.metrics
        metric, shown = metrics.get("metric"), ("ours", "majority", lookup(metrics, "paired.against"))
        for split, scores in metrics["systems"].items() if "split" in metrics else ():
            rows += [
                (
                    label(study),
                    display_name(split),
                    display_name(system),
                    display_name(metric),
                    *_estimate(by_metric[metric]),
                )
                for system, by_metric in scores.items()
                if system != "majority" and (split != metrics["split"] or system not in shown)
            ]
    return Table(("Study", "Split", "System", "Metric", "Score", "95% interval"), rows)


def scores(study: Results) -> Table:
    """Every metric of every system, on the rows behind the headline score."""
    by_system = lookup(study.metrics, f"systems.{study.metrics.get('split')}") or {}
    names, rows = list(by_system.get("ours", ())), []
    for system, by_metric in by_system.items():
        estimates = (_estimate(by_metric[name]) for name in names)
        rows.append([display_name(system), *(f"{value} ({ends})" if ends else value for value, ends in estimates)])
    return Table(["System", *map(display_name, names)], rows)


def classes(study: Results) -> Table:
    """Our model's precision and recall for each class."""
    return _stored(study.table("classes"))


def methods(study: Results) -> Table:
    """The comparison of a study without labels to learn."""
    return _stored(study.table("methods"))


def checks(studies: Sequence[Results]) -> Table:
    header = ("Study", "Calibration error", "Duplicate rows", "Leaked rows", "Ours without them", "Narrow words")
    return Table(
        header,
        (
            (
                label(study),
                decimal(lookup(study.metrics, "calibration.error")),
                _count(audit.get("duplicate_rows")),
                _count(audit.get("leaked_rows")),
                decimal(lookup(audit, "without_leaked.ours")),
                _count(audit.get("narrow_words")),
            )
            for study in studies
            if (audit := study.metrics.get("audit"))
        ),
    )


def baselines(study: Results, claims: Sequence[Row]) -> Table:
    sets, cells = study.metrics["sets"], study.metrics["cells"]

    def cell(name: str, accuracy: float, std: float | None) -> str:
        halves = std is not None and "halves" in sets[name]["protocol"]
        return f"{100 * accuracy:.2f}" + (f" ± {100 * (std or 0):.2f}" if halves else "")

    def reproduced(name: str) -> str:
        verdicts = [
            claim["verdict"]
            for claim in claims
            if claim["study"] == study.name and claim["claim"].endswith(f" on {name}")
        ]
        compared = len(verdicts) - verdicts.count("not comparable")
        return f"{verdicts.count('reproduced')} of {compared}" if compared else "not comparable"

    rows = [(method, *(cell(name, **by_set[name]) for name in sets)) for method, by_set in cells.items()]
    rows.append(("within the paper's gap", *map(reproduced, sets)))
    rows.append(("texts", *(_count(each["rows"]) for each in sets.values())))
    rows.append(("tested on", *(each["protocol"] for each in sets.values())))
    return Table(("Accuracy, %", *sets), rows)


def tally(claims: Sequence[Row]) -> Table:
    counts = Counter((claim["study"], claim["verdict"]) for claim in claims)
    studies = dict.fromkeys(claim["study"] for claim in claims)
    return Table(("Study", *VERDICTS), ((name, *(counts[name, v] for v in VERDICTS)) for name in studies))


def ledger(claims: Sequence[Row], study: str) -> Table:
    columns = ("claim", "published", "ours", "verdict", "note")
    rows = ([claim[column] for column in columns] for claim in claims if claim["study"] == study)
    return Table([column.capitalize() for column in columns], rows)


def _stored(rows: Sequence[Row]) -> Table:
    return Table(
        [display_name(column) for column in rows[0]] if rows else [],
        ([decimal(cell) if isinstance(cell, float) else cell for cell in row.values()] for row in rows),
    )


def _estimate(estimate: dict[str, Any]) -> tuple[str, str]:
    return decimal(estimate["value"]), interval(estimate["low"], estimate["high"])


def _count(value: int | None) -> str:
    return decimal(value, 0)
