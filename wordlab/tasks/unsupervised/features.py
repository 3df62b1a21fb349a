"""What a topic or clustering method reads: weighted terms and, if its view is an encoder, the documents' vectors."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_matrix, issparse
from sklearn.preprocessing import normalize

from wordlab.estimators.communities import DocumentGraph
from wordlab.estimators.neighbours import largest_in_rows, neighbour_links
from wordlab.features.view_kinds import Matrix, Transform, kind_of
from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.study import Study
from wordlab.tasks.unreadable import unreadable_rows
from wordlab.tasks.unsupervised.params.study import Grouper, GroupingStudy

# Modularity is estimated from this many documents, each with this many neighbours.
JUDGED_DOCUMENTS = 2_000
JUDGED_NEIGHBOURS = 15


@dataclass
class Features:
    """A corpus as one method sees it."""

    X: csr_matrix  # documents by terms; the groups are described by these
    terms: np.ndarray
    idf: np.ndarray
    space: Matrix  # in which documents are grouped: X itself, or their vectors. A text with nothing to read has zeros
    transform: Transform  # from the view's rows to `space`
    sample: np.ndarray  # the rows among which neighbours are sought: all that are not empty, unless they are too many

    @property
    def documents(self) -> int:
        """Those that can be grouped."""
        return int(filled_rows(self.space).sum())

    @cached_property
    def digest(self) -> str:
        """Of all that a fit reads."""
        vectors = None if self.space is self.X else self.space
        return memo.key(self.X.shape, self.X.indptr, self.X.indices, self.X.data, vectors)

    @cached_property
    def graph(self) -> DocumentGraph:
        """Of the rows `sample`. It is the costly part of the method `graph`, and every seed and stage shares it."""

        def make() -> dict[str, np.ndarray]:
            return DocumentGraph.of(self.space[self.sample]).arrays()

        return DocumentGraph.from_arrays(memo.kept_arrays(__name__, (self.digest, self.sample), make))

    @cached_property
    def neighbour_pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Some documents' rows, their nearest neighbours' rows, and the weight of each such pair."""
        judged = np.random.default_rng(0).permutation(len(self.sample))[:JUDGED_DOCUMENTS]
        if "graph" in vars(self):  # it holds these neighbours already, but is too costly to make for them alone
            links = largest_in_rows(self.graph.directed[judged], JUDGED_NEIGHBOURS).tocoo()
        else:
            links = neighbour_links(normalize(self.space[self.sample]), JUDGED_NEIGHBOURS, judged).tocoo()
        return self.sample[judged[links.row]], self.sample[links.col], links.data.astype(float)


def filled_rows(X: Any) -> np.ndarray:
    return np.diff(X.indptr) > 0 if issparse(X) else X.any(axis=1)


def sample_rows(X: Matrix, most: int, seed: int) -> np.ndarray:
    """The rows that are not empty, or a seeded `most` of them, in order."""
    return np.sort(np.random.default_rng(seed).permutation(np.flatnonzero(filled_rows(X)))[:most])


def features(study: Study[GroupingStudy[Any]], grouper: Grouper) -> Features:
    key = f"features of {grouper!r}"
    if key not in study.derived:
        study.derived[key] = _features(study, grouper)
    return study.derived[key]


def _features(study: Study[GroupingStudy[Any]], grouper: Grouper) -> Features:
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
        return Features(X, terms, weighter.idf, X, weighter, sample_rows(X, grouper.sample, grouper.seed))
    unread = unreadable_rows(study, grouper.view)
    if unread.all():
        raise WordlabError(
            f"The encoder of view '{grouper.view}' can read none of these texts. Name one that knows their script, "
            f"or set model.view to {described_by}."
        )
    centring, vectors = _transformed(study, grouper.view, grouper, np.flatnonzero(~unread) if unread.any() else None)
    texts = (pc.utf8_trim_whitespace(batch.fill_null("")) for batch in study.corpus.batches(view.column))
    vectors[unread | np.concatenate([pc.binary_length(batch).to_numpy() == 0 for batch in texts])] = 0
    return Features(X, terms, weighter.idf, vectors, centring, sample_rows(vectors, grouper.sample, grouper.seed))


def _transformed(study: Study[Any], name: str, grouper: Grouper, rows: np.ndarray | None = None) -> tuple[Any, Any]:
    view, encoded, groups = study.params.views[name], study.encoded(name), None
    if grouper.min_groups > 1:
        groups = pc.coalesce(study.corpus.rows["group"], study.corpus.rows["id"]).to_numpy()
    transform = kind_of(view).fit_transform(view, encoded, rows, grouper.model_copy(update={"view": name}), groups)
    return transform, transform.transform(encoded.matrix)
