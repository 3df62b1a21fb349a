"""Themes: the few broad groups into which a study's topics fall."""

import numpy as np
from sklearn.preprocessing import normalize

from wordlab.estimators.groups import group_sums, merges, size_ranks
from wordlab.tasks.unsupervised.features import Features, filled_rows
from wordlab.tasks.unsupervised.grouping import Grouping, describe
from wordlab.tasks.unsupervised.quality import modularity

MOST_THEMES = 20  # as many as a reader takes in on one screen


def find_themes(documents: Features, topics: Grouping) -> np.ndarray:
    """Each topic's theme, with the largest theme first.

    The closest topics are merged, pair by pair. Of the steps that leave few enough, the one with the highest
    modularity is kept, and in a tie the coarser.
    """
    assigned = topics.assigned[documents.sample]
    sums = group_sums(normalize(documents.space[documents.sample]), assigned, topics.size)
    steps = [step for step in merges(sums, np.bincount(assigned, minlength=topics.size)) if step.max() < MOST_THEMES]
    themes = max(reversed(steps[:-1] or steps), key=lambda step: round(modularity(documents, step[topics.assigned]), 6))
    sizes = np.bincount(themes[topics.assigned[filled_rows(documents.space)]], minlength=themes.max() + 1)
    return size_ranks(sizes)[themes].astype(np.int16)


def theme_grouping(documents: Features, topics: Grouping) -> Grouping:
    """The documents grouped by theme, with the terms that set each theme apart."""
    filled = filled_rows(documents.space)
    assigned = topics.themes[topics.assigned] * filled
    return Grouping(describe(documents.X, assigned, filled, int(topics.themes.max()) + 1), assigned, topics.shares)
