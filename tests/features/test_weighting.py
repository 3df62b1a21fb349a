import numpy as np
import pyarrow as pa
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from tests.support.supervised import made_rows
from wordlab.features.counts import Counts
from wordlab.features.weighting import TermWeighter
from wordlab.params.features import Weighting
from wordlab.runtime.errors import WordlabError

TEXTS = [f"the {row['text']} and the end" for row in made_rows(60)] + ["", "often " * 3000]


def count(texts, **settings):
    counter = CountVectorizer(dtype=np.int32, **settings)
    matrix = counter.fit_transform(texts).sorted_indices()
    return Counts(matrix, pa.array(counter.get_feature_names_out(), pa.large_string()))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"max_ngram": 1}, {"sublinear_tf": True}),
        ({"tf": "count", "min_df": 3, "max_df": 0.9}, {"ngram_range": (1, 2), "min_df": 3, "max_df": 0.9}),
        (
            {"tf": "binary", "idf": "none", "norm": "none", "max_ngram": 1},
            {"binary": True, "use_idf": False, "norm": None},
        ),
        ({"tf": "count", "idf": "plain", "norm": "l1", "max_ngram": 1}, {"smooth_idf": False, "norm": "l1"}),
        ({"tf": "count", "stop_words": "english", "max_ngram": 1}, {"stop_words": "english"}),
    ],
)
def test_weights_fitted_on_some_rows_equal_scikit_learn_that_saw_only_those(ours, theirs):
    counts, rows = count(TEXTS, ngram_range=(1, 2)), np.arange(1, len(TEXTS), 2)
    weigher = TermWeighter.fit(counts, rows, Weighting(**ours))
    reference = TfidfVectorizer(**theirs).fit([TEXTS[row] for row in rows])
    assert counts.terms.take(weigher.columns).to_pylist() == list(reference.get_feature_names_out())
    assert np.allclose(weigher.transform(counts.matrix).toarray(), reference.transform(TEXTS).toarray(), atol=1e-6)


def test_textbook_idf_gives_nothing_to_a_word_in_every_text():
    counts = count(["every rare", "every", "every", "every"])
    weigher = TermWeighter.fit(counts, None, Weighting(tf="count", idf="textbook", norm="none"))
    assert np.allclose(weigher.transform(counts.matrix, np.array([0])).toarray(), [[0, np.log(4)]])


def test_min_groups_drops_a_name_that_only_one_author_uses():
    counts = count(["scrooge colour", "scrooge", "scrooge", "colour"])
    weigher = TermWeighter.fit(counts, None, Weighting(min_groups=2), groups=np.array([0, 0, 0, 1]))
    assert counts.terms.take(weigher.columns).to_pylist() == ["colour"]


def test_a_tie_at_max_features_goes_to_the_named_term():
    counts = count(["aa bb cc top top"])
    weigher = TermWeighter.fit(counts, None, Weighting(max_features=2, keep_at_tie=["cc"]))
    assert counts.terms.take(weigher.columns).to_pylist() == ["cc", "top"]


def test_an_empty_vocabulary_says_what_to_change():
    with pytest.raises(WordlabError, match="lower min_df"):
        TermWeighter.fit(count(["one", "two"]), None, Weighting(min_df=2))
