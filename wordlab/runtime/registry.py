"""A table of named records that other code can add to without editing ours."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from threading import RLock
from typing import Any, Protocol, TypeVar

from wordlab.runtime.errors import WordlabError, choices


class Named(Protocol):
    @property
    def name(self) -> str: ...


R = TypeVar("R", bound=Named)


class Registry(Mapping[str, R]):
    """Records by name. Call `register`, or have an installed package name a record in the entry-point group `group`."""

    def __init__(self, what: str, group: str, built_in: Callable[[], Iterable[R]] = tuple) -> None:
        self.what, self.group = what, group
        self._records: dict[str, R] = {}
        # Looking for entry points takes longer than many commands, so each source is asked only when a name is missing.
        self._unread = [built_in, self._installed]
        self._lock = RLock()

    def register(self, record: R) -> R:
        self._records[record.name] = record
        return record

    def unregister(self, name: str) -> None:
        del self._records[name]

    def require(self, name: str) -> R:
        """The record, or an error for the user."""
        if name not in self:
            raise WordlabError(f"'{name}' is not a {self.what}. {choices(name, self)}")
        return self[name]

    def __getitem__(self, name: str) -> R:
        self._read_sources(until=name)
        return self._records[name]

    def __iter__(self) -> Iterator[str]:
        self._read_sources()
        return iter(list(self._records))

    def __len__(self) -> int:
        self._read_sources()
        return len(self._records)

    def _read_sources(self, until: str | None = None) -> None:
        with self._lock:
            while self._unread and until not in self._records:
                for record in self._unread.pop(0)():
                    self._records.setdefault(record.name, record)

    def _installed(self) -> Iterator[R]:
        return (point.load() for point in _entry_points().select(group=self.group))


@cache
def _entry_points() -> Any:
    from importlib.metadata import entry_points

    return entry_points()
