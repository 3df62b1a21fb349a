"""The tasks `topics` and `clusters`."""

from functools import partial

from wordlab.runtime.deferred import Deferred
from wordlab.tasks.base import Task
from wordlab.tasks.unsupervised.params.clusters import ClustersStudy
from wordlab.tasks.unsupervised.params.topics import TopicsStudy

_grouping_task = partial(
    Task,
    train=Deferred("wordlab.tasks.unsupervised.train:train"),
    search_result=Deferred("wordlab.tasks.unsupervised.results:SweepResult"),
    training_result=Deferred("wordlab.tasks.unsupervised.results:GroupingResult"),
)

TASKS = [
    _grouping_task(
        "topics",
        TopicsStudy,
        search=Deferred("wordlab.tasks.unsupervised.sweep:sweep_topics"),
        evaluate=Deferred("wordlab.tasks.unsupervised.evaluation.topics:evaluate"),
    ),
    _grouping_task(
        "clusters",
        ClustersStudy,
        search=Deferred("wordlab.tasks.unsupervised.sweep:sweep_clusters"),
        evaluate=Deferred("wordlab.tasks.unsupervised.evaluation.clusters:evaluate"),
    ),
]
