"""Makes a study's corpus into a pool, with the study's own encoder if it has one."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordlab.corpora.own.table_columns import TEXT_KEY
from wordlab.corpora.table import Corpus
from wordlab.features.dense_view import Centring
from wordlab.features.view_kinds import Encoded, kind_of
from wordlab.labelling.labels import FileLabels
from wordlab.labelling.pool import Pool
from wordlab.params.features import Weighting
from wordlab.params.view import ViewParams
from wordlab.runtime.deferred import import_lock
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.splits.duplicates import clusters
from wordlab.tasks.supervised.splits.folds import join
from wordlab.tasks.supervised.splits.word_sets import WordSets

LSA_DIMENSIONS = 300
LSA_TERMS = 20_000
FITTED_ROWS = 10_000
_ROWS_AT_ONCE = 5000

Encode = Callable[[list[str]], np.ndarray]


def guiding_view(views: Mapping[str, ViewParams]) -> str:
    """The view of the text that the quick model reads: an encoder's if there is one, or else words."""
    return min(
        views, key=lambda name: (views[name].column != "text", kind_of(views[name]).sparse, name != "words", name)
    )


def pool_of(study: Study[SupervisedStudy]) -> Pool:
    """Of the study's views, only the `guiding_view` need have been made."""
    corpus, name = study.corpus, guiding_view({name: study.params.views[name] for name in study.views})
    file, view = FileLabels.of(corpus), study.params.views[name]
    # A sample with no test row and no exact copy, which does not depend on the order of the file.
    fitting = np.array([rows[0] for _, rows in sorted(file.rows_of.items())[:FITTED_ROWS]], int)
    make = _latent_semantics if kind_of(view).sparse else _encoder_vectors
    vectors, encode = make(view, study.encoded(name), fitting)
    copies = join(clusters(WordSets.of(corpus.batches()), study.params.search.duplicates), _numbers(corpus, TEXT_KEY))
    units = join(copies, _numbers(corpus, "group"))
    return Pool(file, vectors, encode, copies, units, study.params.search.metric)


def _encoder_vectors(view: Any, encoded: Encoded, fitting: np.ndarray) -> tuple[np.ndarray, Encode]:
    kind = kind_of(view)
    last_layer = Weighting(layer=max(view.layer_choices, default=None))  # a second one would make each fit slow
    centring = kind.fit_transform(view, encoded, fitting, last_layer, None)
    vectors = np.empty((encoded.matrix.shape[0], centring.size), np.float32)
    for start in range(0, len(vectors), _ROWS_AT_ONCE):  # all at once would hold the matrix four times
        vectors[start : start + _ROWS_AT_ONCE] = centring.transform(encoded.matrix[start : start + _ROWS_AT_ONCE])
    return vectors, lambda texts: centring.transform(kind.encode([pa.array(texts)], view).matrix)


def _latent_semantics(view: Any, encoded: Encoded, fitting: np.ndarray) -> tuple[np.ndarray, Encode]:
    """Latent semantic analysis: tf-idf, reduced to the directions in which the texts differ most."""
    with import_lock:
        from sklearn.utils.extmath import randomized_svd

    kind = kind_of(view)
    weighter = kind.fit_transform(view, encoded, fitting, Weighting(max_features=LSA_TERMS), None)
    tfidf = weighter.transform(encoded.matrix).astype(np.float32)
    directions = randomized_svd(tfidf[fitting], LSA_DIMENSIONS, n_iter=2, random_state=0)[2].T
    centring = Centring.fit(tfidf[fitting] @ directions, None)
    encoder, (packed,) = kind.pack(view, encoded, [weighter])

    def reduced(matrix: Any) -> np.ndarray:
        return centring.transform(np.asarray(matrix @ directions, np.float32))

    return reduced(tfidf), lambda texts: reduced(packed.transform(encoder.encode(texts)))


def _numbers(corpus: Corpus, column: str) -> np.ndarray:
    """A number for each value of the column. Each empty cell gets one of its own."""
    codes = pc.dictionary_encode(corpus.rows[column]).combine_chunks().indices.fill_null(-1).to_numpy()
    return np.where(codes < 0, len(codes) + np.arange(len(codes)), codes)
