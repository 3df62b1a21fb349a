"""Evaluation of a topic study."""

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from wordlab.tasks.outcome import Outcome
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.evaluation.systems import Grouped
from wordlab.tasks.unsupervised.params.topics import TopicsStudy
from wordlab.tasks.unsupervised.quality import topic_quality

EXCERPT = 600
MEASURES = ["coherence", "diversity", "stability", "nmi"]


def evaluate(study: Study[TopicsStudy]) -> Outcome:
    grouped, settings = Grouped(study, topic_quality), study.params.evaluate
    outcome, members = grouped.outcome("nmi", "coherence"), grouped.member_table("topic")
    methods = pd.DataFrame([{"method": name, **scores} for name, scores in outcome.metrics["systems"].items()])
    sizes = np.bincount(members["topic"], minlength=outcome.metrics["topics"])
    outcome.tables |= {
        "methods": methods.filter(["method", *MEASURES]),
        "sweep": grouped.sweep_table("topics").assign(method="ours").filter(["topics", "method", *MEASURES]),
        "topic_sizes": pd.DataFrame({"topic": range(len(sizes)), "share": sizes / sizes.sum()}),
    }
    words = {name: system.term_table("topic", settings.words) for name, system in grouped.systems.items()}
    outcome.word_tables["topic_words"] = pd.concat(words, names=["method"]).reset_index(0).reset_index(drop=True)
    outcome.details |= {
        "members": members.reset_index(drop=True),
        "typical": _typical(grouped, members, settings.typical),
    }
    return outcome


def _typical(grouped: Grouped, members: pd.DataFrame, count: int) -> pd.DataFrame:
    """The members nearest to their topic's mean. The largest shares would go to one-word documents."""
    X, table = normalize(grouped.systems["ours"].features.X), members.copy()
    for rows in members.groupby("topic").groups.values():
        own = X[rows.to_numpy()]
        mean = np.asarray(own.mean(axis=0), float).ravel()
        table.loc[rows, "weight"] = own @ mean / np.sqrt((mean**2).sum())
    table = table.sort_values(["topic", "weight"], ascending=[True, False], kind="stable").groupby("topic").head(count)
    texts = (text.strip() for text in grouped.study.corpus.texts(table.index))
    return table.assign(text=[text[:EXCERPT] + "…" * (len(text) > EXCERPT) for text in texts]).reset_index(drop=True)
