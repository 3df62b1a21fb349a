"""The tasks `topics` and `clusters`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.tasks.registry import Task
from wordlab.tasks.unsupervised.params.clusters import ClustersStudy
from wordlab.tasks.unsupervised.params.topics import TopicsStudy

if TYPE_CHECKING:
    from wordlab.tasks.outcome import Outcome
    from wordlab.tasks.study import Study


def _search_topics(study: "Study[Any]", out: Path) -> None:
    from wordlab.tasks.unsupervised.quality import topic_quality
    from wordlab.tasks.unsupervised.sweep import sweep

    sweep(study, out, topic_quality)


def _search_clusters(study: "Study[Any]", out: Path) -> None:
    from wordlab.tasks.unsupervised.quality import cluster_quality
    from wordlab.tasks.unsupervised.sweep import sweep

    sweep(study, out, cluster_quality)


def _train(study: "Study[Any]", model_out: Path, out: Path) -> None:
    from wordlab.tasks.unsupervised.fitting import train

    train(study, model_out, out)


def _evaluate_topics(study: "Study[TopicsStudy]") -> "Outcome":
    from wordlab.tasks.unsupervised.evaluation.topics import evaluate

    return evaluate(study)


def _evaluate_clusters(study: "Study[ClustersStudy]") -> "Outcome":
    from wordlab.tasks.unsupervised.evaluation.clusters import evaluate

    return evaluate(study)


def _load(folder: Path, description: dict[str, Any]) -> Any:
    from wordlab.tasks.unsupervised.model import read

    return read(folder, description)


TASKS = [
    Task("topics", TopicsStudy, _search_topics, _train, _evaluate_topics, _load),
    Task("clusters", ClustersStudy, _search_clusters, _train, _evaluate_clusters, _load),
]
