"""Which classes are taken for which. Both functions read the table that `mistakes.errors` returns."""

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Predictions

PAIRS = 10
EXAMPLES_OF_A_PAIR = 3


def confused_pairs(mistakes: pd.DataFrame, predictions: Predictions) -> pd.DataFrame:
    """The surest examples of the commonest mistakes. Each was made `count` times, `out_of` rows with that answer."""
    pair = ["actual", "predicted"]
    commonest = mistakes.groupby(pair, sort=False).size().nlargest(PAIRS).rename("count").reset_index()
    examples = commonest.merge(mistakes, on=pair).groupby(pair, sort=False).head(EXAMPLES_OF_A_PAIR)
    support = _support(predictions)
    if predictions.target.several:
        with_label = support[examples["label"]].to_numpy()
        return examples.assign(out_of=np.where(examples["sign"] < 0, with_label, len(predictions.rows) - with_label))
    return examples.assign(out_of=support[examples["actual"]].to_numpy())


def mistakes_by_class(mistakes: pd.DataFrame, predictions: Predictions) -> pd.DataFrame:
    """How often each class was missed and wrongly given, and what it was most often taken for."""
    table = pd.DataFrame(index=pd.Index(predictions.classes, name="label"))
    if predictions.target.several:
        missed, given = (mistakes["label"][mistakes["sign"] == sign] for sign in (-1, 1))
    else:
        missed, given = mistakes["actual"], mistakes["predicted"]
        pairs = mistakes.value_counts(["actual", "predicted"], sort=False).sort_values(ascending=False, kind="stable")
        first = pairs.reset_index().drop_duplicates("actual").set_index("actual")
        table["taken_for"], table["times"] = first["predicted"], first["count"].astype("Int64")
    for name, labels in (("missed", missed), ("wrongly_given", given)):
        table[name] = labels.value_counts().reindex(table.index, fill_value=0)
    return table.reset_index()


def _support(predictions: Predictions) -> pd.Series:
    has_class = predictions.target.indicator(predictions.y_true, len(predictions.classes))
    return pd.Series(has_class.sum(axis=0), predictions.classes)
