"""The columns that the corpus table has for a corpus of the user's own, beside those of every corpus."""

PLACE = "place_in_file"  # where a row that has no id stands in the user's file, such as "line 17"
TEXT_KEY = "text_key"  # a digest of the text before cleaning, which stays the same when the file is sorted or grows
_RESERVED = ("id", "text", "labels", "target", "split", "group", PLACE, TEXT_KEY)


def own_column(name: str) -> str:
    """The table's name for a column of categories or dates. Headers match in any case, so capitals avoid a clash."""
    return name.upper() if name in _RESERVED else name
