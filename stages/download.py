"""Fetch a corpus's files."""

import sys

from wordlab.corpora.download import download
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.layout import raw_folder
from wordlab.tasks.load import load_params


def main(name: str) -> None:
    params = load_params()
    download(params.corpora[name].source.of(params.profile), params.mirror, raw_folder(name))


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
