"""Search and training of a topic study."""

from pathlib import Path

from wordlab.tasks.unsupervised.fitting import AnyStudy, sweep, train
from wordlab.tasks.unsupervised.quality import topic_quality

__all__ = ["search", "train"]


def search(study: AnyStudy, out: Path) -> None:
    sweep(study, out, topic_quality, _merit)


def _merit(score: dict[str, float]) -> float:
    """Coherence, discounted by repeated terms: it alone would not mind one good topic found twice."""
    return min(score["coherence"] * score["diversity"], score["coherence"])
