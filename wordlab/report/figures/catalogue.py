"""Which table gets which figure."""

from wordlab.report.figures import curves, heat_maps, rows, words
from wordlab.report.parts import REPORT_PARTS, Drawing

BUILT_IN: dict[str, Drawing] = {
    "learning_curve": curves.learning_curve,
    "search": curves.search,
    "roc": curves.roc,
    "precision_recall": curves.precision_recall,
    "calibration": curves.calibration,
    "coverage": curves.coverage,
    "lengths": curves.lengths,
    "residuals": curves.residuals,
    "silhouette": curves.silhouette,
    "sweep": curves.sweep,
    "map": curves.cluster_map,
    "systems": rows.systems,
    "search_effects": rows.search_effects,
    "classes": rows.classes,
    "methods": rows.methods,
    "labels": rows.labels,
    "topic_sizes": rows.topic_sizes,
    "confusion": heat_maps.confusion,
    "similarity": heat_maps.similarity,
    "words": words.words,
    "topic_words": words.topic_words,
    "cluster_terms": words.cluster_terms,
}


def drawings() -> dict[str, Drawing]:
    """By the name of the table, with those of plug-ins."""
    return BUILT_IN | {name: drawing for parts in REPORT_PARTS.values() for name, drawing in parts.figures().items()}
