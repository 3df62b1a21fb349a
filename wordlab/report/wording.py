"""Names of metrics, splits and systems as people read them, the same in figures, on the page and in the terminal."""

from wordlab.report.parts import REPORT_PARTS
from wordlab.runtime.rounding import places_for

MADE = "invented sample"
DPI = 140
NAMES = {
    "roc_auc": "ROC AUC",
    "f1": "F1",
    "macro_f1": "macro F1",
    "nmi": "NMI",
    "ari": "adjusted Rand",
    "rmse": "RMSE",
    "lda": "LDA",
    "lsa": "LSA",
    "nmf": "NMF",
    "winner": "our best single model",
    "majority": "majority class",
    "given": "given split",
    "grouped": "groups apart",
    "random": "random split",
    "cross_validation": "cross-validation",
}


def display_names() -> dict[str, str]:
    return NAMES | {key: name for parts in REPORT_PARTS.values() for key, name in parts.display_names.items()}


def display_name(name: object) -> str:
    return display_names().get(str(name), str(name).replace("_", " "))


def decimal(value: float | None, places: int | None = None) -> str:
    if value is None:
        return "-"
    # An error in a target's own units can have any size.
    places = places_for(value, 3, 2) if places is None else places
    return f"{value:.4g}" if abs(value) >= 1e9 else f"{value:,.{places}f}"
