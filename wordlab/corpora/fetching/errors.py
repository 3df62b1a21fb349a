"""What a failed download tells the user."""

from wordlab.runtime.errors import WordlabError

USE_A_MIRROR = (
    "Run again later (what has arrived is kept), or set `mirror` in params.yaml to a folder or URL "
    "laid out as docs/sources.md describes."
)


class Gone(WordlabError):
    """The source works, and says that it has no such file."""
