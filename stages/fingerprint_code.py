"""Hash the installed code of each stage, in a project that `wordlab init` made."""

from wordlab.project.fingerprints import FOLDER, write_fingerprints
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import atomic_folder


def main() -> None:
    with atomic_folder(FOLDER) as out:
        write_fingerprints(out)


if __name__ == "__main__":
    with plain_errors():
        main()
