"""Which classes are taken for which. Both functions read the table that `mistakes.errors` returns."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from wordlab.metrics.predictions import Predictions

PAIRS = 10
EXAMPLES_EACH_WAY = 2


def confused_pairs(mistakes: pd.DataFrame, predictions: Predictions, quoted: Collection[int] = ()) -> pd.DataFrame:
    """The surest examples of the pairs of answers that are most often confused, one way or the other.

    `pair` numbers the pairs, and `total` counts both ways. The example's own way was taken `count` times, `out_of` the
    rows with its actual answer. Rows that are `quoted` elsewhere in the report are examples only for want of others.
    """
    way = ["actual", "predicted"]
    ways = mistakes.groupby(way, sort=False).size().rename("count").reset_index()
    ways["pair"] = pd.factorize(pd.Series(list(map(frozenset, ways[way].to_numpy())), dtype=object))[0]
    ways["total"] = ways.groupby("pair")["count"].transform("sum")
    ways = ways.sort_values(["total", "pair", "count"], ascending=[False, True, False])
    ways["pair"] = pd.factorize(ways["pair"])[0] + 1
    fresh_first = mistakes.iloc[np.argsort(mistakes["row"].isin(quoted).to_numpy(), kind="stable")]
    examples = ways[ways["pair"] <= PAIRS].merge(fresh_first, on=way).groupby(way, sort=False).head(EXAMPLES_EACH_WAY)
    support = _support(predictions)
    if predictions.target.is_multilabel:
        with_label = support[examples["label"]].to_numpy()
        return examples.assign(out_of=np.where(examples["sign"] < 0, with_label, len(predictions.rows) - with_label))
    return examples.assign(out_of=support[examples["actual"]].to_numpy())


def mistakes_by_class(mistakes: pd.DataFrame, predictions: Predictions) -> pd.DataFrame:
    """How often each class was missed and wrongly given, and what it was most often taken for."""
    table = pd.DataFrame(index=pd.Index(predictions.classes, name="label"))
    if predictions.target.is_multilabel:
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
