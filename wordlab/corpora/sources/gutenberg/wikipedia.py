"""Nationalities from the categories of authors' Wikipedia pages, through the MediaWiki API."""

import json
import time
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import requests

from wordlab.corpora.fetching.cache import cached
from wordlab.corpora.fetching.errors import USE_A_MIRROR
from wordlab.corpora.fetching.web import HttpClient
from wordlab.corpora.sources.gutenberg.authors import Author
from wordlab.corpora.sources.gutenberg.nationality import nationality
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.progress import track

BATCH = 50  # the most titles that the API takes at once
MAX_REPLIES = 200  # a batch needs two or three; more than this is a loop
QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "maxlag": "5",
    "redirects": "1",
    "prop": "categories",
    "clshow": "!hidden",
    "cllimit": "max",
}
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")


def look_up(titles: Iterable[str], api: str, client: HttpClient) -> dict[str, Author]:
    """An author for each title. Finished batches are cached, so an interrupted run asks only for the rest."""
    ordered = list(dict.fromkeys(titles))
    table = {}
    for start in track(range(0, len(ordered), BATCH), "Wikipedia"):
        batch = ordered[start : start + BATCH]
        entry = cached(json.dumps([api, QUERY, batch]), "categories.json", partial(_save, batch, api, client))
        for title, (page, categories) in read_json(entry).items():
            table[title] = Author(page, nationality(categories))
    return table


def _save(titles: list[str], api: str, client: HttpClient, path: Path) -> None:
    normalised: dict[str, str] = {}
    redirects: dict[str, dict[str, str]] = {}
    categories: dict[str, list[str]] = {}
    for result in _results(QUERY | {"titles": "|".join(titles)}, api, client):
        normalised |= {step["from"]: step["to"] for step in result.get("normalized", ())}
        redirects |= {step["from"]: step for step in result.get("redirects", ())}
        # A page's categories can be spread over several replies.
        for page in result.get("pages", ()):
            categories.setdefault(page["title"], []).extend(item["title"] for item in page.get("categories", ()))
    if not categories:
        raise WordlabError(f"{api} answered for none of {len(titles)} titles. {USE_A_MIRROR}")
    pages = {title: _followed(normalised.get(title, title), redirects) for title in titles}
    path.write_text(json.dumps({title: (page, categories.get(page, [])) for title, page in pages.items()}))


def _followed(title: str, redirects: dict[str, dict[str, str]]) -> str:
    for _ in redirects:  # redirects can form a circle
        # A redirect to a section leads to someone else's page, such as a spouse's.
        if title not in redirects or redirects[title].get("tofragment"):
            break
        title = redirects[title]["to"]
    return title


def _results(query: dict[str, str], api: str, client: HttpClient) -> Iterator[dict[str, Any]]:
    continuation: dict[str, str] = {}
    for _ in range(MAX_REPLIES):
        reply = _ask(query | continuation, api, client)
        yield reply.get("query", {})
        if not (continuation := reply.get("continue", {})):
            return
    raise WordlabError(f"{api} was still continuing one query after {MAX_REPLIES} replies. {USE_A_MIRROR}")


def _ask(query: dict[str, str], api: str, client: HttpClient) -> dict[str, Any]:
    fault = ""
    for _ in client.attempts():
        try:
            with client.get(api, query) as response:
                reply = response.json()
        except requests.RequestException:
            fault = "its reply was cut short or was not JSON"
            continue
        if not isinstance(reply, dict) or not reply.keys() & {"query", "continue", "batchcomplete", "error"}:
            fault = "its reply was not the API's"
            continue
        if "error" not in reply:
            return reply
        fault = f"it reported {reply['error']!r}"
        # The API's own errors are objects. Any other comes from a gateway on the way, and may pass.
        if isinstance(reply["error"], dict) and not str(reply["error"].get("code")).startswith(_PASSING_ERRORS):
            break
        asked = response.headers.get("Retry-After", "")
        time.sleep(max(int(asked) if asked.isdecimal() else 0, client.policy.lag))
    raise WordlabError(f"Cannot label authors through {api}: {fault}. {USE_A_MIRROR}")
