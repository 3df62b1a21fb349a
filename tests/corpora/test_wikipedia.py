import json

import pytest

from tests.support.server import answer
from wordlab.corpora.fetching import web
from wordlab.corpora.sources.gutenberg import wikipedia
from wordlab.corpora.sources.gutenberg.authors import Author
from wordlab.corpora.sources.gutenberg.nationality import nationality
from wordlab.runtime.errors import WordlabError

BRITISH, AMERICAN = "Category:English novelists", "Category:19th-century American women poets"


def page(title, *categories):
    return {"title": title, **({"categories": [{"title": name} for name in categories]} if categories else {})}


def says(value, **headers):
    return answer(200, json.dumps(value).encode(), **headers)


def all_british(handler):
    handler.reply_json(
        {"query": {"pages": [page(title, BRITISH) for title in handler.asked.query["titles"].split("|")]}}
    )


@pytest.fixture
def look_up(server):
    server.files["/api"] = all_british

    def run(titles, *replies):
        server.faults["/api"].extend(replies)
        return wikipedia.look_up(titles, f"{server.url}/api", web.HttpClient())

    return run


@pytest.mark.parametrize(
    ("categories", "expected"),
    [
        (["20th-century Scottish dramatists and playwrights"], "british"),
        (["Welsh children's writers", "American people of Welsh descent"], "british"),
        (["African-American male short story writers", "English-language poets"], "american"),
        (["American writers of English descent", "English language writers"], "american"),
        (["British essayists", "American non-fiction writers"], "both"),
        (["Latin American writers", "American Civil War historians", "English cricketers", "Irish poets"], "neither"),
        ([], "neither"),
        (["19th-century Irish writers", "American dramatists and playwrights"], "neither"),
        (["English novelists", "Canadian women poets"], "neither"),
        (["English novelists", "Irish novelists", "American novelists"], "both"),
        (["American novelists", "American people of Irish descent", "French-language writers"], "american"),
        (["American Roman Catholic religious writers"], "american"),
        (["American Western (genre) novelists"], "american"),
        (["Native American writers"], "american"),
        (["British World War I poets"], "british"),
        (["English Civil War historians", "British Columbia writers", "American Samoan poets"], "neither"),
        (["American collectors of Russian writers", "English Canadian poets"], "neither"),
    ],
)
def test_a_nation_counts_only_with_a_writing_occupation(categories, expected):
    assert nationality(f"Category:{name}" for name in categories) == expected


def test_titles_go_in_batches_of_fifty(server, look_up):
    titles = [f"Zoë & {number}" for number in range(120)]
    assert look_up(titles * 2) == {title: Author(title, "british") for title in titles}
    assert [len(request.query["titles"].split("|")) for request in server.requests] == [50, 50, 20]
    assert {request.query["maxlag"] for request in server.requests} == {"5"}


def test_continued_replies_are_merged_even_across_an_empty_one(server, look_up):
    authors = look_up(
        ["A", "B"],
        says(
            {"continue": {"clcontinue": "1|x", "continue": "||"}, "query": {"pages": [page("A", BRITISH), page("B")]}}
        ),
        says({"continue": {"clcontinue": "1|y"}}),
        says({"batchcomplete": True, "query": {"pages": [page("B", AMERICAN), page("A", AMERICAN)]}}),
    )
    assert authors == {"A": Author("A", "both"), "B": Author("B", "american")}
    sent = [(request.query.get("clcontinue"), request.query.get("continue")) for request in server.requests]
    assert sent == [(None, None), ("1|x", "||"), ("1|y", None)]


def test_titles_are_normalised_then_redirected(look_up):
    steps = [("Old", "Middle"), ("Middle", "New"), ("Round", "Again"), ("Again", "Round")]
    result = {
        "normalized": [{"from": "old", "to": "Old"}],
        "redirects": [*({"from": a, "to": b} for a, b in steps), {"from": "Wife", "to": "New", "tofragment": "Family"}],
        "pages": [{"title": "Nobody", "missing": True}, {"title": "A<", "invalid": True}, page("New", BRITISH)],
    }
    authors = look_up(["old", "Wife", "Nobody", "A<", "Round"], says({"query": result}))
    assert authors.pop("old") == Author("New", "british")
    assert [author.nationality for author in authors.values()] == ["neither"] * 4


@pytest.mark.parametrize(("asked", "waited"), [(None, 5), (1, 5), (18, 18)])
def test_maxlag_is_waited_out(look_up, waits, monkeypatch, asked, waited):
    monkeypatch.setattr(web, "RETRY_POLICY", web.RetryPolicy(backoff=0))
    assert look_up(["A"], says({"error": {"code": "maxlag"}}, Retry_After=asked))["A"].nationality == "british"
    assert waits == [waited]


FAULTS = {
    "429": answer(429),
    "502": answer(502),
    "page": answer(200),
    "cut": answer(200, b'{"query"', Content_Length=99),
    "other json": says({"status": "ok"}),
    "a gateway's error": says({"error": "upstream timed out"}),
    "maxlag": says({"error": {"code": "maxlag"}}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_passing_fault_is_retried(look_up, fault):
    assert look_up(["A"], *[FAULTS[fault]] * 3)["A"].nationality == "british"


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_stops_and_the_next_run_asks_only_for_the_rest(server, look_up, fault):
    titles = [f"A{number:02}" for number in range(60)]
    with pytest.raises(WordlabError, match=f"{server.url}/api.*`mirror`"):
        look_up(titles, all_british, *[FAULTS[fault]] * 4)
    server.requests.clear()
    assert len(look_up(titles)) == 60
    assert [request.query["titles"] for request in server.requests] == ["|".join(titles[50:])]


@pytest.mark.parametrize("reply", [{"error": {"code": "toomanyvalues"}}, {"batchcomplete": True}])
def test_a_reply_that_cannot_improve_stops_at_once(server, look_up, reply):
    with pytest.raises(WordlabError, match="toomanyvalues|answered for none"):
        look_up(["A"], says(reply))
    assert len(server.requests) == 1


def test_endless_continuation_stops(server, look_up, monkeypatch):
    monkeypatch.setattr(wikipedia, "MAX_REPLIES", 5)
    server.files["/api"] = says({"continue": {"clcontinue": "same"}})
    with pytest.raises(WordlabError, match="still continuing"):
        look_up(["A"])
