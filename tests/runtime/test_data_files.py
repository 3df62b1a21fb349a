"""Which files count as read by the user's code."""

from textwrap import dedent

import pytest

from wordlab.runtime.user_code import own_code

FILES = ("stop.txt", "steps.txt", "reviews.csv", "lists/en.txt", "lists/de.txt", "seen.txt", ".cache/answers.db")
HEAD = "import json, os, sqlite3\nfrom pathlib import Path\nHERE = Path(__file__).parent\n"


def found(root, code, call="pass"):
    for name in FILES:
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text("word\n")
    (root / "config.json").write_text('"stop.txt"')
    (root / "steps.py").write_text(f"{HEAD}{dedent(code)}\ndef tidy(text):\n    {call}\n    return text\n")
    return set(own_code({"clean": {"steps": ["steps.tidy"]}}, root).data)


@pytest.mark.parametrize(
    ("code", "call", "files"),
    [
        ("STOP = open('stop.txt').read()", "pass", "stop.txt"),
        ("", "(HERE / 'lists' / 'en.txt').read_text()", "lists/en.txt"),
        ("STOP = Path(__file__).with_suffix('.txt').read_text()", "pass", "steps.txt"),
        ("STOP = open(json.load(open('config.json'))).read()", "pass", "config.json stop.txt"),
        ("ALL = [open('lists/' + n) for n in os.listdir('lists')]", "pass", "lists lists/de.txt lists/en.txt"),
        # Only some texts need these, or a compiled library opens them.
        ("", "'ß' in text and open('lists/de.txt')", "lists/de.txt"),
        ("", "text[:2] in ('en', 'de') and open(f'lists/{text[:2]}.txt')", "lists/de.txt lists/en.txt"),
        ("DB = sqlite3.connect('stop.txt')", "DB", "stop.txt"),
    ],
)
def test_a_file_that_the_code_reads_counts(tmp_path, code, call, files):
    assert found(tmp_path, code, call) == set(files.split())


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("CORPUS = 'reviews.csv'\nif __name__ == '__main__':\n    open(CORPUS)", "pass"),
        ("def inspect():\n    return open('reviews.csv')", "pass"),
        ("import logging\nlogging.basicConfig(filename='seen.txt')", "pass"),
        ("SEEN = 'seen.txt'", "'ß' in text and open(SEEN, 'a').write(text)"),
        ("", "sqlite3.connect('.cache/answers.db')"),
        ("WORDS = ['lists', 'example.com']\nimport mimetypes, yaml\nmimetypes.init()", "WORDS, f'{text}.csv'"),
        ("raise SystemExit", "pass"),
    ],
)
def test_a_demonstration_a_log_a_cache_or_a_librarys_own_file_does_not(tmp_path, code, call):
    assert found(tmp_path, code, call) == set()


def test_a_file_outside_the_project_counts_too(tmp_path, tmp_path_factory, monkeypatch):
    (shared := tmp_path_factory.mktemp("shared") / "stop").write_text("word")
    monkeypatch.setenv("STOP_LIST", str(shared))
    assert found(tmp_path, "STOP = Path(os.environ['STOP_LIST']).read_text()") == {shared.as_posix()}
