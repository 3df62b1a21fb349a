import json

import numpy as np
import pytest

from tests.support.evaluated import invented_rows, trained_study
from tests.support.supervised import held_out, made_rows, trained
from wordlab.metrics.output import Output
from wordlab.metrics.predictions import Predictions
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.supervised.evaluation.confusions import confused_pairs, mistakes_by_class
from wordlab.tasks.supervised.evaluation.fold_models import answering_models
from wordlab.tasks.supervised.evaluation.mistakes import error_analysis, errors


def answered(kind, y_true, y_pred):
    """Later rows are surer."""
    y_true, y_pred, rows = np.array(y_true), np.array(y_pred), np.arange(len(y_true))
    chosen = y_pred == 1 if kind == "multilabel" else np.eye(3, dtype=bool)[y_pred]
    sure = 0.6 + rows[:, None] / 100
    ours = Output(y_pred, np.where(chosen, sure, 1 - sure))
    return Predictions(kind, list("abc"[: chosen.shape[1]]), "given", rows, y_true, 0 * rows, {"ours": ours})


def test_pairs_and_class_counts_by_hand():
    predictions = answered("multiclass", [0, 0, 0, 0, 0, 0, 1, 1, 2], [1, 1, 1, 1, 2, 0, 1, 0, 2])
    pairs = confused_pairs(errors(predictions), predictions)
    assert pairs[["pair", "total", "actual", "predicted", "count", "out_of", "row"]].to_numpy().tolist() == [
        *([1, 5, "a", "b", 4, 6, row] for row in (3, 2)),
        [1, 5, "b", "a", 1, 2, 7],
        [2, 1, "a", "c", 1, 6, 4],
    ]
    table = mistakes_by_class(errors(predictions), predictions).fillna({"taken_for": "", "times": 0})
    assert table.to_numpy().tolist() == [["a", "b", 4, 5, 1], ["b", "a", 1, 1, 4], ["c", "", 0, 0, 1]]


def test_a_pair_confused_both_ways_outranks_one_way_and_quotes_rows_not_shown_elsewhere():
    predictions = answered("multiclass", [0, 0, 1, 1, 2, 2, 2], [1, 1, 0, 0, 0, 0, 0])
    pairs = confused_pairs(errors(predictions), predictions, quoted=[6])
    assert pairs[["total", "row"]].to_numpy().tolist() == [[4, 3], [4, 2], [4, 1], [4, 0], [3, 5], [3, 4]]


def test_with_several_labels_a_label_is_missed_or_wrongly_given():
    predictions = answered("multilabel", [[1, 0], [1, 0], [0, 1]], [[0, 0], [0, 1], [0, 1]])
    pairs = confused_pairs(errors(predictions), predictions).drop_duplicates("label")
    assert pairs[["label", "sign", "count", "out_of"]].to_numpy().tolist() == [["a", -1, 2, 2], ["b", 1, 1, 2]]
    assert mistakes_by_class(errors(predictions), predictions).to_numpy().tolist() == [["a", 2, 0], ["b", 0, 1]]


def test_without_mistakes_the_tables_are_empty(tmp_path):
    study = trained_study(tmp_path, invented_rows(60))
    details = error_analysis(held_out(study), study.training_result().model).details
    assert [len(details[name]) for name in ("mistakes", "suspects", "confused")] == [0, 0, 0]
    assert details["class_mistakes"]["missed"].tolist() == [0, 0]

    (study.paths.model / "model.json").write_text("{")
    with pytest.raises(WordlabError, match="damaged"):
        study.training_result()


def test_wrong_labels_are_found_among_training_and_test_rows(tmp_path):
    rows = [row | {"place_in_file": f"line {n + 2}"} for n, row in enumerate(invented_rows(400, test_share=0.1))]
    rows[10]["labels"] = rows[390]["labels"] = ["dogs"]
    outcome = error_analysis(held_out(trained_study(tmp_path, rows)), None)
    suspects = outcome.details["suspects"].sort_values("id")
    assert suspects[["id", "place_in_file", "split", "actual", "predicted", "text"]].to_numpy().tolist() == [
        ["doc10", "line 12", "train", "dogs", "cats", rows[10]["text"]],
        ["doc390", "line 392", "test", "dogs", "cats", rows[390]["text"]],
    ]
    assert outcome.metrics["errors"]["suspects"] == 2


def test_a_suspect_number_is_given_in_the_users_own_units(tmp_path):
    rows = [row | {"target": 10.0 + 90 * (n % 2), "labels": []} for n, row in enumerate(invented_rows(100))]
    rows[7]["target"] = 90_000.0
    study = trained_study(tmp_path, rows, task="regress", model={"kind": "ridge", "log_target": True})
    (suspect,) = error_analysis(held_out(study), None).details["suspects"].itertuples()
    assert (suspect.id, suspect.actual) == ("doc7", pytest.approx(90_000)) and 50 < suspect.predicted < 200


def test_a_mistake_is_shaded_by_the_model_that_made_it(tmp_path):
    """A model that was trained on the text would have learnt its label from the words that no other text has."""
    rows = invented_rows(100)
    for number in (10, 31, 52):
        rows[number]["labels"] = rows[number + 1]["labels"]
        rows[number]["text"] += "".join(f" only{chr(97 + number % 26)}{letter}" for letter in "abcdefghij")
    mistakes = trained_study(tmp_path, rows, model={"C": 100}).evaluate().details["mistakes"]
    assert sorted(mistakes["id"]) == ["doc10", "doc31", "doc52"]
    for mistake in mistakes.itertuples():
        pushes = {mistake.text[start:end]: push for start, end, push in json.loads(mistake.shading)}
        assert sum(pushes.values()) > 0 and not any(word.startswith("only") for word in pushes)


@pytest.mark.parametrize("classes", [("cat", "dog"), ("cat", "dog", "eel")])
def test_a_folds_model_gives_the_very_answers_that_were_scored(tmp_path, classes):
    rows = made_rows(90, classes)
    held = held_out(trained(tmp_path, rows))
    for places, model in answering_models(held, held.trained.model, held.scored.rows):
        probabilities = model.predict_proba([rows[row]["text"] for row in held.scored.rows[places]])
        assert probabilities == pytest.approx(held.scored.systems["ours"].scores[places], abs=1e-4)
