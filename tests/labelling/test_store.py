from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.labelling import key, label
from wordlab.labelling.answers import Entry
from wordlab.labelling.store import AnswerStore
from wordlab.runtime.errors import WordlabError

FORMAT_1 = """\
{"format":1}
{"n":1,"id":"a1","action":"label","text":"00000000000000aa","labels":["billing"],"asked":"random"}
{"n":2,"id":"a2","action":"class","labels":["returns"]}
{"n":3,"id":"a3","action":"label","text":"00000000000000bb","labels":["login"],"asked":"chosen"}
{"n":4,"id":"a4","action":"undo","undoes":"a3"}
{"n":5,"id":"a5","action":"skip","text":"00000000000000cc","asked":"chosen"}
{"n":6,"id":"a6","action":"send","text":"00000000000000dd","asked":"random"}
{"n":7,"id":"a7","action":"label","text":"00000000000000aa","labels":["returns"],"asked":"review"}
"""


@pytest.fixture
def store(tmp_path):
    return AnswerStore(tmp_path / "labels/tickets.jsonl")


@pytest.mark.parametrize("saved", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n")])
def test_a_file_of_format_1_opens_whole(store, saved):
    store.path.parent.mkdir()
    store.path.write_bytes(saved.encode())
    answers = store.versioned()
    assert answers.labels == {"00000000000000aa": ("returns",)}
    assert answers.asked == {"00000000000000aa": "random", "00000000000000cc": "chosen", "00000000000000dd": "random"}
    assert (answers.skipped, answers.reviewed) == ({"00000000000000cc"}, {"00000000000000aa"})
    assert answers.classes == ["returns"]


def test_an_older_version_gives_its_own_answers_and_the_next_write_restores_the_rest(store):
    store.add([label("one", "billing")])
    older = store.path.read_bytes()
    store.add([label("two", "login")])
    newer = store.path.read_bytes()

    store.path.write_bytes(older)
    assert list(store.versioned().labels) == [key("one")]
    assert store.only_in_journal() == 1
    store.add()
    assert store.path.read_bytes() == newer
    store.path.unlink()
    assert len(store.add().labels) == 2 and store.path.read_bytes() == newer


def test_writers_at_the_same_time_lose_nothing(store):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda number: AnswerStore(store.path).add([label(str(number), "login")]), range(24)))
    assert set(store.versioned().labels) == {key(str(number)) for number in range(24)}


def test_two_peoples_files_give_the_same_answers_in_whichever_order_git_joins_them(tmp_path):
    files = []
    for name in ("billing", "login"):
        (own := AnswerStore(tmp_path / f"{name}.jsonl")).add([label("shared", name), label(name, name)])
        files.append(own.path.read_text())
    found = []
    for number, joined in enumerate([files[0] + files[1], files[1] + files[0]]):
        (path := tmp_path / f"{number}.jsonl").write_text(joined)
        found.append(list(AnswerStore(path).add().labels.items()))
    assert found[0] == found[1] and len(found[0]) == 3


def test_undoing_a_correction_brings_the_earlier_label_back(store):
    correction = label("one", "login", "review")
    store.add([label("one", "billing"), correction])
    assert store.add([Entry(action="undo", undoes=correction.id)]).labels == {key("one"): ("billing",)}


def test_a_class_can_be_renamed_in_the_versioned_file(store):
    store.add([label("one", "billing")])
    store.path.write_text(store.path.read_text().replace('"billing"', '"payments"'))
    assert store.add().classes == ["payments"]
    assert "billing" not in store.journal.read_text()


@pytest.mark.parametrize("line", ["<<<<<<< HEAD", "7", '{"action":"label"}', '{"format":"x"}', '{"n":1,"id":"a"'])
def test_a_damaged_line_is_named_and_nothing_is_written(store, line):
    store.add([label("one", "billing")])
    store.path.write_text(damaged := f"{store.path.read_text()}{line}\n")
    with pytest.raises(WordlabError, match="Line 3 of .*tickets.jsonl"):
        store.add([label("two", "login")])
    assert store.path.read_text() == damaged


def test_a_later_format_is_refused(store):
    store.path.parent.mkdir()
    store.path.write_text('{"format":2}\n{"new":true}\n')
    with pytest.raises(WordlabError, match="later release"):
        store.add()
