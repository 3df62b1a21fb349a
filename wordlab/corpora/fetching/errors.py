"""What a failed download tells the user."""

from wordlab.runtime.errors import WordlabError

USE_A_MIRROR = (
    "Run again later (what has arrived is kept), or set `mirror` in params.yaml to a folder or URL "
    "laid out as docs/sources.md describes."
)


class DownloadError(WordlabError):
    """One address did not give its file."""

    def __init__(self, url: str, fault: str) -> None:
        super().__init__(f"Cannot download {url}: {fault}. {USE_A_MIRROR}")
        self.url, self.fault = url, fault


class Refused(DownloadError):
    """The host answered HTTP 403."""


class Gone(WordlabError):
    """The source works, and says that it has no such file."""


class NotOnServer(DownloadError, Gone):
    """The host answered HTTP 404 or 410."""
