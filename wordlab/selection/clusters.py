"""Search and training of a clustering study."""

from operator import itemgetter
from pathlib import Path

from wordlab.selection.groupings import AnyStudy, sweep, train
from wordlab.selection.quality import cluster_quality

__all__ = ["search", "train"]


def search(study: AnyStudy, out: Path) -> None:
    sweep(study, out, cluster_quality, itemgetter("silhouette"))
