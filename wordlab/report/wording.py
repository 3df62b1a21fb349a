"""Names of metrics and systems as people read them, the same in figures, on the page and in the terminal."""

MADE = "made sample"
NAMES = {
    "roc_auc": "ROC AUC",
    "f1": "F1",
    "macro_f1": "macro F1",
    "micro_f1": "micro F1",
    "nmi": "NMI",
    "ari": "adjusted Rand index",
    "rmse": "RMSE",
    "mae": "MAE",
    "r2": "R²",
    "vader": "VADER",
    "sentiwordnet": "SentiWordNet",
}


def spoken(name: object) -> str:
    return NAMES.get(str(name), str(name).replace("_", " "))
