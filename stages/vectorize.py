"""Count or encode each view of a study's corpus."""

import sys

from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.workers import cluster
from wordlab.tasks.load import load_params
from wordlab.tasks.study import Study


def main(name: str) -> None:
    params = load_params()
    study = Study(name, params.studies[name])
    with cluster(params.cluster), atomic_folder(study.paths.counts) as out:
        study.encode_views(params.profile, out)


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
