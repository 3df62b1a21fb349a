"""From a shard of texts to its packed tokens: in compiled code where the tokeniser's rule allows, else in Python."""

from functools import lru_cache

from wordlab.features.analyzer import Analyzer
from wordlab.features.counting.alphabet import alphabet
from wordlab.features.counting.byte_spans import Spans
from wordlab.features.counting.packed_tokens import PackedTokens
from wordlab.features.counting.shards import Shard
from wordlab.features.counting.string_table import StringTable
from wordlab.features.counting.unicode_words import pack_words
from wordlab.features.strings import Strings
from wordlab.features.tokenizers.rules import CharacterRule, PatternRule, TokenRule, UnicodeRule

_MOST_NESTED_SIZES = 8


def tokenize(shard: Shard, analyzer: Analyzer) -> PackedTokens:
    tokens = _split(shard, analyzer)
    if analyzer.tokenizer is not None and analyzer.tokenizer.within_words:
        return tokens.padded_characters()
    if analyzer.stop_words and not analyzer.by_character:
        return tokens.without(_table_of(analyzer.stop_words))
    return tokens


def is_nested(analyzer: Analyzer) -> bool:
    """Whether to count only the longest n-gram at each place, and read the others off as its prefixes."""
    low, high = analyzer.ngrams
    if analyzer.tokenizer is None or not 0 < high - low < _MOST_NESTED_SIZES:
        return False
    split = analyzer.tokenizer.split
    return analyzer.tokenizer.within_words or (isinstance(split, TokenRule) and split.sorts_as_text)


def _split(shard: Shard, analyzer: Analyzer) -> PackedTokens:
    if analyzer.tokenizer is None:
        assert isinstance(shard, list)
        return PackedTokens.of_lists(shard)
    match split := analyzer.tokenizer.split:
        case PatternRule():
            return PackedTokens.between_spaces(alphabet(split, analyzer.normalizer).rewrite(shard), split.shortest)
        case CharacterRule():
            return PackedTokens.characters(alphabet(split, analyzer.normalizer).rewrite(shard))
        case UnicodeRule():
            return pack_words(alphabet(split, analyzer.normalizer).rewrite(shard), split.everything)
    texts = [analyzer.normalizer(text) for text in (shard.to_list() if isinstance(shard, Strings) else shard)]
    by_text = [[token for token, _, _ in tokens] for tokens in split(texts, analyzer.options)]
    joined = analyzer.by_character and not analyzer.tokenizer.within_words
    return PackedTokens.of_lists(by_text, "" if joined else " ")


@lru_cache(maxsize=16)
def _table_of(words: frozenset[str]) -> StringTable:
    return StringTable(Spans.of(Strings.of(list(words))))
