"""Progress bars in a terminal or a notebook, and silence when output is piped."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS = 1  # work that ends sooner shows no bar


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    in_notebook = "ipykernel" in sys.modules
    if not (in_notebook or (sys.stdout.isatty() and sys.stderr.isatty())):
        return iter(items)
    from tqdm import tqdm

    return iter(tqdm(items, description, total, leave=False, delay=QUIET_SECONDS, unit=""))
