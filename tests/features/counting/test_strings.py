import numpy as np
import pytest
from hypothesis import given

from tests.support.texts import quick, texts
from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.string_sort import sorted_order
from wordlab.features.counting.string_table import StringTable
from wordlab.features.strings import Strings


def spans(words):
    return Spans.of(Strings.of(words))


@pytest.mark.slow
@quick
@given(texts(surrogates=True), texts(surrogates=True))
def test_a_table_numbers_strings_as_a_dict_would(added, asked):
    table, numbers = StringTable(), {}
    for batch in (added, added[::-1] + asked[:1]):
        expected = [numbers.setdefault(text, len(numbers)) for text in batch]
        assert table.add(spans(batch)).tolist() == expected
    assert table.find(spans(asked)).tolist() == [numbers.get(text, -1) for text in asked]
    assert table.strings().to_list() == list(numbers)


def test_strings_with_one_hash_stay_apart(monkeypatch):
    monkeypatch.setattr("wordlab.features.counting.string_table._fill_keys", lambda *arrays: arrays[-1].fill(-1))
    words = ["x" * 8, "x" * 9, *("x" * at + "y" + "x" * (25 - at) for at in range(26))]
    assert StringTable().add(spans(words * 2)).tolist() == list(range(len(words))) * 2


@pytest.mark.parametrize("count", [0, 1, 20, 3000, 70_000])
def test_sorting_is_by_code_point(count):
    random = np.random.default_rng(count)
    pieces = ["\0", "a", "b", "a" * 7, "é", "\ud800", "\uffff", "😀"]
    draws = zip(random.integers(0, len(pieces), (count, 12)).tolist(), random.integers(0, 13, count), strict=True)
    words = ["".join(pieces[piece] for piece in row[:size]) for row, size in draws]
    assert [words[number] for number in sorted_order(Strings.of(words))] == sorted(words)
