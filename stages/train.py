"""Fit a study's chosen model and its recipes."""

import sys

from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import atomic_folder
from wordlab.tasks.load import load_params
from wordlab.tasks.registry import TASKS
from wordlab.tasks.study import Study


def main(name: str) -> None:
    study = Study(name, load_params().studies[name])
    with atomic_folder(study.paths.model) as model_out, atomic_folder(study.paths.predictions) as out:
        TASKS[study.params.task].train(study, model_out, out)


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
