"""HTTP with manners and patience: pauses, retries, resumed transfers and checks of what arrived."""

import os
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from wordlab.corpora import archives, limits
from wordlab.corpora.fetching.cache import cached, sha256_of
from wordlab.corpora.fetching.errors import USE_A_MIRROR, Gone
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.progress import track

# A cut connection loses the chunk it falls in, so chunks are small.
CHUNK = 16_384
_HTML = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype\s+html|html|head|body|title|!--)", re.I
)


@dataclass(frozen=True)
class Patience:
    retries: int = 5
    backoff: float = 1  # seconds, doubled at each retry
    timeout: float = 30  # seconds of silence
    lag: float = 5  # the least wait that MediaWiki asks for after `maxlag`


PATIENCE = Patience()


class Passing(Exception):
    """A fault that another attempt may not meet."""


class Web:
    """One client, making one request at a time."""

    def __init__(self, contact: str | None = None, pause: float = 0) -> None:
        self.patience, self.pause, self._last = PATIENCE, pause, float("-inf")
        retry = Retry(
            total=self.patience.retries,
            backoff_factor=self.patience.backoff,
            status_forcelist=(408, 429, *range(500, 600)),
            raise_on_status=False,
        )
        self.session = requests.Session()
        for scheme in ("http://", "https://"):
            self.session.mount(scheme, HTTPAdapter(max_retries=retry))
        operator = f" ({contact})" if contact else ""
        self.session.headers["User-Agent"] = f"wordlab/0.1{operator} requests/{requests.__version__}"

    def get(
        self, url: str, query: Mapping[str, str] | None = None, headers: Mapping[str, str] | None = None
    ) -> requests.Response:
        """A reply whose body is yet to be read. urllib3 has by then retried what can pass."""
        time.sleep(max(self._last + self.pause - time.monotonic(), 0))
        try:
            reply = self.session.get(
                url, params=query, headers=headers, stream=True, timeout=self.patience.timeout
            )
        except requests.RequestException as error:
            raise WordlabError(f"Cannot reach {_shown(url)}: {_cause(error)}. {USE_A_MIRROR}") from None
        finally:
            self._last = time.monotonic()
        if reply.status_code in (200, 206, 416):
            return reply
        reply.close()
        if reply.status_code in (404, 410):
            raise Gone(f"{_shown(url)} is not there (HTTP {reply.status_code}). {USE_A_MIRROR}")
        blocked = ", so this address may be blocked for some days" if reply.status_code == 403 else ""
        raise WordlabError(f"{_shown(url)} answered HTTP {reply.status_code}{blocked}. {USE_A_MIRROR}")

    def attempts(self) -> Iterator[int]:
        """Counts the tries at a reply whose body can fail, waiting longer before each."""
        for attempt in range(self.patience.retries + 1):
            if attempt:
                time.sleep(self.patience.backoff * 2 ** (attempt - 1))
            yield attempt

    def download(self, url: str, name: str, sha256: str | None = None) -> Path:
        """The file's place in the cache, fetching whatever part of it is not there yet."""
        return cached(url, name, lambda partial: self._fill(url, partial, sha256), sha256)

    def _fill(self, url: str, partial: Path, sha256: str | None) -> None:
        fault, furthest, attempts = "", _size(partial), self.attempts()
        while next(attempts, None) is not None:
            try:
                self._transfer(url, partial)
                return _check(partial, sha256)
            except requests.RequestException as error:
                fault = f"the transfer broke off ({_cause(error)})"
                if _size(partial) > furthest:  # a long file on a bad line: progress renews the patience
                    furthest, attempts = _size(partial), self.attempts()
            except Passing as error:
                fault = str(error)
                partial.unlink(missing_ok=True)
        raise WordlabError(f"Cannot download {_shown(url)}: {fault}. {USE_A_MIRROR}")

    def _transfer(self, url: str, partial: Path) -> None:
        # Byte ranges count the file's own bytes only if it is not compressed on the way.
        headers = {"Accept-Encoding": "identity"}
        version_file = partial.with_name("version")
        version = version_file.read_text("latin-1") if version_file.exists() else ""
        have = _size(partial) if version else 0
        if have:
            headers |= {"Range": f"bytes={have}-", "If-Range": version}
        with self.get(url, headers=headers) as reply:
            if reply.status_code == 200:
                have = 0
                partial.unlink(missing_ok=True)
                version_file.write_text(_version(reply), "latin-1")
            elif reply.status_code == 416 and reply.headers.get("Content-Range") == f"bytes */{have}":
                return  # killed after the last byte
            elif not reply.headers.get("Content-Range", "").startswith(f"bytes {have}-"):
                raise Passing("the server sent the wrong part of the file")
            length = reply.headers.get("Content-Length", "")
            expected = int(length) if length.isdecimal() else 0
            _check_size(have + expected, url, partial)
            chunks = reply.iter_content(CHUNK)
            if expected > 5 * limits.MB:
                chunks = track(chunks, partial.name.removeprefix("partial."), -(-expected // CHUNK))
            with partial.open("ab") as file:
                for chunk in chunks:
                    file.write(chunk)
                    _check_size(file.tell(), url, partial)
                os.fsync(file.fileno())


def _version(reply: requests.Response) -> str:
    """What lets a later request ask for the rest of this same file; empty if nothing does."""
    if reply.headers.get("Content-Encoding", "identity") != "identity":
        return ""
    tag = reply.headers.get("ETag", "")
    return tag if tag.startswith('"') else reply.headers.get("Last-Modified", "")


def _check(partial: Path, sha256: str | None) -> None:
    with partial.open("rb") as file:
        opening = file.read(1024)
    if not opening:
        raise Passing("the reply was empty")
    if _HTML.match(opening):
        raise Passing("the server sent a web page in place of the file")
    if sha256:
        if (found := sha256_of(partial)) != sha256:
            raise Passing(f"its SHA-256 checksum is {found}, not the pinned {sha256}")
    elif partial.suffix in archives.ZIP_SUFFIXES + archives.TAR_SUFFIXES:
        try:
            archives.verify(partial)
        except WordlabError as error:
            raise Passing(str(error).rstrip(".")) from None


def _check_size(size: int, url: str, partial: Path) -> None:
    if size > limits.DOWNLOAD_BYTES:
        partial.unlink(missing_ok=True)
        raise WordlabError(
            f"{_shown(url)} is larger than {limits.DOWNLOAD_BYTES // limits.MB:,} MB, the limit for one "
            f"download. {USE_A_MIRROR}"
        )


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _shown(url: str) -> str:
    """The address without a password."""
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def _cause(error: BaseException) -> str:
    """The innermost of the nested errors that requests raises."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return str(error) or type(error).__name__
