"""Project Gutenberg's books, labelled by the nationality of their authors."""

from wordlab.corpora.sources.gutenberg.books import download, read
from wordlab.corpora.sources.reader import Reader

READER = Reader(
    "Books transcribed by Project Gutenberg's volunteers, joined to their authors by Wikipedia link",
    download,
    read,
    dict.fromkeys(["title", "author", "article_label"], "string"),
)
