"""Count or encode each view of a study's corpus."""

import sys

from wordlab.pipeline.stored_study import StoredStudy
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.workers import cluster
from wordlab.tasks.load import load_params


def main(name: str) -> None:
    params = load_params()
    with cluster(params.cluster):
        StoredStudy(name, params.studies[name]).vectorize(params.profile)


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
