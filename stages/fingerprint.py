"""Hash the user's files. Were they a dependency themselves, `dvc exp run` would commit them to git."""

import sys
from pathlib import Path

from wordlab.corpora.own.files import digest, locate
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import write_json
from wordlab.runtime.layout import project_root
from wordlab.tasks.load import load_params


def main(name: str) -> None:
    spec = load_params().own_corpora[name]
    digests = [digest(locate(path, project_root())) for path in (spec.path, spec.test) if path]
    write_json(Path("data/fingerprints/own") / f"{name}.json", digests)


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1])
