import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, f1_score, root_mean_squared_error

from tests.support.own_project import reviews, run_stages, trained_project, wordlab, write_table
from wordlab import load
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow

STORED = Path(__file__).parents[1] / "model/stored"
STUDIES = {
    "mood": "--text body --label mood --split part --positive GOOD --min-recall 0.9",
    "tags": "--text body --label tags --label-separator ; --split part",
    "price": "--text body --target price --log --category brand --split part",
}
NEW = reviews(120, seed=1)


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    with trained_project(tmp_path_factory.mktemp("project"), reviews(240), STUDIES) as root:
        write_table(Path("new.csv"), NEW)
        yield root


def scored(*arguments):
    return json.loads(wordlab("score", *arguments, "--json").stdout)


def test_metrics_agree_with_scikit_learn_and_fresh_rows_have_not_drifted():
    report, model = scored("mood", "new.csv"), load("data/models/mood")
    y_true, y_pred = [row[3] for row in NEW], model.without_rule().predict([row[2] for row in NEW])
    accuracy = report["metrics"]["accuracy"]
    assert accuracy["low"] < accuracy["value"] == pytest.approx(accuracy_score(y_true, y_pred), abs=1e-5)
    assert report["metrics"]["macro_f1"]["value"] == pytest.approx(f1_score(y_true, y_pred, average="macro"), abs=1e-5)
    flagged = np.array(model.predict([row[2] for row in NEW if row[3] == "good"])) == "good"
    assert report["decision"]["new"]["recall"]["value"] == pytest.approx(flagged.mean(), abs=1e-5)
    assert report["drift"]["drifted"] is False


def test_a_study_is_set_beside_its_test_score_and_a_folder_beside_its_cross_validation():
    run_stages("mood", ["evaluate"])
    reported = json.loads(Path("metrics/mood.json").read_text())
    by_name, by_folder = (scored(study, "new.csv")["trained"] for study in ("mood", "data/models/mood"))
    assert (by_name["on"], by_name["metrics"]) == ("test rows", reported["systems"]["given"]["ours"])
    assert by_name["decision"] == reported["decision"]["held_out"]
    assert by_folder["on"] == "cross-validation"
    assert (
        by_folder["metrics"]["accuracy"]["value"]
        == reported["systems"]["cross_validation"]["ours"]["accuracy"]["value"]
    )


def test_other_texts_are_drift_without_labels(tmp_path):
    rows = [[f"kettle w{chr(97 + number % 26)}{chr(97 + number // 26)} lamp"] for number in range(40)]
    file = write_table(tmp_path / "other.csv", [*rows, [""]], ["body"])
    report = scored("mood", file)
    assert (report["rows"], report["metrics"], report["decision"]["verdict"]) == (40, None, "not measured")
    assert report["drift"]["checks"]["unseen_words"]["drifted"] and report["drift"]["checks"]["confidence"]["drifted"]
    said = wordlab("score", "mood", file).stdout
    assert "Drift: unseen words, confidence" in said and "no column 'mood'" in said and "no text, left out: 1" in said


def test_a_change_of_mix_alone_is_drift(tmp_path):
    checks = scored("mood", write_table(tmp_path / "good.csv", [row for row in NEW if row[3] == "good"]))["drift"][
        "checks"
    ]
    assert [name for name, check in checks.items() if check["drifted"]] == ["class_mix"]
    assert scored("mood", tmp_path / "good.csv", "--no-labels")["drift"]["checks"]["class_mix"]["drifted"]


def test_a_new_class_is_wrong_and_a_row_without_a_label_is_not_measured(tmp_path):
    rows = [["lovely sturdy", "Good"], ["secret agent", "007"], ["awful broken", "meh"], ["dim", ""]]
    report = scored("mood", write_table(tmp_path / "few.csv", rows, ["body", "verdict"]), "--label", "verdict")
    assert (report["labelled"], report["metrics"]["accuracy"]["value"]) == (3, pytest.approx(2 / 3, abs=1e-5))
    assert any("'meh'" in note for note in report["notes"])
    with pytest.raises(WordlabError, match="None of the file's labels"):
        scored("mood", "new.csv", "--label", "brand")


def test_training_rows_in_the_file_are_pointed_out():
    assert "Rows whose text was also in training, which flatters the model: 180." in scored("mood", "r.csv")["notes"]


def test_several_labels_and_numbers_are_read_as_in_training():
    assert scored("tags", "new.csv")["metrics"]["roc_auc"]["value"] > 0.8
    report = scored("price", "new.csv")
    answers = load("data/models/price").predict({"text": [row[2] for row in NEW], "brand": [row[6] for row in NEW]})
    expected = root_mean_squared_error(np.log1p([row[5] for row in NEW]), np.log1p(answers))
    assert report["metrics"]["rmse"]["value"] == pytest.approx(expected, abs=1e-4)
    assert report["drift"]["drifted"] is False
    assert "RMSE" in wordlab("score", "price", "new.csv").stdout


def test_an_earlier_releases_model_gets_its_metrics_and_no_verdict_on_drift(tmp_path):
    folder, expected = (
        shutil.copytree(STORED / "format-2", tmp_path / "model"),
        json.loads((STORED / "format-2.json").read_text()),
    )
    file = write_table(
        tmp_path / "new.csv", list(zip(expected["texts"], expected["labels"], strict=True)), ["text", "label"]
    )
    report = scored(folder, file)
    assert (report["metrics"]["accuracy"]["value"], report["trained"], report["drift"]["drifted"]) == (1, None, None)
    assert "earlier release" in wordlab("score", folder, file).stdout


def test_a_topic_model_predicts_but_is_neither_scored_nor_explained():
    wordlab("add", "themes", "r.csv", "--text", "body", "--no-encoder")
    run_stages("themes", ["read"])
    run_stages("themes", ["vectorize", "search", "train"])
    header = wordlab("predict", "themes", "new.csv", "--keep-columns").stdout.splitlines()[0]
    assert header.endswith("Part,label,theme,confidence")
    for command in ("score", "explain"):
        with pytest.raises(WordlabError, match="not trained on labels"):
            wordlab(command, "themes", "new.csv")


def test_after_training_on_decimal_commas_a_lone_point_is_not_guessed_at():
    texts = [row[2] for row in reviews(60)]
    prices = [[text, f"1.{200 + row},50"] for row, text in enumerate(texts)]
    write_table(Path("commas.csv"), prices, ["text", "price"])
    write_table(Path("later.csv"), [[texts[0], "3.500"], [texts[1], "950"]], ["text", "price"])
    wordlab("add", "commas", "commas.csv", "--target", "price", "--no-encoder")
    run_stages("commas")
    with pytest.raises(WordlabError, match="'3.500' can be read in two ways"):
        wordlab("score", "commas", "later.csv")
    y_pred = load("data/models/commas").predict(texts[:2])
    rmse = scored("commas", "later.csv", "--decimal", ",")["metrics"]["rmse"]["value"]
    assert rmse == pytest.approx(root_mean_squared_error([3500, 950], y_pred), rel=1e-3)


@pytest.mark.parametrize("labels", [[], ["--no-labels"]])
@pytest.mark.parametrize("message", ["your parcel {} waits at the depot, pay now", "lovely lamp and bright desk {}"])
def test_one_message_that_floods_the_file_is_drift(tmp_path, message, labels):
    rows = [[row[2], row[3]] for row in NEW[:40]] + [[message.format(7000 + row), "good"] for row in range(360)]
    file = write_table(tmp_path / "flood.csv", rows, ["body", "mood"])
    assert scored("mood", file, *labels)["drift"]["drifted"] is True
    said = wordlab("score", "mood", file, *labels).stdout
    assert "Drift: repeats" in said and "fills 360 of the 400 rows" in said


def test_a_file_whose_usual_texts_are_often_repeated_has_not_drifted(tmp_path):
    rows = [row for rank, row in enumerate(NEW, 1) for _ in range(120 // rank)]
    assert scored("mood", write_table(tmp_path / "repeats.csv", rows))["drift"]["drifted"] is False
