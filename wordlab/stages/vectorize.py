"""Count each view of a study's corpus."""

import sys

from wordlab.corpora.table import Corpus
from wordlab.features.views import count_view
from wordlab.params.load import load_params
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.layout import StudyPaths, corpus_folder
from wordlab.runtime.no_pandas import hide_pandas
from wordlab.runtime.workers import cluster


def main(name: str) -> None:
    params = load_params()
    study = params.studies[name]
    corpus = Corpus(corpus_folder(study.corpus))
    with cluster(params.cluster), atomic_folder(StudyPaths(name).counts) as out:
        for view_name, view in study.views.items():
            if view.profile in (None, params.profile):
                count_view(corpus.batches(view.column), view).save(out / view_name)


if __name__ == "__main__":
    hide_pandas()
    with plain_errors():
        main(sys.argv[1])
