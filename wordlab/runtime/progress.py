"""Progress bars on a terminal, and silence when output is piped."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        return iter(items)
    from rich import progress
    from rich.console import Console

    return iter(progress.track(items, description, total, console=Console(stderr=True), transient=True))
