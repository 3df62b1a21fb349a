"""The tasks `classify` and `regress`."""

from wordlab.runtime.deferred import Deferred
from wordlab.tasks.base import Task
from wordlab.tasks.supervised.params.study import SupervisedStudy

TASKS = [
    Task(
        name,
        SupervisedStudy,
        search=Deferred("wordlab.tasks.supervised.selection.search:search"),
        train=Deferred("wordlab.tasks.supervised.train:train"),
        evaluate=Deferred("wordlab.tasks.supervised.evaluation.evaluate:evaluate"),
        search_result=Deferred("wordlab.tasks.supervised.search_result:SearchResult"),
        training_result=Deferred("wordlab.tasks.supervised.training_result:TrainingResult"),
    )
    for name in ("classify", "regress")
]
