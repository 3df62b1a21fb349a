import pytest
from starlette.testclient import TestClient

from tests.support.labelling import corpus_of, session_of, tickets
from wordlab.labelling.desk import Desk
from wordlab.labelling.server import application, listen
from wordlab.runtime.errors import WordlabError

OWN = "http://127.0.0.1:8765"
CORPUS = corpus_of(tickets(60))


@pytest.fixture
def desk(tmp_path):
    return Desk("tickets", session_of(CORPUS, tmp_path), CORPUS)


@pytest.fixture
def client(desk):
    return TestClient(application(desk), base_url=OWN)


def test_two_tabs_get_different_rows_which_a_reload_does_not_change(desk):
    first, second = (desk.show(tab, False)["row"] for tab in "ab")
    assert first["key"] != second["key"] and desk.show("a", False)["row"] == first
    after = desk.answer("a", False, first["key"], ["login"])["row"]
    assert after["key"] not in (first["key"], second["key"])
    desk.answer("b", False, second["key"], ["billing"])
    assert desk.session.store.versioned().labels == {first["key"]: ("login",), second["key"]: ("billing",)}


def test_a_restarted_server_takes_the_answer_and_the_undo_of_an_open_page(desk, tmp_path):
    for _ in range(5):
        row = desk.show("a", False)["row"]
        desk = Desk("tickets", session_of(CORPUS, tmp_path), CORPUS)
        entry = desk.answer("a", False, row["key"], ["login"])["entry"]
        assert desk.session.answers.asked[row["key"]] == row["asked"]
    assert desk.session.labels.random.sum() == 1
    view = Desk("tickets", session_of(CORPUS, tmp_path), CORPUS).undo("a", False, row["key"], entry)
    assert (view["labelled"], view["row"]["text"]) == (4, row["text"])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": OWN}, 200),
        ({"host": "localhost:9000", "origin": "http://localhost:9000"}, 200),  # through an SSH tunnel
        ({"origin": "http://example.org"}, 403),
        ({"origin": "http://127.0.0.1:9000"}, 403),
        ({"origin": "null"}, 403),
        ({"host": "example.org:8765", "origin": "http://example.org:8765"}, 400),
    ],
)
def test_only_the_pages_own_origin_and_host_are_served(client, headers, status):
    response = client.post("/api/show", json={"tab": "a", "review": False}, headers=headers)
    assert (response.status_code, "billing" in response.text) == (status, status == 200)


def test_no_text_can_be_fetched_by_a_link_and_the_page_cannot_be_framed(client):
    assert client.get("/api/show").status_code == 405
    assert "frame-ancestors 'none'" in client.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": ["bills"]}, "'bills' is not a class"),
        ({"labels": ["billing", "login"]}, "exactly one class"),
        ({"labels": []}, "exactly one class"),
        ({"labels": 3}, "Reload"),
        ({"key": "gone"}, "no longer in the corpus"),
    ],
)
def test_a_bad_answer_is_explained_and_not_stored(client, desk, change, message):
    good = {"tab": "a", "review": False, "key": desk.show("a", False)["row"]["key"], "labels": ["login"]}
    response = client.post("/api/answer", json=good | change)
    assert response.status_code == 400 and message in response.json()["error"]
    assert not desk.session.store.add().labels


def test_it_listens_on_loopback_and_names_a_port_that_is_taken():
    with listen(0) as first:
        host, port = first.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(WordlabError, match=f"Port {port} cannot be used"):
            listen(port)
