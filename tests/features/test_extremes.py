import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pyarrow as pa
import pytest

from tests.support.texts import plain_rows, rows_of
from wordlab.features.counting.byte_spans import Spans
from wordlab.features.views import ViewCounter, count_view
from wordlab.params.features import View

pytestmark = pytest.mark.slow

checking_bounds = bool(numba.config.BOUNDSCHECK)


def both_ways(documents, view):
    counts = count_view([pa.array(documents)], view)
    assert (ViewCounter(view, counts.terms).count(documents) != counts.matrix).nnz == 0
    return rows_of(counts.matrix, counts.terms.to_pylist())


def test_a_50_mb_document():
    n = 50_000_000 // len("Wörter bbb\0".encode()) + 1
    expected = {"wörter": n, "bbb": n, "wörter bbb": n, "bbb wörter": n - 1}
    assert both_ways(["", "Wörter bbb\0" * n], View(ngrams=(1, 2))) == [{}, expected]


@pytest.mark.parametrize("tokens", ["words", "unicode", "punctuation", "spreadsheet", "whole"])
def test_1_mb_tokens_that_differ_only_at_the_end(tokens):
    long = "x" * 1_000_000
    documents, view = [f"{long}b {long}a", f"{long}a"], View(tokens=tokens, ngrams=(1, 2))
    assert both_ways(documents, view) == plain_rows(documents, view)


@pytest.mark.parametrize("tokens", ["char", "char_wb"])
def test_a_1_mb_run_of_one_character(tokens):
    (row,) = both_ways(["\0" * 1_000_000], View(tokens=tokens, ngrams=(2, 3)))
    assert (row["\0\0"], row["\0\0\0"]) == (999_999, 999_998)


def test_text_that_grows_elevenfold():
    documents, view = ["ﷺ" * 3000], View(tokens="char", strip_accents="unicode")
    assert both_ways(documents, view) == plain_rows(documents, view)


def test_more_rows_than_a_shard_can_number():
    counts = count_view([pa.array(["aa", "", "bb"] * 25_000)], View())
    np.testing.assert_array_equal(counts.matrix.toarray(), [[1, 0], [0, 0], [0, 1]] * 25_000)


@pytest.mark.parametrize("tokens", ["words", "char", "char_wb", "unicode", "unicode_punctuation"])
def test_bytes_that_are_not_utf8_stay_within_their_row(tokens):
    noise = np.random.default_rng(0).bytes(2000)
    column = pa.array([noise + b"\xf7", b"\xff", b"ok"], pa.large_binary()).view(pa.large_string())
    counts = count_view([column], View(tokens=tokens, lowercase=False))
    last = counts.matrix[[2]]
    counted = dict(zip(counts.terms.take(last.indices).to_pylist(), last.data, strict=True))
    assert [counted] == plain_rows(["ok"], View(tokens=tokens))


if checking_bounds:

    def test_a_wide_read_past_the_end_is_caught():
        with pytest.raises(IndexError):
            Spans(np.zeros(8, np.uint8), np.array([1]), np.array([1])).gather()

else:

    def test_the_compiled_code_stays_in_bounds(tmp_path):
        """This file and the property tests again, compiled afresh with every index checked."""
        here = Path(__file__)
        tests = [
            here,
            here.with_name("test_weighting.py"),
            here.parents[1] / "tasks/supervised/splits/test_duplicates.py",
            f"{here.parents[1] / 'estimators/test_linear.py'}::test_the_solver_finds_liblinears_model",
            here.with_name("counting"),
            here.with_name("test_unicode_tokens.py"),
            f"{here.with_name('test_vectorizer.py')}::test_any_text_gives_scikit_learns_matrix",
            f"{here.with_name('test_views.py')}::test_compiled_counting_follows_the_plain_rules",
            f"{here.with_name('test_views.py')}::test_threads_and_batches_do_not_change_a_byte",
        ]
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *tests]
        environment = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path)}
        result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout[-4000:]
