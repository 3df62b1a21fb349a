"""Failures that the user can mend, and how they reach the terminal."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from io import TextIOWrapper

from wordlab.runtime.garbage import rare_collections


class WordlabError(ValueError):
    """Bad input or surroundings. The message names the cause and the remedy."""


def choices(given: object, allowed: Iterable[object]) -> str:
    """The end of an error message: what is allowed, and the nearest match to what was given."""
    names = [str(name) for name in allowed]
    nearest = get_close_matches(str(given), names, n=1, cutoff=0.5)
    hint = f" Did you mean '{nearest[0]}'?" if nearest else ""
    return f"Allowed: {', '.join(names) or 'none'}.{hint}"


@contextmanager
def plain_errors() -> Iterator[None]:
    """End the program with a message, not a traceback, when the fault is not in the code."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that lacks a letter is no reason to fail
    try:
        with rare_collections():
            yield
    except WordlabError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error}. Check the path, its permissions and the free disk space, then run again.")
    except MemoryError:
        sys.exit("error: out of memory. Raise the views' min_df, use shorter n-grams, or set WORDLAB_THREADS=1.")
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
