"""The compiled path from texts to a count matrix. Other code needs only these names.

Cut the texts into shards (`text_shards`, or `stream_shards` for a stream), then give them to `count_terms` to learn the
vocabulary as well, or to a `TermCounter` that has one. docs/counting.md follows a text through the modules.
"""

from wordlab.features.counting.packed_counts import MOST_ROWS
from wordlab.features.counting.shards import Shard, stream_shards, text_shards
from wordlab.features.counting.terms import TermCounter, count_terms

__all__ = ["MOST_ROWS", "Shard", "TermCounter", "count_terms", "stream_shards", "text_shards"]
