"""Count each view of a study's corpus."""

import sys

from wordlab.corpora.table import Corpus
from wordlab.features.views import count_view
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.layout import StudyPaths, corpus_folder
from wordlab.runtime.workers import cluster
from wordlab.tasks.load import load_params


def main(name: str) -> None:
    params = load_params()
    study = params.studies[name]
    corpus = Corpus(corpus_folder(study.corpus))
    with cluster(params.cluster), atomic_folder(StudyPaths(name).counts) as out:
        for view_name, view in study.views.items():
            if view.profile in (None, params.profile):
                count_view(corpus.batches(view.column), view).save(out / view_name)


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
