"""Names of metrics, splits and systems as people read them, the same in figures, on the page and in the terminal."""

from wordlab.metrics.table import METRICS
from wordlab.report.parts import REPORT_PARTS
from wordlab.runtime.rounding import places_for

INVENTED_SAMPLE = "invented sample"
TINY, HUGE = 1e-6, 1e9
NAMES = {
    "f1": "F1",
    "nmi": "NMI",
    "ari": "adjusted Rand",
    "lda": "LDA",
    "lsa": "LSA",
    "nmf": "NMF",
    "winner": "our best single model",  # in the learning curves of runs made with release 0.3.0 or earlier
    "ngrams": "ours without the encoder",
    "majority": "majority class",
    "given": "given split",
    "with_leaked": "with copies of training rows",
    "grouped": "groups apart",
    "random": "random split",
    "cross_validation": "cross-validation",
}
# Measures that no search can choose by. The others explain themselves, in the table of metrics.
EXPLANATIONS = {
    "precision": "Of the texts that were given a class, the share that have it.",
    "recall": "Of the texts that have a class, the share that were given it.",
    "f1": "Precision and recall in one figure, which is high only when both are.",
    "calibration_error": "The mean gap between the probability that the model states and how often it is right.",
    "calibration_error_when_likely": "The mean gap between a label's stated probability and how often it is right, "
    "where that probability is a half or more.",
    "answered": "The share of texts that the model is sure enough of to answer.",
    "flagged": "The share of all texts that are given the class.",
    "modularity": "How often a text's most similar texts share its topic, beyond chance: 0 for one topic or for "
    "fragments, and near 1 for many well-separated topics.",
    "coherence": "How often a topic's main words occur together, from −1 (never) to 1 (always).",
    "diversity": "The share of distinct words among all topics' main words; low when topics repeat each other.",
    "stability": "How alike the results are when only the random seed changes; 1 means the same.",
    "silhouette": "How much nearer texts are to their own cluster than to the next, from −1 to 1.",
    "merit": "How well a number of groups suits the texts. The search takes a number at or near the highest.",
    "nmi": "How much the grouping says about the corpus's own labels, from 0 (nothing) to 1 (all).",
    "ari": "How well the grouping agrees with the corpus's own labels: 0 by chance, 1 when they match.",
}


def display_names() -> dict[str, str]:
    metrics = {name: metric.display_name for name, metric in METRICS.items()}
    plugged = {name: shown for parts in REPORT_PARTS.values() for name, shown in parts.display_names.items()}
    return NAMES | metrics | plugged


def display_name(name: object) -> str:
    return display_names().get(str(name), str(name).replace("_", " "))


def explanation(measure: str) -> str:
    """One sentence on a measure; empty for anything else."""
    return METRICS[measure].explanation if measure in METRICS else EXPLANATIONS.get(measure, "")


def lower_is_better(measure: str) -> bool:
    return measure in METRICS and METRICS[measure].lower_is_better


def decimal(value: float | None, places: int | None = None) -> str:
    if value is None:
        return "-"
    # An error in a target's own units can have any size.
    if abs(value) >= HUGE or (places is None and 0 < abs(value) < TINY):
        return f"{value:.4g}"
    return f"{value:,.{places_for(value, 3, 2) if places is None else places}f}"


def interval(low: float | None, high: float | None) -> str:
    return "" if low is None else f"{decimal(low)} to {decimal(high)}"
