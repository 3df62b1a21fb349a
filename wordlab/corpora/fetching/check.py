"""Asks addresses for their first bytes, to learn in seconds whether a long run could fetch its files."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from wordlab.corpora.fetching.cache import is_cached
from wordlab.corpora.fetching.contact import operator_contact
from wordlab.corpora.fetching.errors import DownloadError
from wordlab.corpora.fetching.fetcher import File, Origin
from wordlab.corpora.fetching.web import HttpClient, RetryPolicy, without_password
from wordlab.runtime.errors import WordlabError

ONE_TRY = RetryPolicy(retries=0, timeout=10)
REQUESTS_AT_ONCE = 8


@dataclass(frozen=True)
class Answer:
    place: str
    fault: str | None  # None if the file is there


@dataclass(frozen=True)
class FileCheck:
    file: File
    answers: list[Answer]  # one for each of its addresses
    cached: bool = False

    @property
    def available(self) -> bool:
        return self.cached or any(answer.fault is None for answer in self.answers)


def check_files(files: Sequence[File], origin: Origin) -> list[FileCheck]:
    with ThreadPoolExecutor(REQUESTS_AT_ONCE) as pool:
        return list(pool.map(lambda file: _check_file(file, origin), files))


def _check_file(file: File, origin: Origin) -> FileCheck:
    if origin.folder:
        return FileCheck(file, [_look_for(origin.folder / file.path)])
    addresses = origin.addresses(file)
    answers = [_ask(address, file.needs_contact and origin.upstream) for address in addresses]
    return FileCheck(file, answers, cached=not file.stands_for_many and is_cached(addresses[0], file.name))


def _look_for(path: Path) -> Answer:
    return Answer(str(path), None if path.is_file() else "no such file")


def _ask(address: str, needs_contact: bool) -> Answer:
    place = without_password(address)
    try:
        HttpClient(operator_contact() if needs_contact else None, policy=ONE_TRY).peek(address)
    except DownloadError as error:
        return Answer(place, error.fault)
    except WordlabError as error:
        return Answer(place, f"not asked. {error}")
    return Answer(place, None)
