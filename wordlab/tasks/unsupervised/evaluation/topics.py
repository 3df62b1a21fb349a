"""Evaluation of a topic study."""

import numpy as np
import pandas as pd

from wordlab.tasks.outcome import Outcome
from wordlab.tasks.profile import profile
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.chance import CHANCE
from wordlab.tasks.unsupervised.evaluation.systems import Grouped
from wordlab.tasks.unsupervised.params.topics import TopicsStudy
from wordlab.tasks.unsupervised.quality import modularity, topic_quality
from wordlab.tasks.unsupervised.results import GroupingResult, SweepResult
from wordlab.tasks.unsupervised.themes import theme_grouping

MEASURES = ["modularity", "coherence", "diversity", "stability", "nmi", "ari"]
THEME_TERMS = 10


def evaluate(study: Study[TopicsStudy], swept: SweepResult, trained: GroupingResult) -> Outcome:
    if not swept.chosen:
        return _no_topics(study)
    grouped, settings = Grouped(study, swept, trained, topic_quality), study.params.evaluate
    # NMI and coherence both rise as topics are split into fragments, so neither leads.
    outcome, members = grouped.outcome("ari", "nmi", "modularity"), grouped.member_table("topic")
    ours = grouped.systems["ours"]
    theme_of, themes = ours.groupings[0].themes.astype(int), theme_grouping(ours.features, ours.groupings[0])
    members.insert(1, "theme", theme_of[members["topic"]])
    theme_scores = {"modularity": modularity(ours.features, themes.assigned)} | grouped.agreement(themes)
    outcome.metrics |= {"themes": themes.size, "theme_scores": theme_scores}
    methods = pd.DataFrame([{"method": name, **scores} for name, scores in outcome.metrics["systems"].items()])
    sizes = np.bincount(members["topic"], minlength=outcome.metrics["topics"])
    outcome.tables |= {
        "methods": methods.filter(["method", *MEASURES]),
        "sweep": grouped.sweep_table("topics").assign(method="ours").filter(["topics", "method", *MEASURES, "merit"]),
        "topic_sizes": pd.DataFrame(
            {"topic": range(len(sizes)), "theme": theme_of, "documents": sizes, "share": sizes / sizes.sum()}
        ),
    }
    words = {name: system.term_table("topic", settings.words) for name, system in grouped.systems.items()}
    outcome.word_tables["topic_words"] = pd.concat(words, names=["method"]).reset_index(0).reset_index(drop=True)
    outcome.word_tables["theme_words"] = ours.term_table("theme", THEME_TERMS, themes)
    outcome.details |= {
        "members": members.reset_index(drop=True),
        "typical": grouped.typical_table("topic", settings.typical),
    }
    return outcome


def _no_topics(study: Study[TopicsStudy]) -> Outcome:
    outcome = profile(study.corpus)
    outcome.headline = {"modularity": 0.0}
    note = f"No topics were found. {CHANCE}. To divide them all the same, set model.topics to a number."
    outcome.metrics |= {"metric": "modularity", "topics": 0, "themes": 0, "notes": [note]}
    columns = {"topic": "int64", "theme": "int64", "id": "str", "weight": "float64"}
    outcome.details["members"] = pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in columns.items()})
    return outcome
