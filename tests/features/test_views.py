import pickle
import subprocess
import sys
import weakref
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.texts import made_corpus, ngram_ranges, plain_rows, quick, rows_of, texts
from wordlab.features.counts import Counts
from wordlab.features.views import ViewCounter, count_view, term_spans
from wordlab.params.features import View

FOLDING = ["unicode", "unicode_punctuation", "unicode_char_wb"]


def counted(documents, **options):
    counts = count_view([pa.array(documents)], View(**options))
    return rows_of(counts.matrix, counts.terms.to_pylist())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tokens", "text", "expected"),
    [
        ("words", "A cat's toy_2, x", ["cat", "toy_2"]),
        ("letters", "It's 4x4_b", ["it", "s", "x", "b"]),
        ("spaces", "It's\ta  (b)", ["it's", "a", "(b)"]),
        ("punctuation", "It's “a\\b”!!", ["it", "'", "s", "“", "a\\b", "”", "!", "!"]),
        ("char", "a \n b\tc", ["a", " ", "b", "\t", "c"]),
        ("char_wb", "ab c", [" ", "a", "b", " ", " ", "c", " "]),
        ("lemmas", "The mice were running, e-mailing!", ["the", "mouse", "be", "run", "email"]),
        ("spreadsheet", "Note: the app, mail.com ends. 😀😀 😀x last.", ["note", "mail.com", "ends", "😀😀", "last."]),
        ("morphemes", "영화가 좋았다", ["영화", "가", "좋", "었", "다"]),
        ("whole", "Home & Garden", ["home & garden"]),
    ],
)
def test_each_kind_of_token(tokens, text, expected):
    if tokens == "morphemes":
        pytest.importorskip("kiwipiepy")
    assert counted([text, "", None], tokens=tokens) == [Counter(expected), {}, {}]
    assert [term for term, _, _ in term_spans(text, View(tokens=tokens))] == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "tokens", [*("words", "letters", "spaces", "punctuation", "char", "char_wb", "spreadsheet", "whole"), *FOLDING]
)
@quick
@given(
    documents=texts(surrogates=False),
    unseen=texts(surrogates=True),
    ngrams=ngram_ranges,
    lowercase=st.booleans(),
    strip_accents=st.sampled_from([None, "unicode", "ascii"]),
    stop_words=st.sampled_from([None, "english"]),
)
def test_compiled_counting_follows_the_plain_rules(tokens, documents, unseen, **options):
    view = View(tokens=tokens, **options)
    counts = count_view([pa.array(documents)], view)
    terms, expected = counts.terms.to_pylist(), plain_rows(documents, view)
    assert terms == sorted(set().union(*expected))
    assert rows_of(counts.matrix, terms) == expected

    known = [{term: row[term] for term in row.keys() & terms} for row in plain_rows(unseen, view)]
    assert rows_of(ViewCounter(view, counts.terms).count(documents + unseen), terms) == expected + known
    for text in unseen:
        assert all(0 <= start < end <= len(text) for _, start, end in term_spans(text, view))


def test_stop_words_go_before_ngrams_are_formed():
    assert counted(["cat of the house"], ngrams=(2, 2), stop_words="english") == [{"cat house": 1}]


@pytest.mark.parametrize("tokens", ["words", "spaces"])
def test_min_df_counts_documents_not_occurrences(tokens):
    rows = counted(["aa aa aa bb cc", "bb cc dd"], tokens=tokens, ngrams=(1, 2), min_df=2)
    assert rows == [{"bb": 1, "bb cc": 1, "cc": 1}] * 2


@pytest.mark.parametrize(("batches", "height"), [([], 0), ([[]], 0), ([["", "a"]], 2), ([["once"]], 1)])
def test_a_view_may_have_no_terms(batches, height, tmp_path):
    view = View(ngrams=(1, 2), min_df=2)
    count_view([pa.array(batch, pa.string()) for batch in batches], view).save(tmp_path / "counts")
    counts = Counts.load(tmp_path / "counts")
    assert counts.matrix.shape == (height, 0)
    assert ViewCounter(view, counts.terms).count(["some text"]).shape == (1, 0)


def test_sliced_arrays_and_categories_of_any_type_are_read():
    view = View(tokens="whole")
    assert count_view([pa.array(["a", "b", "c"], pa.large_string())[1:2]], view).terms.to_pylist() == ["b"]
    assert count_view([pa.array([3, None, 1])], view).terms.to_pylist() == ["1", "3"]


@pytest.mark.slow
@pytest.mark.parametrize("view", [View(ngrams=(1, 2)), View(tokens="char_wb", ngrams=(2, 4), min_df=3)])
def test_threads_and_batches_do_not_change_a_byte(view, monkeypatch):
    documents, results = pa.array(made_corpus(3000)), []
    for threads, batch, shard in [(1, 3000, 10**7), (2, 701, 50_000), (5, 97, 9000)]:
        monkeypatch.setenv("WORDLAB_THREADS", str(threads))
        monkeypatch.setattr("wordlab.features.counting.shards.SHARD_SIZE", shard)
        counts = count_view((documents[at : at + batch] for at in range(0, 3000, batch)), view)
        matrices = counts.matrix, ViewCounter(view, counts.terms).count(documents)
        results += [(m.data.tobytes(), m.indices.tobytes(), m.indptr.tobytes(), counts.terms) for m in matrices]
    assert all(result == results[0] for result in results)


def test_batches_are_let_go_as_they_are_counted():
    seen, most_held = [], 0

    def batches():
        nonlocal most_held
        for _ in range(30):
            batch = pa.array(["some text"] * 10, pa.large_string())
            seen.append(weakref.ref(batch))
            most_held = max(most_held, sum(reference() is not None for reference in seen))
            yield batch

    assert count_view(batches(), View()).matrix.shape == (300, 2)
    assert most_held <= 2


def test_a_counter_keeps_the_order_of_its_terms_through_pickling():
    counter = pickle.loads(pickle.dumps(ViewCounter(View(), pa.array(["zebra", "ant"]))))
    matrix = counter.count(["ant zebra ant bee"])
    assert (matrix.toarray().tolist(), matrix.dtype) == ([[1, 2]], np.int32)


def test_spans_point_into_the_text_as_given():
    text = "İİ ﬁne Cafe\u0301, ΟΔΟΣ"
    spans = term_spans(text, View(ngrams=(1, 2), strip_accents="unicode"))
    assert {term: text[start:end] for term, start, end in spans} == {
        "ii": "İİ",
        "fine": "ﬁne",
        "cafe": "Cafe\u0301",
        "οδος": "ΟΔΟΣ",
        "ii fine": "İİ ﬁne",
        "fine cafe": "ﬁne Cafe\u0301",
        "cafe οδος": "Cafe\u0301, ΟΔΟΣ",
    }


@pytest.mark.slow
@pytest.mark.parametrize("tokens", ["lemmas", "morphemes"])
def test_language_libraries_survive_odd_characters(tokens):
    if tokens == "morphemes":
        pytest.importorskip("kiwipiepy")
    view, text = View(tokens=tokens), f"film \0 \ud800 😀 {'x' * 2500} film"
    assert ViewCounter(view, pa.array(["film"])).count([text]).toarray().tolist() == [[2]]
    assert [text[start:end] for term, start, end in term_spans(text, view) if term == "film"] == ["film"] * 2


@pytest.mark.slow
def test_counting_does_not_import_scikit_learn():
    code = "import sys, wordlab.features.views; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
