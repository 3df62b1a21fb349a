"""The heaviest words of our model and of each recipe, a passage for each, and those that few groups use."""

from collections.abc import Iterator
from typing import cast

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wordlab.metrics.target_kinds import has_class
from wordlab.model.text_model import TextModel
from wordlab.params.features import View
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.evaluation.passages import passage

# A word is narrow when this share of its uses comes from three groups or fewer, and a tenth of all at most.
MOST_USES = 0.9
FEW_GROUPS = 3
# A passage comes from the document nearest to this many distinct terms: enough for context, quick to read.
PASSAGE_TERMS = 40

Uses = dict[tuple[str, str], tuple[np.ndarray, np.ndarray]]


def linear_model(model: TextModel | None) -> TextModel | None:
    """None for an estimator that has no weights to show."""
    return model if model is not None and all(member.savable for member in model.members) else None


def informative_words(held: HeldOut, model: TextModel | None) -> Outcome:
    study = held.study
    models = {"ours": model} | {name: linear_model(held.trained.recipes[name]) for name in held.recipes}
    words = pd.DataFrame(
        [
            (system, *word)
            for system, each in models.items()
            if each is not None
            for word in each.top_terms(study.params.evaluate.words)
        ],
        columns=["system", "label", "view", "term", "weight"],
    )
    ours, recipes = words[words["system"] == "ours"], words[words["system"] != "ours"]
    tables = {
        "words": ours[["label", "term", "weight"]],
        "recipe_words": recipes.drop(columns="view").rename(columns={"system": "recipe"}),
    }
    audited = words[words["system"].isin(["ours", held.recipe])] if held.has_groups else ours
    uses, narrow_count = _uses(held, audited), None
    if held.has_groups:
        tables["narrow_words"] = narrow = _narrow(held, audited, uses)
        narrow_count = None if model is None else int((narrow["system"] == "ours").sum())
    passages = pd.DataFrame(_passages(held, ours, uses), columns=["label", "term", "before", "match", "after"])
    return Outcome(
        {},
        {"audit": {"narrow_words": narrow_count}},
        word_tables={name: table.reset_index(drop=True) for name, table in tables.items() if len(table)},
        details={"passages": passages},
    )


def groups_behind(groups: np.ndarray, counts: np.ndarray) -> int:
    """The fewest groups that account for most uses of a word."""
    running = np.sort(np.bincount(groups, counts))[::-1].cumsum()
    return int(np.searchsorted(running, MOST_USES * running[-1])) + 1


def _uses(held: HeldOut, words: pd.DataFrame) -> Uses:
    """For each view and term: which of the training rows hold it, and how often."""
    uses: Uses = {}
    for view in words["view"].unique():
        counts, listed = held.study.counts(view), words["term"][words["view"] == view].unique().tolist()
        # The few words are hashed and the vocabulary is scanned, not the other way round.
        columns = np.flatnonzero(pc.is_in(counts.terms, pa.array(listed, counts.terms.type)))
        matrix = counts.matrix[:, columns][held.training.rows].tocsc()
        for number, term in enumerate(counts.terms.take(columns).to_pylist()):
            entries = slice(*matrix.indptr[number : number + 2])
            uses[view, term] = matrix.indices[entries], matrix.data[entries]
    return uses


def _narrow(held: HeldOut, words: pd.DataFrame, uses: Uses) -> pd.DataFrame:
    names, groups = np.unique(held.groups[held.training.rows], return_inverse=True)
    word_uses = (uses[key] for key in zip(words["view"], words["term"], strict=True))
    words = words.assign(groups=[groups_behind(groups[rows], counts) for rows, counts in word_uses])
    return words[words["groups"] <= np.clip(len(names) // 10, 1, FEW_GROUPS)].drop(columns="view")


def _passages(held: HeldOut, words: pd.DataFrame, uses: Uses) -> Iterator[tuple[str, ...]]:
    views, rows = held.study.params.views, held.training.rows
    chosen = []
    for (view, label), terms in words.groupby(["view", "label"], sort=False)["term"]:
        if views[view].column == "text":
            distance = np.abs(np.diff(held.study.counts(view).matrix.indptr)[rows] - PASSAGE_TERMS)
            # Any document of the word's own class beats every other.
            cost = distance + (distance.max() + 1) * ~_in_class(held, label)
            for term in terms:
                holders = uses[view, term][0]
                chosen.append((label, term, view, rows[holders[cost[holders].argmin()]]))
    quoted_rows = sorted({row for *_, row in chosen})
    texts = dict(zip(quoted_rows, held.study.corpus.texts(quoted_rows), strict=True))
    for label, term, view, row in chosen:
        if quoted := passage(texts[row], term, cast(View, views[view])):
            yield label, term, *quoted


def _in_class(held: HeldOut, label: str) -> np.ndarray:
    training = held.training
    if training.target.numeric:
        return (training.y_true > training.y_true.mean()) == (label == "higher")
    return has_class(training.y_true, training.classes.index(label))
