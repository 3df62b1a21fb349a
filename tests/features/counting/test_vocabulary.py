import pytest

from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.string_table import StringTable
from wordlab.features.counting.vocabulary import Vocabulary
from wordlab.features.strings import Strings


def gathered(ranges, may_repeat):
    """The number of strings held, after checking that each shard's numbers lead to its own terms."""
    shards, vocabulary = [[f"term {number}" for number in range(*span)] for span in ranges], Vocabulary(may_repeat)
    for shard in shards:
        terms = Strings.of(shard)
        vocabulary.add(terms, StringTable(Spans.of(terms)).sample())
    terms, numbers = vocabulary.finish()
    listed = terms.to_list()
    assert [[listed[number] for number in own] for own in numbers] == shards
    return len(listed)


@pytest.mark.parametrize(("may_repeat", "held"), [(True, 30_000), (False, 28_000)])
def test_shards_that_share_few_terms_are_merged_only_if_they_must_be(may_repeat, held):
    assert gathered([(0, 10_000), (9000, 19_000), (0, 0), (18_000, 28_000)], may_repeat) == held


def test_repeats_cannot_pile_up():
    assert gathered([(0, 10_000), (10_000, 20_000), *[(0, 20_000)] * 5, (19_000, 21_000)], True) == 21_000


def test_no_shards_have_no_terms():
    assert gathered([], True) == 0
