"""Halves of characters, as a truncated export leaves of an emoji. UTF-8 and language libraries refuse them."""

import re

SURROGATE = re.compile("[\ud800-\udfff]")


def without_surrogates(text: str) -> str:
    return text if text.isascii() else SURROGATE.sub("\ufffd", text)
