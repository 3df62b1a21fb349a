"""metrics/summary.json: each study's headline, and nothing else, so that `dvc exp show` stays narrow."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from wordlab.runtime.files import read_json, write_json
from wordlab.runtime.layout import SUMMARY, StudyPaths


def write_headlines(studies: Iterable[str]) -> None:
    """Of these studies, as far as they have results."""
    headlines: dict[str, Any] = {}
    for name in studies:
        with suppress(FileNotFoundError, ValueError, KeyError):
            metrics = read_json(StudyPaths(name).metrics)
            # Only invented samples carry the flag. It never changes, so `--only-changed` hides its column.
            headlines[name] = metrics["headline"] | ({"made": True} if metrics["data"]["origin"] == "made" else {})
    write_json(SUMMARY, headlines)


def add_headline(study: str, order: Iterable[str]) -> None:
    shown = read_json(SUMMARY) if SUMMARY.exists() else {}
    write_headlines(name for name in order if name == study or name in shown)
