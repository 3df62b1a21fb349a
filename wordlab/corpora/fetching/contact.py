"""Who runs the program, for the sites that ask a robot to say so."""

import os

from wordlab.runtime.errors import WordlabError

CONTACT = "WORDLAB_CONTACT"


def operator_contact() -> str:
    contact = os.environ.get(CONTACT, "").strip()
    if not (contact.isascii() and contact.isprintable() and ("@" in contact or "://" in contact)):
        raise WordlabError(
            f"Wikipedia and Project Gutenberg ask who runs a robot. Set {CONTACT} to your own e-mail address "
            "or web page, or set `mirror` in params.yaml (see docs/sources.md)."
        )
    return contact
