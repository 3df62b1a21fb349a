"""What fetching the selected books will cost, said before the first is asked for."""

import math
import sys
from collections.abc import Sequence

from wordlab.corpora.fetching.cache import is_cached
from wordlab.corpora.fetching.fetcher import Fetcher
from wordlab.corpora.fetching.space import require_space, size_in_words
from wordlab.corpora.sources.gutenberg.files import book_file
from wordlab.corpora.sources.gutenberg.selection import Book
from wordlab.params.corpora import GutenbergSource
from wordlab.runtime.layout import cache_folder

MEAN_BOOK_BYTES = 420_000  # for a record that states no size: the mean of the catalogue of September 2025
# Bytes stored in the project for each byte of text: the zip file (0.4) and the table (0.6), and DVC's copy of both.
PROJECT_BYTES_PER_BYTE = 2
ASSUMED_BYTES_PER_SECOND = 1_000_000


def announce(books: Sequence[Book], source: GutenbergSource, fetcher: Fetcher) -> None:
    """Print the count, the size and the time, and stop if the disk is too small."""
    missing = [] if fetcher.origin.folder else [book for book in books if not _is_cached(book, source, fetcher)]
    total_bytes, missing_bytes = _size(books), _size(missing)
    project_bytes = PROJECT_BYTES_PER_BYTE * total_bytes
    pause = source.pause if fetcher.origin.upstream else 0
    seconds = len(missing) * pause + missing_bytes / ASSUMED_BYTES_PER_SECOND
    to_download = f"{len(missing):,} to download, in about {_duration(seconds)}" if missing else "none to download"
    print(
        f"{len(books):,} books, about {size_in_words(total_bytes)} of text; {to_download}. "
        f"They need about {size_in_words(missing_bytes + project_bytes)} of disk.",
        file=sys.stderr,
    )
    require_space(
        [(cache_folder(), missing_bytes), (fetcher.out, project_bytes)],
        "Free some space, or lower the books' `limit` in params.yaml.",
    )


def _is_cached(book: Book, source: GutenbergSource, fetcher: Fetcher) -> bool:
    file = book_file(book.id, source)
    return is_cached(fetcher.origin.addresses(file)[0], file.name)


def _size(books: Sequence[Book]) -> int:
    return sum(book.size or MEAN_BOOK_BYTES for book in books)


def _duration(seconds: float) -> str:
    hours, minutes = divmod(math.ceil(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
