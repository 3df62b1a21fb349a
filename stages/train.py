"""Fit a study's chosen model and its recipes."""

import sys

from wordlab.pipeline.stored_study import StoredStudy
from wordlab.runtime.errors import plain_errors
from wordlab.tasks.load import load_params


def main(name: str) -> None:
    StoredStudy(name, load_params().studies[name]).train()


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
