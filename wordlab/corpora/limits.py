"""Sizes past which input is refused. All lie well above what real corpora need."""

from wordlab.runtime.errors import WordlabError

MB = 1_000_000
DOCUMENT_BYTES = 200 * MB
MAX_CLASSES = 1000
DOWNLOAD_BYTES = 2_000 * MB
ARCHIVE_BYTES = 10_000 * MB
# Text packs about 3 to 1 and the RDF catalogue about 17 to 1. A bomb packs 1,000 to 1 or more.
ARCHIVE_RATIO = 100
SMALL_ARCHIVE_BYTES = 250 * MB


def check_document(size: int, name: object) -> None:
    if size > DOCUMENT_BYTES:
        raise WordlabError(
            f"{name} holds {size / MB:,.0f} MB, and one document may hold {DOCUMENT_BYTES // MB} MB. "
            "Split it or leave it out."
        )


def unpacked_limit(packed: int) -> int:
    """How far an archive of this size may expand."""
    return min(ARCHIVE_BYTES, max(SMALL_ARCHIVE_BYTES, ARCHIVE_RATIO * packed))
