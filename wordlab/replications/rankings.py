"""Every group's place between two classes, scored by models that never saw its documents."""

from itertools import product

import numpy as np
import pandas as pd

from wordlab.runtime.errors import WordlabError
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.held_out import HeldOut

RANKED = 10
SMALLEST_PROBABILITY = 1e-7  # float32 says nothing below this


def rank_groups(held: HeldOut, _switch: bool) -> Outcome:
    """Score each group, such as an author, and list those of each class that lean furthest towards either."""
    if held.headline.kind != "binary" or not held.has_groups:
        raise WordlabError(
            f"studies.{held.study.name}.evaluate.group_rankings needs two classes and a group column. "
            "Give the corpus its groups, or set it to false."
        )
    groups = pd.concat([_group_scores(held, system) for system in filter(None, ("ours", held.recipe))])
    first, second = held.headline.classes
    rankings = pd.concat(
        _ranking(scored[scored["ranked_as"] == label], label, towards, ascending=towards == first)
        for _, scored in groups.groupby("system", sort=False)
        for label, towards in product((first, second), repeat=2)
    )
    tables = {"groups": groups.drop(columns="ranked_as"), "rankings": rankings}
    return Outcome({}, word_tables={name: table.reset_index(drop=True) for name, table in tables.items()})


def _group_scores(held: HeldOut, system: str) -> pd.DataFrame:
    """A row for each group, with the mean log-odds that the system gave its documents."""
    parts = [(part.rows, part.systems[system].scores) for part in held.labelled if system in part.systems]
    rows, scores = map(np.concatenate, zip(*parts, held.unlabelled(system), strict=True))
    labels = np.full(len(held.groups), "", object)
    for part in held.labelled:
        labels[part.rows] = np.array(part.classes, object)[part.y_true]
    documents = pd.DataFrame({"group": held.cells("group", rows), "label": labels[rows], "score": _log_odds(scores)})
    # A published ranking may have counted a group in a class that the corpus leaves open.
    stated = "article_label" in held.study.corpus.rows.column_names
    as_published = pd.Series(held.cells("article_label", rows) if stated else labels[rows]).fillna("")
    documents["ranked_as"] = as_published.where(as_published != "", documents["label"])
    groups = documents.groupby("group", as_index=False).agg(
        label=("label", _commonest),
        score=("score", "mean"),
        documents=("score", "size"),
        ranked_as=("ranked_as", _commonest),
    )
    groups.insert(0, "system", system)
    return groups.sort_values("score", kind="stable")


def _ranking(members: pd.DataFrame, label: str, towards: str, ascending: bool) -> pd.DataFrame:
    top = members.sort_values("score", ascending=ascending, kind="stable").head(RANKED)
    top = top.assign(label=label, towards=towards, rank=np.arange(1, len(top) + 1))
    return top[["system", "label", "towards", "rank", "group", "score"]]


def _commonest(labels: pd.Series) -> str:
    return str(labels.mode().iloc[0])


def _log_odds(scores: np.ndarray) -> np.ndarray:
    """Of the second class. A model without probabilities gives its margin as it is."""
    scores = scores.astype(np.float64)
    if scores.min() < 0 or not np.allclose(scores.sum(axis=1), 1, atol=1e-4):
        return scores[:, 1]
    return np.diff(np.log(np.maximum(scores, SMALLEST_PROBABILITY)))[:, 0]
