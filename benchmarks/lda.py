"""From a count matrix to topics: `wordlab.LDA` beside scikit-learn and tomotopy, on the eight newsgroups.

One fit's coherence depends much on its seed, so a run is a fit from each of SEEDS and the check gives means.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import tomotopy
from scipy.sparse import csr_matrix
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.metrics import normalized_mutual_info_score

from benchmarks import data
from benchmarks.harness import Peer, Settings, race
from wordlab.estimators.lda import LDA
from wordlab.features.views import count_view
from wordlab.features.weighting import TermWeighter
from wordlab.runtime.workers import thread_count
from wordlab.tasks.load import load_params
from wordlab.tasks.unsupervised.quality import JUDGED_TERMS, coherence

SEEDS = (1, 2, 3)
# A fifth of the 1,000 that Gibbs sampling is commonly given, so that the ratio errs in tomotopy's favour.
GIBBS_PASSES = 200


def run(settings: Settings) -> Iterator[str]:
    corpus, study = data.corpus(settings.mirror, "topics"), load_params().studies["topics"]
    labels = [labels[0] for labels in corpus.rows["labels"].to_pylist()]
    # The published recipe's 1,000 terms, and with --whole also the whole vocabulary.
    for name in ("published", "lda") if settings.whole else ("published",):
        recipe = study.recipes[name]
        counts = count_view(corpus.batches(), study.views[recipe.view])
        X = TermWeighter.fit(counts, None, recipe).transform(counts.matrix).astype(np.float64)
        documents = tomotopy.utils.Corpus()
        for row in X[np.diff(X.indptr) > 0]:
            documents.add_doc(list(map(str, np.repeat(row.indices, row.data.astype(int)))))
        check = partial(_no_worse, X, labels)
        for topics in (8, 50):
            reference = partial(LatentDirichletAllocation, n_jobs=thread_count())
            peers = [
                Peer("scikit-learn", partial(_fit, reference, X, topics), check, in_process=False, slow=True),
                Peer(f"tomotopy, {GIBBS_PASSES} passes", partial(_sample, documents, topics), check),
            ]
            work, size = f"LDA: {topics} topics, {len(SEEDS)} seeds", f"{X.shape[0]:,} x {X.shape[1]:,}"
            yield from race(work, size, partial(_fit, LDA, X, topics), peers, settings.rounds)


def _fit(kind: Callable[..., Any], X: csr_matrix, topics: int) -> list[Any]:
    return [kind(topics, random_state=seed).fit(X) for seed in SEEDS]


def _sample(documents: tomotopy.utils.Corpus, topics: int) -> list[tomotopy.LDAModel]:
    models = [tomotopy.LDAModel(k=topics, seed=seed, corpus=documents) for seed in SEEDS]
    with warnings.catch_warnings(action="ignore"):  # that its results vary when it uses several cores
        for model in models:
            model.train(GIBBS_PASSES, workers=thread_count())
    return models


def _no_worse(X: csr_matrix, labels: list[str], ours: list[Any], theirs: list[Any]) -> str:
    own, other = (np.mean([_quality(X, labels, model) for model in models], axis=0) for models in (ours, theirs))
    return "; ".join(
        f"{name} {mine:.3f} against {peers:.3f}" + (" MISSED" if mine < peers else "")
        for name, mine, peers in zip(("coherence", "NMI"), own, other, strict=True)
    )


def _quality(X: csr_matrix, labels: list[str], model: Any) -> tuple[float, float]:
    if isinstance(model, tomotopy.LDAModel):
        tops = [np.array([int(word) for word, _ in model.get_topic_words(k, JUDGED_TERMS)]) for k in range(model.k)]
        assigned = np.zeros(X.shape[0], int)
        assigned[np.diff(X.indptr) > 0] = [document.get_topic_dist().argmax() for document in model.docs]
    else:
        tops = list(np.argsort(-model.components_, kind="stable")[:, :JUDGED_TERMS])
        assigned = model.transform(X).argmax(axis=1) * (np.diff(X.indptr) > 0)
    return coherence(X, tops), normalized_mutual_info_score(labels, assigned)
