"""The page in a real browser, served by the real command."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.browser import CHROMIUM, browser
from tests.support.labelling import tickets
from tests.support.live_project import Dvc
from tests.support.own_project import wordlab, write_table
from wordlab import load
from wordlab.labelling.store import AnswerStore

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]

MARKUP = "<img src=x onerror=alert(1)><b>"
TRUTH = {f"{MARKUP} {text}": name for text, name in tickets(120).items()}
KEYS = {"billing": "1", "delivery": "2", "login": "3"}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    wordlab("init", tmp_path / "project", "--empty")
    monkeypatch.chdir(tmp_path / "project")
    write_table(Path("tickets.csv"), [[text] for text in TRUTH], ["message"])


def add(classes, *options):
    wordlab("add", "tickets", "tickets.csv", "--text", "message", "--no-encoder", "--classes", classes, *options)


def stored():
    return AnswerStore(Path("labels/tickets.answers.jsonl")).versioned()


@contextmanager
def server(port=0):
    """Yields its port, and ends by being killed."""
    command = [sys.executable, "-c", "from wordlab.cli.main import main; main()", "label", "tickets", "--no-browser"]
    with subprocess.Popen([*command, "--port", str(port)], stdout=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.search(r"http://127.0.0.1:(\d+)/", process.stdout.readline())[1])
        finally:
            process.kill()


class Page:
    def __init__(self, tab, port):
        self.tab, self.address = tab, f"http://127.0.0.1:{port}/"
        tab.open(self.address)
        self.wait()

    def wait(self, condition="!waiting"):
        while not self.tab.evaluate(condition):  # the browser's watchdog ends a wait that is too long
            time.sleep(0.01)

    def press(self, *keys):
        for key in keys:
            self.tab.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=key if len(key) == 1 else "")
            self.wait()

    def click(self, part):
        self.tab.evaluate(f"document.getElementById('{part}').click() ?? 0")
        self.wait()

    def __getitem__(self, part):
        return self.tab.evaluate(f"document.getElementById('{part}').textContent")

    def label(self, count):
        for _ in range(count):
            assert ("no guess" in self["reason"]) == self.tab.evaluate("!document.querySelector('.guess')")
            self.press(KEYS[TRUTH[self["text"]]])


def test_from_an_unlabelled_file_to_a_model_with_the_server_killed_on_the_way(tmp_path, monkeypatch):
    add("billing,delivery,login")
    with browser(tmp_path / "profile") as tab:
        with server() as port:
            page = Page(tab, port)
            page.label(24)
            page.press("ArrowRight")
            text = page["text"]
            page.press("1", "ArrowLeft")
            assert page["text"] == text
            page.label(1)
            assert not tab.complaints and all(url.startswith(page.address) for url in tab.requests)
            assert tab.evaluate("document.querySelectorAll('img, b').length") == 0

        assert (len(stored().labels), len(stored().skipped)) == (25, 1)
        text = page["text"]
        page.press("2")
        assert page["text"] == text and "server has stopped" in page["error"]

        with server(port):
            page.label(35)
            assert page["counts"] == "60 labelled, 1 skipped"
            page.wait("document.getElementById('sentences').textContent.includes('With 60 labels')")
            assert "12 rows drawn at random" in page["sentences"]

            # A planted error is the first that the review shows.
            while "no guess" in page["reason"]:
                page.label(1)
            text = page["text"]
            page.press(next(key for name, key in KEYS.items() if name != TRUTH[text]))
            page.click("review")
            assert page["text"] == text
            page.press(KEYS[TRUTH[text]])

    Dvc(monkeypatch, tmp_path)("repro", "evaluate@tickets")
    metrics = json.loads(Path("metrics/tickets.json").read_text())
    assert (metrics["rows"]["train"], metrics["rows"]["evaluated"]) == (61, metrics["labelling"]["random"])
    answers = load("data/models/tickets").predict(list(TRUTH))
    assert sum(answer == name for answer, name in zip(answers, TRUTH.values(), strict=True)) > 0.95 * len(TRUTH)


def test_searching_a_long_list_adding_a_class_and_several_labels_a_row(tmp_path):
    add(",".join(["<i>odd</i>", *(f"topic_{number}" for number in range(50))]), "--multi-label")
    with browser(tmp_path / "profile") as tab, server() as port:
        page = Page(tab, port)
        page.press(*"topic 4", "Enter", *"odd", "Enter", *"New")
        page.click("add")
        page.press("Enter", "Enter", "Enter")
        assert not tab.complaints and tab.evaluate("document.querySelectorAll('i').length") == 0
    assert list(stored().labels.values()) == [("topic_4", "<i>odd</i>", "New"), ()]
