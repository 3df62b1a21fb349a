"""The labelling part of a study's results."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from wordlab.labelling.answers import Answers
from wordlab.labelling.progress import measure
from wordlab.labelling.vectors import pool_of
from wordlab.labelling.wording import progress_sentences
from wordlab.runtime.blas import one_blas_thread
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.study import Study


def add_progress(outcome: Outcome, study: Study[Any], answers: Answers) -> None:
    """Add to a classifier's results what the labelling page shows for these answers: only counts and scores."""
    if not answers.labels:
        return
    with one_blas_thread():
        pool = pool_of(study)
        labels = pool.file.joined(answers)
        progress = measure(pool, labels)
    outcome.metrics["labelling"] = {
        "from_file": labels.from_file,
        "random": int(labels.random.sum()),
        "chosen": int(labels.chosen.sum()),
        "skipped": len(answers.skipped),
        "skipped_random": sum(answers.asked[key] == "random" for key in answers.skipped),
        "changed": progress.changed,
        "verdict": progress.verdict,
        "summary": " ".join(progress_sentences(progress)),
    }
    if progress.curve:
        outcome.tables["labelling"] = pd.DataFrame(map(asdict, progress.curve)).assign(metric=progress.metric)
