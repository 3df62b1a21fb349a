"""wordlab label with sheets, and what the pipeline makes of the answers."""

import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.support.encoders import tiny_encoder
from tests.support.labelling import tickets
from tests.support.live_project import Dvc, commit, git, git_objects, replace_in
from tests.support.own_project import run_stages, wordlab, write_table
from wordlab import load
from wordlab.corpora.own.scanner import text_key
from wordlab.corpora.table import StoredCorpus
from wordlab.labelling.store import AnswerStore
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow

TRUTH = tickets(150)
CLASSES = "--classes", "billing,delivery,login"
ANSWERS = Path("labels/tickets.answers.jsonl")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    wordlab("init", tmp_path / "project", "--empty")
    monkeypatch.chdir(tmp_path / "project")


def add(*options, rows=None, header=("message",)):
    write_table(Path("tickets.csv"), rows or [[text] for text in TRUTH], list(header))
    return wordlab("add", "tickets", "tickets.csv", "--text", "message", "--no-encoder", *options).output


def next_rows(count, name="batch.csv"):
    wordlab("label", "tickets", "--next", count, "--output", name)
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def take(rows, label=lambda row: TRUTH[row["text"]]):
    write_table(
        Path("filled.csv"), [(row | {"label": label(row)}).values() for row in rows], list(rows[0] | {"label": ""})
    )
    return wordlab("label", "tickets", "--take", "filled.csv").output


def table():
    run_stages("tickets", ["read"])
    return StoredCorpus(Path("data/corpora/tickets")).in_memory()


def labels_by_text():
    return {row["text"]: row["labels"] for row in table().table.to_pylist() if row["labels"] is not None}


def test_the_digest_of_a_text_is_the_one_in_stored_answers():
    assert text_key("Where is my parcel?") == text_key(" Where is my parcel?\r\n") == "5d806111394a9cef"


def test_labels_of_a_sheet_reach_their_texts_after_the_file_is_sorted_grown_and_cleaned():
    assert "wordlab label tickets" in add(*CLASSES)
    rows = next_rows(20)
    assert list(rows[0]) == ["id", "text", "label", "guess", "key"]
    assert sum(not row["guess"] for row in rows) == 4
    assert not {row["key"] for row in rows} & {row["key"] for row in next_rows(20, "other.csv")}

    file = write_table(Path("tickets.csv"), [[text] for text in sorted(TRUTH | tickets(30, seed=1))], ["message"])
    saved = file.read_bytes()
    Path("label_steps.py").write_text("def shout(text):\n    return text.upper()\n")
    replace_in("params.yaml", "steps: []", "steps: [label_steps.shout]")
    assert "Took 20 new labels" in take(rows)
    assert "Already taken: 20" in take(rows)
    assert labels_by_text() == {row["text"].upper(): [TRUTH[row["text"]]] for row in rows}
    assert "Rows with no label, kept but not trained or tested on: 160." in table().about.notes
    assert file.read_bytes() == saved


def test_a_label_that_is_no_class_names_its_row_and_nothing_is_taken():
    add(*CLASSES)
    rows = next_rows(5)

    def label(row):
        return "biling" if row is rows[3] else "Login"

    with pytest.raises(WordlabError, match=r"filled.csv, line 5: 'biling' is not a class.*'billing'.*Nothing was"):
        take(rows, label)
    assert not AnswerStore(ANSWERS).add().labels
    wordlab("label", "tickets", "--add-class", "biling")
    take(rows, label)
    assert sorted(labels_by_text().values()) == [["biling"], *[["login"]] * 4]


def test_a_workbook_keeps_text_as_text_and_is_never_replaced():
    texts = ['=HYPERLINK("x") billing', "-5 parcel late", "<r>login</r> locked", "007 password", "12e4 invoice", "a b"]
    add(*CLASSES, rows=[[text] for text in texts])
    wordlab("label", "tickets", "--next", 50, "--output", "batch.xlsx")
    sheet = (book := openpyxl.load_workbook("batch.xlsx")).active
    assert sorted((cell.value, cell.data_type) for cell in sheet["B"][1:]) == [(text, "s") for text in sorted(texts)]
    for cell in sheet["C"][1:-1]:
        cell.value = "login"
    book.save("batch.xlsx")
    with pytest.raises(WordlabError, match="may hold answers"):
        wordlab("label", "tickets", "--next", 5, "--output", "batch.xlsx")
    assert "Took 5 new labels. Left blank: 1." in wordlab("label", "tickets", "--take", "batch.xlsx").output


def test_several_labels_a_row_and_none():
    add(*CLASSES, "--multi-label")
    rows = next_rows(4)
    cells = dict(zip((row["text"] for row in rows), ["billing; Login", "none", "delivery", ""], strict=True))
    take(rows, lambda row: cells[row["text"]])
    assert labels_by_text() == dict(zip(cells, [["billing", "login"], [], ["delivery"]], strict=False))


def test_a_label_column_with_blanks_and_a_correction_by_id():
    texts = list(TRUTH)
    rows = [[f"T{number}", text, TRUTH[text] * (number < 30)] for number, text in enumerate(texts)]
    add("--label", "topic", rows=rows, header=("id", "message", "topic"))
    wordlab("label", "tickets", "--add-class", "spam")
    take([{"id": "T0"}, {"id": "T99"}], lambda row: "spam")
    labels = labels_by_text()
    assert (labels[texts[0]], labels[texts[99]], len(labels)) == (["spam"], ["spam"], 31)
    assert "Labels in the file that an answer replaces: 1." in table().about.notes
    assert not {row["text"] for row in next_rows(200)} & set(labels)


def measuring_rows():
    return sum(row["measures"] for row in table().table.to_pylist() if row["labels"])


def test_chosen_rows_do_not_measure_when_their_sheet_is_taken_in_another_clone():
    add(*CLASSES)
    rows = next_rows(20)
    shutil.rmtree("labels")
    take(rows)
    assert measuring_rows() == 4


@pytest.mark.parametrize("taken", [True, False])
def test_chosen_rows_do_not_measure_when_their_labels_are_copied_into_the_file(taken):
    add(*CLASSES, "--label", "topic", rows=[[text, ""] for text in TRUTH], header=("message", "topic"))
    rows = next_rows(20)
    if taken:
        take(rows)
    asked = {row["text"] for row in rows}
    write_table(
        Path("tickets.csv"), [[text, name * (text in asked)] for text, name in TRUTH.items()], ["message", "topic"]
    )
    assert measuring_rows() == 4


def test_taking_an_old_sheet_again_undoes_no_correction():
    add(*CLASSES)
    take(rows := next_rows(5), lambda row: "login")
    take(rows[:1], lambda row: "billing")
    assert "Corrected since, and left so: 1." in take(rows, lambda row: "login")
    assert labels_by_text()[rows[0]["text"]] == ["billing"]


def test_a_new_corpus_cannot_inherit_answers_and_other_files_beside_them_stay_out_of_git():
    add(*CLASSES)
    take(next_rows(5))
    Path("labels/export.jsonl").write_text('{"text": "private"}')
    commit()
    assert git("ls-files", "labels").split() == [ANSWERS.as_posix()]
    assert "labels/.journal/tickets.answers.jsonl" in wordlab("remove", "tickets", "--yes").output
    with pytest.raises(WordlabError, match=r"labels/tickets.answers.jsonl and labels/.journal/tickets.answers.jsonl"):
        add(*CLASSES)


def test_row_numbers_are_not_taken_for_ids():
    add(*CLASSES)
    with pytest.raises(WordlabError, match="line 2: It names no training row"):
        take([{"id": "1"}], lambda row: "login")


def test_chosen_rows_alone_cannot_be_trained_on():
    add(*CLASSES)
    take(next_rows(20), lambda row: row["guess"])
    with pytest.raises(WordlabError, match="answer the rows that have no guess"):
        table()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--classes", "billing"], "two classes or more"),
        (["--classes", "billing,,login"], "a name of its own"),
        (["--classes", "billing,Billing"], "a name of its own"),
        (["--multi-label"], "needs classes"),
    ],
)
def test_classes_that_cannot_work_are_refused(options, message):
    with pytest.raises(WordlabError, match=message):
        add(*options)


def test_a_study_of_topics_has_nothing_to_label():
    add()
    with pytest.raises(WordlabError, match="--classes"):
        wordlab("label", "tickets", "--status")


def test_an_encoder_groups_and_test_rows_go_through_the_pipeline():
    texts = list(TRUTH)
    rows = [[text, TRUTH[text] * (n < 30), "test" if n < 30 else "train", n // 3] for n, text in enumerate(texts)]
    write_table(Path("tickets.csv"), rows, ["text", "topic", "part", "customer"])
    options = "--label", "topic", "--split", "part", "--group", "customer", "--encoder", tiny_encoder(Path("tiny"))
    wordlab("add", "tickets", "tickets.csv", *CLASSES, *options)
    take(asked := next_rows(60))
    assert not {row["text"] for row in asked} & set(texts[:30])
    run_stages("tickets", ["read", "vectorize", "search", "train", "evaluate"])
    metrics = json.loads(Path("metrics/tickets.json").read_text())
    assert (metrics["rows"]["train"], metrics["rows"]["evaluated"], metrics["labelling"]["random"]) == (60, 30, 12)


def test_two_clones_answers_merge_in_git_without_a_conflict():
    add(*CLASSES)
    first, second = next_rows(5), next_rows(5, "second.csv")
    commit()
    git("checkout", "-b", "colleague")
    take(first)
    commit()
    git("checkout", "-")
    AnswerStore(ANSWERS).journal.unlink()  # another clone has not seen those answers
    take(second)
    commit()
    git("merge", "--no-edit", "colleague")
    assert len(AnswerStore(ANSWERS).versioned().labels) == 10


def test_answers_are_versioned_without_text_and_outlive_experiments_and_checkouts(tmp_path, monkeypatch, capsys):
    dvc = Dvc(monkeypatch, tmp_path)
    add(*CLASSES)
    commit("Add the tickets")
    take(next_rows(50))
    dvc("exp", "run", "--temp", "--name", "first", "evaluate@tickets")
    take(next_rows(20, "more.csv"))

    def rows_after_a_run():
        dvc("repro")
        return json.loads(Path("metrics/tickets.json").read_text())["rows"]

    dvc("exp", "run", "--name", "second")
    assert rows_after_a_run() == {"train": 70, "evaluated": 14, "groups": None}
    assert "Score as labels grow".lower() in Path("plots/report.html").read_text().lower()
    take(next_rows(10, "last.csv"))
    dvc("exp", "apply", "second")
    capsys.readouterr()
    assert rows_after_a_run()["train"] == 70
    assert "leaves out 10 answers" in capsys.readouterr().err
    assert (
        git("show", f"{git('for-each-ref', '--format=%(refname)', 'refs/exps/*/*/first').strip()}:{ANSWERS}").count(
            '"label"'
        )
        == 50
    )

    git("reset", "--hard")
    git("clean", "-fd")
    assert not ANSWERS.exists()
    assert "80 rows have a label" in wordlab("label", "tickets", "--status").output
    assert rows_after_a_run()["train"] == 80
    commit()
    assert not any(text.encode() in objects for objects in [git_objects()] for text in TRUTH)

    # A colleague has the table, but not the file.
    Path("tickets.csv").unlink()
    take(next_rows(10, "colleague.csv"))
    assert rows_after_a_run()["train"] == 90
    assert list(load("data/models/tickets").predict(["my parcel is late"])) == ["delivery"]
