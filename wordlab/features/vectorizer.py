"""The counting path as a scikit-learn transformer."""

import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array, csr_matrix
from sklearn import get_config
from sklearn.feature_extraction.text import CountVectorizer

from wordlab.features.analyzer import Analyzer
from wordlab.features.counting import MOST_ROWS, Shard, TermCounter, count_terms, stream_shards, text_shards
from wordlab.features.normalizer import Normalizer
from wordlab.features.pruning import keep_columns
from wordlab.features.strings import Strings
from wordlab.params.tokenizers import TOKENIZERS
from wordlab.runtime.errors import WordlabError

_DEFAULT_PATTERN = CountVectorizer().token_pattern
_EMPTY = "empty vocabulary; perhaps the documents only contain stop words"


class Vectorizer(CountVectorizer):
    """`CountVectorizer`, compiled and on all cores: the same parameters, vocabulary and matrix.

    It also takes Arrow arrays. Ties at `max_features` go to the term that sorts first, on every machine.
    """

    def fit_transform(self, raw_documents: Iterable[Any], y: object = None) -> csr_matrix | csr_array:
        _refuse_one_string(raw_documents)
        self._validate_params()
        self._validate_ngram_range()
        self._warn_for_unused_params()
        for learnt in ("vocabulary_", "_terms", "_counter"):
            self.__dict__.pop(learnt, None)
        self._validate_vocabulary()
        if self.fixed_vocabulary_:
            if self.lowercase and any(char.isupper() for term in self.vocabulary_ for char in str(term)):
                warnings.warn("Upper case terms in the vocabulary match nothing while lowercase=True.", stacklevel=2)
            return self.transform(raw_documents)
        if self._left_to_python():
            return self._finish(self._fit_in_python(raw_documents))
        choose = self._choose if self._prunes() else None
        matrix, terms = count_terms(self._shards(raw_documents), self._analyzer(), choose, self.dtype)
        if len(terms) == 0:
            raise WordlabError(_EMPTY)
        self._terms = terms
        return self._finish(matrix)

    def transform(self, raw_documents: Iterable[Any]) -> csr_matrix | csr_array:
        _refuse_one_string(raw_documents)
        if not self._is_compact():
            self._check_vocabulary()
        if self._left_to_python():
            return super().transform(_python_documents(raw_documents))
        return self._finish(self._term_counter().count(self._shards(raw_documents), self.dtype))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        if self._is_compact():
            return np.array(self._terms.to_list(), dtype=object)
        return super().get_feature_names_out(input_features)

    @cached_property
    def vocabulary_(self) -> dict[Any, int]:
        """Built on first use: a dict of a million terms takes longer to make than the matrix does."""
        return {term: column for column, term in enumerate(self._terms.to_list())}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_counter"}

    def _term_counter(self) -> TermCounter:
        """Kept between calls, until the parameters or `vocabulary_` are replaced."""
        analyzer, vocabulary = self._analyzer(), vars(self).get("vocabulary_")
        counter, built_for = vars(self).get("_counter", (None, None))
        if counter is None or counter.analyzer != analyzer or built_for is not vocabulary:
            terms = self._terms if self._is_compact() else Strings.of(self.get_feature_names_out().tolist())
            counter = TermCounter(analyzer, terms)
            self._counter = counter, vocabulary
        return counter

    def _is_compact(self) -> bool:
        return "_terms" in vars(self) and "vocabulary_" not in vars(self)

    def _prunes(self) -> bool:
        # To scikit-learn, 1 is one document and 1.0 is all of them.
        limits = [(limit, isinstance(limit, Integral)) for limit in (self.min_df, self.max_df)]
        return self.max_features is not None or limits != [(1, True), (1, False)]

    def _left_to_python(self) -> bool:
        """Whether a callable makes the terms themselves. They may be any objects, not only strings."""
        single = self.analyzer == "word" and self.tokenizer is not None and self.ngram_range[1] == 1
        return callable(self.analyzer) or single or self.ngram_range[0] < 1

    def _own_tokens(self) -> bool:
        return self.analyzer == "word" and (self.tokenizer is not None or self.token_pattern != _DEFAULT_PATTERN)

    def _own_preprocessing(self) -> bool:
        return self.preprocessor is not None or callable(self.strip_accents)

    def _analyzer(self) -> Analyzer:
        ngrams = int(self.ngram_range[0]), int(self.ngram_range[1])
        stop_words: frozenset[str] = frozenset()
        if self.analyzer == "word" and self.stop_words is not None:
            stop_words = self.get_stop_words()
            self._check_stop_words_consistency(stop_words, self.build_preprocessor(), self.build_tokenizer())
        if self._own_tokens():
            return Analyzer(None, ngrams, stop_words=stop_words)
        tokenizer = TOKENIZERS["words" if self.analyzer == "word" else self.analyzer]
        if self._own_preprocessing():
            return Analyzer(tokenizer, ngrams, stop_words=stop_words)
        return Analyzer(tokenizer, ngrams, Normalizer(bool(self.lowercase), self.strip_accents), stop_words)

    def _shards(self, documents: Any) -> Iterator[Shard]:
        if self._own_tokens() or self._own_preprocessing():
            texts = map(self.build_preprocessor(), map(self.decode, _python_documents(documents)))
            return stream_shards(map(list, map(self.build_tokenizer(), texts)) if self._own_tokens() else texts)
        if self.input == "content" and isinstance(documents, pa.Array | pa.ChunkedArray):
            return text_shards(documents)
        documents = _python_documents(documents)
        if self.input != "content" or not isinstance(documents, list):
            return stream_shards(map(self._text, documents))
        # Checked a part at a time, so that counting starts at once.
        parts = (documents[first : first + MOST_ROWS] for first in range(0, len(documents), MOST_ROWS))
        return chain.from_iterable(
            text_shards(part) if set(map(type, part)) == {str} else stream_shards(map(self._text, part))
            for part in parts
        )

    def _text(self, document: Any) -> str:
        text = self.decode(document)
        if not isinstance(text, str):
            raise WordlabError(f"A document must be text or bytes, not {type(text).__name__}. Convert or drop it.")
        return text

    def _choose(self, df: np.ndarray, totals: np.ndarray, documents: int) -> np.ndarray:
        if len(df) == 0:
            raise WordlabError(_EMPTY)
        low, high = (n * (1 if isinstance(n, Integral) else documents) for n in (self.min_df, self.max_df))
        if high < low:
            raise WordlabError("max_df corresponds to < documents than min_df")
        kept = keep_columns(df, df if self.binary else totals, low, high, self.max_features)
        if len(kept) == 0:
            raise WordlabError("After pruning, no terms remain. Try a lower min_df or a higher max_df.")
        return kept

    def _fit_in_python(self, documents: Iterable[Any]) -> csr_matrix:
        plain = CountVectorizer(analyzer=self.build_analyzer())
        matrix = csr_matrix(plain.fit_transform(_python_documents(documents)))
        kept = self._choose(matrix.getnnz(axis=0), np.ravel(matrix.sum(axis=0)), matrix.shape[0])
        terms = sorted(plain.vocabulary_)
        self.vocabulary_ = {terms[old]: column for column, old in enumerate(kept)}
        return matrix[:, kept].sorted_indices().astype(self.dtype)

    def _finish(self, matrix: csr_matrix) -> csr_matrix | csr_array:
        if self.binary:
            matrix.data.fill(1)
        return csr_array(matrix) if get_config()["sparse_interface"] == "sparray" else matrix


def _refuse_one_string(documents: object) -> None:
    if isinstance(documents, str):
        raise WordlabError("Iterable over raw text documents expected, string object received.")


def _python_documents(documents: Any) -> Iterable[Any]:
    if isinstance(documents, pa.Array | pa.ChunkedArray):
        return documents.fill_null("").to_pylist()
    return documents.tolist() if getattr(documents, "ndim", None) == 1 else documents
