"""What a topic or clustering method reads: weighted terms and, if its view is an encoder, the documents' vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_matrix, issparse

from wordlab.features.view_kinds import Matrix, Transform, kind_of
from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.params.study import Grouper, GroupingStudy


@dataclass
class Features:
    X: csr_matrix  # documents by terms; the groups are described by these
    terms: np.ndarray
    idf: np.ndarray
    space: Matrix  # in which documents are grouped: X itself, or their vectors. An empty text's row is all zeros
    transform: Transform  # from the view's rows to `space`

    @property
    def documents(self) -> int:
        """Those that can be grouped."""
        return int(filled_rows(self.space).sum())

    @cached_property
    def digest(self) -> str:
        """Of all that a fit reads."""
        vectors = None if self.space is self.X else self.space
        return memo.key(self.X.shape, self.X.indptr, self.X.indices, self.X.data, vectors)


def filled_rows(X: Any) -> np.ndarray:
    return np.diff(X.indptr) > 0 if issparse(X) else X.any(axis=1)


def sample_rows(X: Matrix, most: int, seed: int) -> np.ndarray:
    """The rows that are not empty, or a seeded `most` of them, in order."""
    return np.sort(np.random.default_rng(seed).permutation(np.flatnonzero(filled_rows(X)))[:most])


def features(study: Study[GroupingStudy[Any]], grouper: Grouper) -> Features:
    if not study.counted(grouper.view):
        raise WordlabError(f"This profile does not count view '{grouper.view}'. Remove that view's profile key.")
    view = study.params.views[grouper.view]
    described_by = grouper.view if kind_of(view).sparse else study.main_view
    if not kind_of(study.params.views[described_by]).sparse:
        raise WordlabError(
            f"Study {study.name} has no words to describe its groups by. Add a view such as words: {{tokens: unicode}}."
        )
    weighter, X = _transformed(study, described_by, grouper)
    X.eliminate_zeros()  # the textbook idf of a term in every document
    terms = study.counts(described_by).terms.take(weighter.columns).to_numpy(zero_copy_only=False)
    if described_by == grouper.view:
        return Features(X, terms, weighter.idf, X, weighter)
    centring, vectors = _transformed(study, grouper.view, grouper)
    texts = (pc.utf8_trim_whitespace(batch.fill_null("")) for batch in study.corpus.batches(view.column))
    vectors[np.concatenate([pc.binary_length(batch).to_numpy() == 0 for batch in texts])] = 0
    return Features(X, terms, weighter.idf, vectors, centring)


def _transformed(study: Study[Any], name: str, grouper: Grouper) -> tuple[Any, Any]:
    view, encoded, groups = study.params.views[name], study.encoded(name), None
    if grouper.min_groups > 1:
        groups = pc.coalesce(study.corpus.rows["group"], study.corpus.rows["id"]).to_numpy()
    transform = kind_of(view).fit_transform(view, encoded, None, grouper.model_copy(update={"view": name}), groups)
    return transform, transform.transform(encoded.matrix)
