"""Search and training of a clustering study."""

from operator import itemgetter
from pathlib import Path

from wordlab.tasks.unsupervised.fitting import AnyStudy, sweep, train
from wordlab.tasks.unsupervised.quality import cluster_quality

__all__ = ["search", "train"]


def search(study: AnyStudy, out: Path) -> None:
    sweep(study, out, cluster_quality, itemgetter("silhouette"))
