import io
import itertools
import pickle
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sklearn
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from tests.support.texts import made_corpus, ngram_ranges, quick, texts
from wordlab import Vectorizer, WordlabError
from wordlab.features.counting.string_table import StringTable

DOCUMENTS = ["The cat sat on the mat.", "A CAT, a café; the dog", "", "dog dog dog New York", "the end"]
UNSEEN = ["the dog sat in New York, the CAFÉ cat", "", "nothing known"]
SERIALS = itertools.count()


def assert_same(ours, theirs):
    theirs = theirs.sorted_indices()
    assert (type(ours), ours.dtype, ours.shape) == (type(theirs), theirs.dtype, theirs.shape)
    for part in ("indptr", "indices", "data"):
        np.testing.assert_array_equal(getattr(ours, part), getattr(theirs, part))


def assert_agrees(documents, unseen, **options):
    ours, theirs = Vectorizer(**options), CountVectorizer(**options)
    try:
        expected = theirs.fit_transform(documents)
    except ValueError as error:
        with pytest.raises(ValueError, match=str(error)[:20]):
            ours.fit(documents)
        return
    assert_same(ours.fit_transform(documents), expected)
    assert_same(ours.transform(unseen), theirs.transform(unseen))
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()
    assert ours.vocabulary_ == theirs.vocabulary_


@pytest.mark.slow
@pytest.mark.parametrize("analyzer", ["word", "char", "char_wb"])
@quick
@given(
    documents=texts(surrogates=True),
    unseen=texts(surrogates=True),
    ngram_range=ngram_ranges,
    lowercase=st.booleans(),
    strip_accents=st.sampled_from([None, "unicode", "ascii"]),
    min_df=st.sampled_from([1, 1, 2]),
)
def test_any_text_gives_scikit_learns_matrix(analyzer, documents, unseen, **options):
    assert_agrees(documents, documents + unseen, analyzer=analyzer, **options)


@pytest.mark.slow
@pytest.mark.parametrize("strip_accents", [None, "unicode"])
def test_every_code_point_is_treated_as_python_treats_it(strip_accents):
    # All of the two planes that hold cased and decomposable letters, and a sample of the rest.
    codes = [*range(0x20000), *range(0x20000, sys.maxunicode, 101)]
    documents = [" ".join(f"a{chr(code)}Σ" for code in codes[at : at + 500]) for at in range(0, len(codes), 500)]
    assert_agrees(documents, documents[:20], strip_accents=strip_accents)


@pytest.mark.slow
@pytest.mark.parametrize(("analyzer", "ngram_range"), [("word", (1, 3)), ("char", (2, 7)), ("char_wb", (3, 5))])
def test_a_corpus_of_many_blocks_and_shards_agrees(analyzer, ngram_range, monkeypatch):
    monkeypatch.setattr("wordlab.features.counting.shards.SHARD_SIZE", 120_000)
    documents = made_corpus(2000 if analyzer == "word" else 700)
    assert_agrees(documents, made_corpus(50, seed=1), analyzer=analyzer, ngram_range=ngram_range)


@pytest.mark.slow
@pytest.mark.parametrize("analyzer", ["word", "char", "char_wb"])
@quick
@given(documents=texts(surrogates=False), ngram_range=ngram_ranges, stretch=st.integers(1, 4), min_df=st.integers(1, 2))
def test_unmerged_shards_and_short_stretches_agree(analyzer, documents, stretch, **options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wordlab.features.counting.shards.SHARD_SIZE", 10)
        patch.setattr("wordlab.features.counting.prefixes._STRETCH", stretch)
        patch.setattr(StringTable, "sample", lambda table: np.array([next(SERIALS)]))  # no term seems to repeat
        assert_agrees(documents * 2, documents, analyzer=analyzer, **options)


@pytest.mark.slow
def test_a_long_list_may_hold_bytes_far_from_its_start():
    documents = ["aa bb"] * 40_000 + [b"bb cc"]
    assert_agrees(documents, documents)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "options",
    [
        {"stop_words": "english", "ngram_range": (1, 2)},
        {"stop_words": ["cat", "dog"], "ngram_range": (2, 2)},
        {"stop_words": "english", "analyzer": "char"},
        {"min_df": 0.3, "max_df": 0.5},
        {"min_df": 1.0},
        {"max_df": 1, "ngram_range": (1, 2)},
        {"min_df": 4, "max_df": 2},
        {"max_features": 3},
        {"max_features": 3, "binary": True},
        {"dtype": np.float32},
        {"dtype": bool},
        {"dtype": np.uint8, "ngram_range": (1, 2)},
        {"ngram_range": (1, 10**9)},
        {"ngram_range": (0, 1)},
        {"ngram_range": (2, 1)},
        {"vocabulary": ["the", "zebra", "cat", "the cat"], "ngram_range": (1, 2)},
        {"vocabulary": {"dog": 1, "mat": 0}, "binary": True},
        {"token_pattern": r"(\w)\w*", "ngram_range": (1, 2), "stop_words": ["t"]},
        {"token_pattern": r"\w*"},
        {"tokenizer": str.split},
        {"tokenizer": lambda text: [*text.split(), "new york"], "ngram_range": (1, 3)},
        {"tokenizer": lambda text: map(len, text.split()), "min_df": 2},
        {"preprocessor": str.upper},
        {"strip_accents": lambda text: text.replace("é", "E"), "analyzer": "char_wb"},
        {"analyzer": lambda text: list(text[::2]), "max_df": 3, "binary": True},
    ],
    ids="+".join,
)
def test_each_parameter_means_what_it_does_in_scikit_learn(options):
    assert_agrees(DOCUMENTS, UNSEEN, **options)


def test_ties_at_max_features_go_to_the_first_terms():
    vectorizer = Vectorizer(max_features=3).fit(["zz zz dd cc bb aa"])
    assert vectorizer.get_feature_names_out().tolist() == ["aa", "bb", "zz"]


@pytest.mark.parametrize(
    "wrap",
    [iter, tuple, np.array, pd.Series, pa.array, lambda texts: pa.chunked_array([texts[:2], texts[2:]])],
)
def test_any_container_of_texts_will_do(wrap):
    assert_same(Vectorizer().fit_transform(wrap(DOCUMENTS)), CountVectorizer().fit_transform(DOCUMENTS))


def test_bytes_files_and_file_names_are_decoded(tmp_path):
    expected = CountVectorizer().fit_transform(DOCUMENTS)
    encoded = [text.encode("cp1252") for text in DOCUMENTS]
    names = [str(tmp_path / str(number)) for number in range(len(encoded))]
    for number, content in enumerate(encoded):
        (tmp_path / str(number)).write_bytes(content)
    for kind, documents in [("content", encoded), ("file", map(io.BytesIO, encoded)), ("filename", names)]:
        assert_same(Vectorizer(input=kind, encoding="cp1252").fit_transform(documents), expected)


@pytest.mark.parametrize(
    ("documents", "message"),
    [("one text", "Iterable"), (["ok", None], "NoneType"), (["ok", np.nan], "np.nan"), ([], "empty vocabulary")],
)
def test_bad_documents_are_named(documents, message):
    with pytest.raises(ValueError, match=message):
        Vectorizer().fit(documents)


def test_a_column_that_is_not_text_is_refused():
    with pytest.raises(WordlabError, match="cannot be read as text"):
        Vectorizer().fit(pa.array([["a list"]]))


def test_it_must_be_fitted_first():
    with pytest.raises(NotFittedError):
        Vectorizer().transform(UNSEEN)


def test_no_documents_give_no_rows():
    assert Vectorizer().fit(["aa bb"]).transform([]).shape == (0, 2)


def test_nothing_stale_survives_a_refit_or_a_new_setting():
    vectorizer = Vectorizer().fit(["aa bb"])
    assert vectorizer.transform(["BB"]).toarray().tolist() == [[0, 1]]
    assert vectorizer.set_params(lowercase=False).transform(["BB"]).nnz == 0
    vectorizer.vocabulary_ = {"BB": 0}
    assert vectorizer.transform(["BB"]).toarray().tolist() == [[1]]
    assert vectorizer.fit(["cc"]).vocabulary_ == {"cc": 0}
    assert vectorizer.transform(["cc cc"]).toarray().tolist() == [[2]]


def test_it_pickles_clones_and_inverts():
    vectorizer = Vectorizer(ngram_range=(1, 2)).fit(DOCUMENTS)
    expected = vectorizer.transform(UNSEEN)
    assert_same(pickle.loads(pickle.dumps(vectorizer)).transform(UNSEEN), expected)
    assert_same(clone(vectorizer).fit(DOCUMENTS).transform(UNSEEN), expected)
    assert vectorizer.inverse_transform(vectorizer.transform(["the end"]))[0].tolist() == ["end", "the", "the end"]


def test_it_follows_the_sparse_interface_setting():
    with sklearn.config_context(sparse_interface="sparray"):
        assert_agrees(DOCUMENTS, UNSEEN)


def test_it_can_be_searched_in_a_pipeline():
    pipeline = make_pipeline(Vectorizer(), MultinomialNB())
    search = GridSearchCV(pipeline, {"vectorizer__ngram_range": [(1, 1), (2, 2)]}, cv=2)
    search.fit(["dog bites man", "man bites dog"] * 4, [0, 1] * 4)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1.0]


# scikit-learn's other checks feed numbers, so it skips them for every estimator that takes text.
@pytest.mark.parametrize(
    "check",
    [
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimator_tags_renamed",
        "check_valid_tag_types",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
        "check_mixin_order",
    ],
)
def test_scikit_learns_checks(check):
    getattr(estimator_checks, check)("Vectorizer", Vectorizer())
