"""Read a corpus of the user's own into the corpus table."""

import sys

from wordlab.corpora.own.corpus import build, summary
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import atomic_folder
from wordlab.runtime.layout import corpus_folder, project_root
from wordlab.tasks.load import load_params


def main(name: str) -> None:
    with atomic_folder(corpus_folder(name)) as out:
        reading = build(load_params().own_corpora[name], project_root(), out)
    print(*summary(reading), sep="\n")


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
