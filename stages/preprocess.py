"""Read and clean a corpus's files into its table."""

import sys

from wordlab.corpora.preprocess import preprocess
from wordlab.pipeline.stage_outputs import BUILT_IN_TABLE_PARTS, writing_parts
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.layout import corpus_folder, raw_folder
from wordlab.tasks.load import load_params


def main(name: str) -> None:
    params = load_params()
    corpus = params.corpora[name]
    with writing_parts(corpus_folder(name), BUILT_IN_TABLE_PARTS) as out:
        preprocess(corpus.source.of(params.profile), corpus.clean, raw_folder(name), out)


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
