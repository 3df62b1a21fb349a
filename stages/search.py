"""Choose a study's model by the search that suits its task."""

import sys

from wordlab.pipeline.quick_start import spare_pandas
from wordlab.pipeline.stored_study import StoredStudy
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.workers import cluster
from wordlab.tasks.load import load_params


def main(name: str, own_process: bool = False) -> None:
    params = load_params()
    study = StoredStudy(name, params.studies[name])
    if own_process:
        spare_pandas(study, params.plugins)
    with cluster(params.cluster):
        study.search()


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1], own_process=True)
