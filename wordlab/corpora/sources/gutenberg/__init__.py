"""Project Gutenberg's books, labelled by the nationality of their authors."""

from wordlab.corpora.sources.gutenberg.books import download, read
from wordlab.corpora.sources.gutenberg.files import files_to_check
from wordlab.corpora.sources.reader import Reader

READER = Reader(
    "Books transcribed by Project Gutenberg's volunteers, joined to their authors by Wikipedia link",
    read,
    download=download,
    files_to_check=files_to_check,
    applies_limit=True,
    columns=dict.fromkeys(["title", "author", "article_label"], "string"),
)
