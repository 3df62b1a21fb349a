"""HTTP for downloads: pauses, retries, resumed transfers and checks of what arrived."""

import gzip
import re
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import HTTPError

from wordlab import __version__
from wordlab.corpora import archives, limits
from wordlab.corpora.fetching.cache import cached
from wordlab.corpora.fetching.errors import USE_A_MIRROR, DownloadError, NotOnServer, Refused
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json, sha256_of, write_json
from wordlab.runtime.progress import track

CHUNK = 2**18
OPENING_BYTES = 1024  # enough to tell a file from an error page
GZIP_MAGIC = b"\x1f\x8b"
# No source's file opens with a tag, and error pages are often mere fragments.
_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|!--|[a-z][a-z0-9]*[\s/>])", re.I)


@dataclass(frozen=True)
class RetryPolicy:
    retries: int = 5
    backoff: float = 1  # seconds, doubled at each retry
    timeout: float = 30  # seconds of silence
    lag: float = 5  # the least wait that MediaWiki asks for after `maxlag`


RETRY_POLICY = RetryPolicy()


class BadReply(Exception):
    """Something other than the file arrived. Another attempt may do better."""


class BadContent(BadReply):
    """A whole file arrived, but a wrong one. The same wrong file twice is not an accident of the line."""


class HttpClient:
    """One client, making one request at a time."""

    def __init__(self, contact: str | None = None, pause: float = 0, policy: RetryPolicy | None = None) -> None:
        self.policy, self.pause, self._last = policy or RETRY_POLICY, pause, float("-inf")

        class PausingRetry(Retry):
            def get_backoff_time(self) -> float:
                return max(super().get_backoff_time(), pause)  # urllib3's first retry does not wait at all

        retry = PausingRetry(
            total=self.policy.retries,
            backoff_factor=self.policy.backoff,
            status_forcelist=(408, 429, *range(500, 600)),
            raise_on_status=False,
        )
        self.session = requests.Session()
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(max_retries=retry))
        operator = f" ({contact})" if contact else ""
        self.session.headers["User-Agent"] = f"wordlab/{__version__}{operator} requests/{requests.__version__}"

    def get(
        self, url: str, query: Mapping[str, str] | None = None, headers: Mapping[str, str] | None = None
    ) -> requests.Response:
        """A reply whose body is yet to be read. urllib3 has by then retried what can pass."""
        time.sleep(max(self._last + self.pause - time.monotonic(), 0))
        try:
            reply = self.session.get(url, params=query, headers=headers, stream=True, timeout=self.policy.timeout)
        except requests.RequestException as error:
            raise DownloadError(without_password(url), f"no answer ({_cause(error)})") from None
        finally:
            self._last = time.monotonic()
        if reply.status_code in (200, 206, 416):
            return reply
        reply.close()
        if reply.status_code in (404, 410):
            raise NotOnServer(without_password(url), f"it is not there (HTTP {reply.status_code})")
        if reply.status_code == 403:
            raise Refused(without_password(url), "the host refused (HTTP 403)")
        raise DownloadError(without_password(url), f"the host answered HTTP {reply.status_code} and sent no file")

    def peek(self, url: str) -> None:
        """Read a file's first bytes only, and raise DownloadError unless they look like a file's."""
        headers = {"Range": f"bytes=0-{OPENING_BYTES - 1}", "Accept-Encoding": "identity"}
        try:
            with self.get(url, headers=headers) as reply:
                _check_opening(reply.raw.read(OPENING_BYTES, decode_content=True))
        except (BadReply, HTTPError) as error:
            raise DownloadError(without_password(url), _cause(error)) from None

    def attempts(self) -> Iterator[int]:
        """Counts the tries at a reply whose body can fail, waiting longer before each."""
        for attempt in range(self.policy.retries + 1):
            if attempt:
                time.sleep(self.policy.backoff * 2 ** (attempt - 1))
            yield attempt

    def download(self, url: str, name: str, sha256: str | None = None, other_urls: Sequence[str] = ()) -> Path:
        """The file's place in the cache, fetching whatever part of it is not there yet."""
        return cached(url, name, lambda partial: self._fill_from_any([url, *other_urls], partial, sha256), sha256)

    def _fill_from_any(self, urls: Sequence[str], partial: Path, sha256: str | None) -> None:
        failures = []
        for url in urls:
            try:
                return self._fill(url, partial, sha256)
            except DownloadError as error:
                if len(urls) == 1:
                    raise
                failures.append(f"\n  {error.url}: {error.fault}")
        raise WordlabError(f"None of the file's {len(urls)} addresses gave it:{''.join(failures)}\n{USE_A_MIRROR}")

    def _fill(self, url: str, partial: Path, sha256: str | None) -> None:
        fault, furthest, attempts = "", _size(partial), self.attempts()
        while next(attempts, None) is not None:
            try:
                self._transfer(url, partial)
                return _check(partial, sha256)
            except HTTPError as error:
                fault = f"the transfer broke off ({_cause(error)})"
                if _size(partial) > furthest:  # a long file on a bad line: progress renews the tries
                    furthest, attempts = _size(partial), self.attempts()
            except BadReply as error:
                partial.unlink(missing_ok=True)
                if isinstance(error, BadContent) and str(error) == fault:
                    break
                fault = str(error)
        raise DownloadError(without_password(url), fault)

    def _transfer(self, url: str, partial: Path) -> None:
        note = partial.with_name("version.json")
        version = read_json(note) if note.exists() else {}
        have = _size(partial) if any(version.values()) else 0
        if have and have == version["length"]:
            return  # killed after the last byte
        # Byte ranges count the file's own bytes only if it is not compressed on the way.
        headers = {"Accept-Encoding": "identity"}
        if have:
            headers["Range"] = f"bytes={have}-"
        if have and version["validator"]:
            headers["If-Range"] = version["validator"]
        with self.get(url, headers=headers) as reply:
            if reply.status_code == 200:
                partial.unlink(missing_ok=True)
                write_json(note, version := _version(reply))
            elif not (have and _continues(reply, have, version["length"])):
                raise BadReply("the server sent the wrong part of the file")
            _append(reply, partial, version["length"], url)
        if _may_be_mislabelled(reply, partial):
            _remove_outer_gzip(partial, url)


def _version(reply: requests.Response) -> dict[str, Any]:
    """What lets a later request ask for the rest of this same file."""
    if reply.headers.get("Content-Encoding", "identity") != "identity":
        return {"validator": "", "length": 0}
    tag, length = reply.headers.get("ETag", ""), reply.headers.get("Content-Length", "")
    return {
        "validator": tag if tag.startswith('"') else reply.headers.get("Last-Modified", ""),
        "length": int(length) if length.isdecimal() else 0,
    }


def _continues(reply: requests.Response, have: int, length: int) -> bool:
    """Whether the reply holds exactly the rest of the file. A `length` of 0 is unknown."""
    part = re.fullmatch(r"bytes (\d+)-(\d+)/(\d+)", reply.headers.get("Content-Range", ""))
    if part is None:
        return False
    first, last, total = map(int, part.groups())
    return first == have and last + 1 == total and length in (0, total)


def _append(reply: requests.Response, partial: Path, length: int, url: str) -> None:
    _check_size(length, url, partial)
    megabytes = iter(range(length // limits.MB))
    if length > 5 * limits.MB:
        megabytes = track(megabytes, partial.name.removeprefix("partial."), length // limits.MB)
    shown = 0
    with partial.open("ab") as file:
        # read1 hands over what has arrived, so neither a cut connection nor a kill loses any of it.
        while chunk := reply.raw.read1(CHUNK, decode_content=not _may_be_mislabelled(reply, partial)):
            file.write(chunk)
            file.flush()
            _check_size(file.tell(), url, partial)
            while shown <= file.tell() // limits.MB:
                shown += 1
                next(megabytes, None)


def _may_be_mislabelled(reply: requests.Response, partial: Path) -> bool:
    """Some servers call a .gz file's own compression an encoding. Undoing that would change the file."""
    return partial.suffix == ".gz" and reply.headers.get("Content-Encoding", "").lower() in ("gzip", "x-gzip")


def _remove_outer_gzip(partial: Path, url: str) -> None:
    """Other servers that say so have really compressed the .gz file a second time."""
    inner = partial.with_name("inner")
    try:
        with gzip.open(partial) as outer:
            if not outer.peek(len(GZIP_MAGIC)).startswith(GZIP_MAGIC):
                return
            with inner.open("wb") as file:
                while chunk := outer.read(CHUNK):
                    file.write(chunk)
                    _check_size(file.tell(), url, partial)
        inner.replace(partial)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BadReply(f"the compressed reply was damaged ({error})") from None
    finally:
        inner.unlink(missing_ok=True)


def _check_opening(opening: bytes) -> None:
    if not opening:
        raise BadReply("the reply was empty")
    if _HTML.match(opening):
        raise BadReply("the server sent a web page in place of the file")


def _check(partial: Path, sha256: str | None) -> None:
    with partial.open("rb") as file:
        _check_opening(file.read(OPENING_BYTES))
    if sha256:
        if (checksum := sha256_of(partial)) != sha256:
            raise BadContent(f"its SHA-256 checksum is {checksum}, not the pinned {sha256}")
    elif partial.suffix in archives.ZIP_SUFFIXES + archives.TAR_SUFFIXES:
        try:
            archives.verify(partial)
        except WordlabError as error:
            raise BadContent(str(error).rstrip(".")) from None


def _check_size(size: int, url: str, partial: Path) -> None:
    if size > limits.DOWNLOAD_BYTES:
        partial.unlink(missing_ok=True)
        raise WordlabError(
            f"{without_password(url)} is larger than {limits.DOWNLOAD_BYTES // limits.MB:,} MB, the limit for one "
            f"download. {USE_A_MIRROR}"
        )


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def without_password(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _cause(error: BaseException) -> str:
    """The innermost of the nested errors that requests raises."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return str(error) or type(error).__name__
