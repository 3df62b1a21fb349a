"""What `wordlab score` found, as terminal text."""

from collections.abc import Iterator
from typing import Any

from wordlab.cli.tables import Table, blocks_as_text, shown_number, shown_value
from wordlab.metrics.table import METRICS

CLASSES_SHOWN = 3


def as_text(report: dict[str, Any]) -> str:
    return blocks_as_text(_blocks(report))


def _blocks(report: dict[str, Any]) -> Iterator[str | Table]:
    trained = report["trained"] or {"on": "not known", "metrics": {}, "decision": None}
    header = ["this file (95% interval)", f"trained to ({trained['on']})"]
    yield f"Rows with a text: {report['rows']:,}. With the right answer: {report['labelled']:,}."
    if report["metrics"]:
        names = {name: METRICS[name].display_name for name in report["metrics"]}
        corner = "without the rule" if report["decision"] else ""
        yield Table([corner, *header], _side_by_side(names, report["metrics"], trained["metrics"]))
    if rule := report["decision"]:
        about = "" if rule["positive"] is None else f" for {shown_value(rule['positive'])}"
        yield f"Rule {rule['rule']} {rule['goal']:g}{about}: {rule['verdict']}."
        names = {name: name for name in rule["new"]}
        yield Table(["under the rule", *header], _side_by_side(names, rule["new"], trained["decision"] or {}))
    if report["against"]:
        yield from _against(report["against"])
    drift = report["drift"]
    drifted = ", ".join(name.replace("_", " ") for name, check in drift["checks"].items() if check["drifted"])
    yield {None: "Drift cannot be judged.", False: "No drift.", True: f"Drift: {drifted}."}[drift["drifted"]]
    yield Table(["", "this file", "training rows", ""], list(_drift_rows(drift)), numbers=(1, 2))
    yield from report["notes"]


def _against(against: dict[str, Any]) -> Iterator[str | Table]:
    name, verdict = shown_value(against["column"]), against["verdict"]
    standing = "within noise of" if verdict == "within noise" else f"{verdict} than"
    said = f"On the {against['rows']:,} rows that both answered, our model is {standing} '{name}'."
    if "only_ours_right" in against:
        ours, other = against["only_ours_right"], against["only_other_right"]
        said += f" Only ours is right on {ours:,} of them, and only '{name}' on {other:,}."
    yield said
    rows = [
        [
            METRICS[metric].display_name if metric in METRICS else metric,
            *(shown_number(figures[system]["value"]) for system in ("ours", "other")),
            _estimate(figures | {"value": figures["difference"]}, sign="+"),
            figures["verdict"],
        ]
        for metric, figures in against["metrics"].items()
    ]
    yield Table(["", "ours", name, "difference (95% interval)", "verdict"], rows, numbers=(1, 2))
    yield from against["notes"]


def _side_by_side(names: dict[str, str], new: dict[str, Any], trained: dict[str, Any]) -> list[list[str]]:
    return [[shown, _estimate(new[name]), _estimate(trained.get(name))] for name, shown in names.items()]


def _estimate(figure: dict[str, Any] | None, sign: str = "") -> str:
    value, low, high = (shown_number((figure or {}).get(key), sign) for key in ("value", "low", "high"))
    return value if not figure or figure.get("low") is None else f"{value} ({low} to {high})"


def _drift_rows(drift: dict[str, Any]) -> Iterator[list[str]]:
    for name, check in drift["checks"].items():
        new, before, mark = check["new"], check["training"], "drifted" if check["drifted"] else ""
        shown = name.replace("_", " ") + (f" of the {drift['mix_of']}" if name in ("class_mix", "mean") else "")
        if isinstance(new, dict):
            yield [shown, "", "", mark]
            yield from _most_changed(new, before or {})
        else:
            yield [shown, shown_number(new), shown_number(before), mark]


def _most_changed(new: dict[str, float], before: dict[str, float]) -> Iterator[list[str]]:
    changes = {label: abs(share - before.get(label, 0)) for label, share in new.items() if share or before.get(label)}
    for label in sorted(changes, key=changes.__getitem__, reverse=True)[:CLASSES_SHOWN]:
        yield [f"  {shown_value(label)}", shown_number(new[label]), shown_number(before.get(label)), ""]
