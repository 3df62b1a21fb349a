"""Evaluation of a topic study."""

import numpy as np
import pandas as pd

from wordlab.tasks.outcome import Outcome
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.evaluation.systems import Grouped
from wordlab.tasks.unsupervised.params.topics import TopicsStudy
from wordlab.tasks.unsupervised.quality import topic_quality
from wordlab.tasks.unsupervised.results import GroupingResult, SweepResult

MEASURES = ["coherence", "diversity", "stability", "nmi"]


def evaluate(study: Study[TopicsStudy], swept: SweepResult, trained: GroupingResult) -> Outcome:
    grouped, settings = Grouped(study, swept, trained, topic_quality), study.params.evaluate
    outcome, members = grouped.outcome("nmi", "coherence"), grouped.member_table("topic")
    methods = pd.DataFrame([{"method": name, **scores} for name, scores in outcome.metrics["systems"].items()])
    sizes = np.bincount(members["topic"], minlength=outcome.metrics["topics"])
    outcome.tables |= {
        "methods": methods.filter(["method", *MEASURES]),
        "sweep": grouped.sweep_table("topics").assign(method="ours").filter(["topics", "method", *MEASURES, "merit"]),
        "topic_sizes": pd.DataFrame({"topic": range(len(sizes)), "share": sizes / sizes.sum()}),
    }
    words = {name: system.term_table("topic", settings.words) for name, system in grouped.systems.items()}
    outcome.word_tables["topic_words"] = pd.concat(words, names=["method"]).reset_index(0).reset_index(drop=True)
    outcome.details |= {
        "members": members.reset_index(drop=True),
        "typical": grouped.typical_table("topic", settings.typical),
    }
    return outcome
