"""The sources' small worked examples, computed by the code that the studies use."""

from itertools import combinations

import pyarrow as pa

from wordlab.features.counts import Counts
from wordlab.features.views import count_view
from wordlab.features.weighting import TermWeighter
from wordlab.params.features import View, Weighting

SENTENCES = (
    "if you take the blue pill, the story ends",
    "if you take the red pill, you stay in Wonderland",
    "if you take the red pill, I show you how deep the rabbit hole goes",
)


def worked_examples() -> dict[str, float]:
    return _cosines() | _tf_idf()


def _cosines() -> dict[str, float]:
    counts = _count(list(SENTENCES))
    vectors = TermWeighter.fit(counts, None, Weighting(tf="count")).transform(counts.matrix)
    cosines = (vectors @ vectors.T).toarray()
    pairs = {f"cosine_{a + 1}_{b + 1}": float(cosines[a, b]) for a, b in combinations(range(len(SENTENCES)), 2)}
    return {"rows": int(vectors.shape[0]), "columns": int(vectors.shape[1]), **pairs}


def _tf_idf() -> dict[str, float]:
    """A word that is 50 of the first text's 1,000 words, and occurs in 5 of 10,000 texts."""
    counts = _count(["rare " * 50 + "usual " * 950] + ["rare usual"] * 4 + ["usual"] * 9995)
    shares = TermWeighter.fit(counts, None, Weighting(tf="count", idf="none", norm="l1")).transform(counts.matrix)
    idf = TermWeighter.fit(counts, None, Weighting(idf="textbook")).idf
    rare, usual = shares[0].toarray()[0] * idf
    return {"tf": float(shares[0, 0]), "idf": float(idf[0]), "tf_idf": float(rare), "tf_idf_everywhere": float(usual)}


def _count(texts: list[str]) -> Counts:
    return count_view([pa.array(texts, pa.large_string())], View())
