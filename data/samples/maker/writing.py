"""Filled-in sentences, and files that hold no dates."""

import csv
import io
import re
import tarfile
import zipfile


def options(text):
    return [" ".join(option.split()) for option in text.split("|")]


def fill(random, template, words):
    """`template` with each {slot} replaced by a fresh draw from words[slot]."""
    return re.sub(r"\{(\w+)\}", lambda slot: random.choice(words[slot[1]]), template)


def capital(sentence):
    return sentence[0].upper() + sentence[1:]


def table(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def tarred(members, compression):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return packed.getvalue()
