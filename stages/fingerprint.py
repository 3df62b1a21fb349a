"""Check that the run can lose and leak no file, and write the fingerprints that the other stages depend on."""

import sys

from wordlab.pipeline.format import NEEDS_UPGRADE, PIPELINE_FORMAT, check_not_newer
from wordlab.pipeline.preflight import preflight
from wordlab.runtime.errors import WordlabError, plain_errors
from wordlab.runtime.layout import project_root


def main(*arguments: str) -> None:
    if arguments != ("--pipeline", str(PIPELINE_FORMAT)):
        check_not_newer(project_root())
        raise WordlabError(NEEDS_UPGRADE)
    preflight(project_root())


if __name__ == "__main__":
    with plain_errors():
        main(*sys.argv[1:])
