import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.support.own_project import reviews, trained_project, wordlab, write_table
from wordlab import load
from wordlab.batch import answers
from wordlab.cli.main import app
from wordlab.corpora.own.opening import open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.metrics.predictions import Predictions
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.spreadsheet import safe_cell

pytestmark = pytest.mark.slow

ROWS = reviews(160)
STUDIES = {
    "mood": "--text title --text body --label mood --split part --id ref",
    "tags": "--text title --text body --label tags --label-separator ;",
    "price": "--text body --target price --log --category brand",
}


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    with trained_project(tmp_path_factory.mktemp("project"), ROWS, STUDIES) as root:
        yield root


def predicted(*arguments, stdin=None):
    return list(csv.DictReader(io.StringIO(wordlab("predict", *arguments, stdin=stdin).stdout)))


def records(*arguments, stdin=None):
    return list(map(json.loads, wordlab("predict", *arguments, "--format", "jsonl", stdin=stdin).stdout.splitlines()))


def test_the_test_texts_get_the_evaluated_predictions(tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "BLOCK_CELLS", 60)
    evaluated = Predictions.load(Path("data/predictions/mood/.wordlab/headline"))
    rows = [ROWS[row] for row in evaluated.rows]
    found = records("mood", write_table(tmp_path / "test.csv", rows))
    assert len(rows) == 40
    assert [record["id"] for record in found] == [row[0] for row in rows]
    ours = evaluated.systems["ours"]
    assert [record["label"] for record in found] == [evaluated.classes[number] for number in ours.y_pred]
    shares = [[record[f"p_{name}"] for name in evaluated.classes] for record in found]
    np.testing.assert_allclose(shares, ours.scores, atol=2e-6)


def test_csv_keeps_empty_texts_and_disarms_formulas(tmp_path):
    rows = [["=1+1", "awful broken refund"], ["-1", ""], ['a,"b"', "lovely"], ["", "secret agent"]]
    found = predicted("mood", write_table(tmp_path / "new.csv", rows, ["id", "text"]))
    assert list(found[0]) == ["id", "label", "p_007", "p_=bad", "p_good"]
    assert [row["id"] for row in found] == ["'=1+1", "-1", 'a,"b"', "4"]
    assert [found[row]["label"] for row in (0, 2, 3)] == ["'=bad", "good", "007"]


@pytest.mark.parametrize("text", ["=A1", "+A1", "-2+3", "@SUM(1)", " =A1", "\tx", "\r=1", "-A1", "-1+cmd|x!A0", "+1-2"])
def test_would_be_formulas_are_marked_as_text(text):
    assert safe_cell(text) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["-1", "+1", "-0.5", "-1e-3", "a=b", "", "-", "-5%", "-1,50", "-$3.20", "-3 kg", "+44 20 79"]
)
def test_plain_numbers_and_words_are_left_alone(text):
    assert safe_cell(text) == text


@pytest.mark.parametrize(
    ("stdin", "labels"),
    [
        ("lovely, text, perfect\nsecret agent\n", ["good", "007"]),
        ("lovely, text, perfect\n", ["good"]),
        ("n;Text\n1;lovely\n2;secret agent\n", ["good", "007"]),
        ('{"title": "lovely", "body": "perfect"}\n', ["good"]),
        ("id,text\n", []),
        ("text,more,notes\nlovely\nsecret agent\n", ["good", "007"]),
        ("id, text\n1, lovely\n", ["good"]),
        ("", []),
    ],
)
def test_standard_input_is_a_table_or_lines(stdin, labels):
    assert [row["label"] for row in predicted("mood", stdin=stdin)] == labels


def test_a_column_called_text_does_not_stand_in_beside_one_of_the_trained_columns(tmp_path):
    file = write_table(tmp_path / "new.csv", [["lovely", "perfect"]], ["title", "text"])
    with pytest.raises(WordlabError, match="no column 'body'.*--text"):
        predicted("mood", file)
    assert predicted("mood", file, "--text", "title", "--text", "text")[0]["label"] == "good"


def test_a_model_folder_scores_files_with_no_project_around(project, tmp_path, monkeypatch):
    shutil.copytree(project / "data/models/mood", tmp_path / "model")
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("lovely\ntext\nperfect")
    Path("texts/b.txt").write_text("")
    assert [row["id"] for row in predicted("model", "texts")] == ["a.txt", "b.txt"]
    assert [(row["id"], row["label"]) for row in predicted("model", "texts/a.txt")] == [("a.txt", "good")]
    assert len(predicted("model", "texts/a.txt", "--lines")) == 3


def test_several_labels_are_joined_in_csv_and_listed_in_json():
    assert predicted("tags", stdin="lamp box cable desk shade bulb")[0]["label"] == "box;lamp"
    assert records("tags", stdin="lamp box cable desk shade bulb")[0]["label"] == ["box", "lamp"]


def test_regression_answers_on_the_targets_own_scale_and_needs_its_categories():
    found = predicted("price", "r.csv")
    assert list(found[0]) == ["id", "label"]
    np.testing.assert_allclose([float(row["label"]) for row in found], [row[5] for row in ROWS], rtol=0.5)
    with pytest.raises(WordlabError, match="no column 'brand'"):
        predicted("price", stdin="body,other\nlovely,1\n")


def test_large_predictions_keep_their_units():
    assert list(map(answers.shown_number, [1_700_000_123.456, 12.3456789, -1e-9])) == [
        1_700_000_123.46,
        12.34568,
        -1e-9,
    ]


def test_a_workbook_of_several_labels_is_refused_before_any_advice():
    with pytest.raises(WordlabError, match="several labels"):
        wordlab("workbook", "tags")


def test_a_failure_leaves_the_output_file_as_it_was(tmp_path):
    (out := tmp_path / "out.csv").write_text("earlier")
    (bad := tmp_path / "bad.csv").write_text('id,text\n1,fine\n2,"open\n')
    with pytest.raises(WordlabError, match="line 3"):
        predicted("mood", bad, "--output", out)
    assert out.read_text() == "earlier"
    with pytest.raises(WordlabError, match="would replace the input"):
        predicted("mood", bad, "--output", bad)
    with pytest.raises(WordlabError, match="Did you mean 'mood'"):
        predicted("moood", bad)


def test_the_outputs_name_must_suit_what_is_written(tmp_path):
    (book := tmp_path / "mine.XLS").write_text("earlier")
    with pytest.raises(WordlabError, match=r"cannot be \.xls"):
        predicted("mood", "--output", book, stdin="lovely")
    assert book.read_text() == "earlier"
    predicted("mood", "--output", tmp_path / "out.JSONL", stdin="lovely")
    assert json.loads((tmp_path / "out.JSONL").read_text())["label"] == "good"


def test_explain_says_when_a_files_name_is_taken_as_the_text():
    assert "no file leter.txt" in wordlab("explain", "mood", "leter.txt").stderr
    assert not wordlab("explain", "mood", "lovely.").stderr


def test_an_endless_input_streams_and_a_closed_pipe_is_quiet():
    endless = subprocess.Popen(
        [sys.executable, "-c", "while True: print('1,lovely\\n' * 999 + 'id,text')"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )
    command = [sys.executable, "-c", "from wordlab.cli.main import main; main()", "predict", "mood", "--lines"]
    with endless, subprocess.Popen(command, stdin=endless.stdout, stdout=-1, stderr=-1) as process:
        lines = [process.stdout.readline() for _ in range(2)]
        process.stdout.close()
        assert process.stderr.read() == b""
    assert lines[1].startswith(b"1,good,")


def test_explain_adds_up_and_agrees_with_python():
    text = "a lovely but broken and flimsy lamp"
    found = json.loads(wordlab("explain", "mood", text, "--json", "--label", "good").stdout)
    shares = {word["word"]: word["contribution"] for word in found["words"]}
    assert shares["lovely"] > 0 > shares["broken"]
    assert found["bias"] + sum(shares.values()) == pytest.approx(found["score"], abs=1e-4)
    assert found["score"] == load("data/models/mood").explain(text, "good").score


def test_explains_table_adds_up_and_sends_no_control_code():
    table = wordlab("explain", "mood", "-", "--top", 0, stdin="lovely \x1b[2J lamp").stdout
    assert table.startswith("Prediction: good")
    assert "\x1b" not in table
    table = wordlab("explain", "price", "a lovely bright lamp", "--category", "Brand=Zed", "--top", 2).stdout
    *parts, score = (float(line.split()[0]) for line in table.splitlines() if line.lstrip()[0] in "+-")
    assert "brand=Zed" in table
    assert sum(parts) == pytest.approx(score, abs=1e-3)


@pytest.mark.parametrize("name", [command.name or command.callback.__name__ for command in app.registered_commands])
def test_every_command_shows_an_example(name):
    assert f"wordlab {name}" in wordlab(name, "--help").stdout.partition("Example")[2]


@pytest.mark.parametrize("lines", [["Call, text, or email me"], ["great", "text", "bad"]])
def test_plain_lines_that_hold_the_word_text_are_no_header(lines, tmp_path):
    (path := tmp_path / "note.txt").write_text(content := "\n".join(lines))
    with open_table(path, ReadOptions([["text"]], plain_text=True)) as table:
        assert [batch.texts("text") for batch in table] == [[content]]
