from dataclasses import replace

import numpy as np
import pytest

from tests.support.supervised import held_out, made_rows, trained
from wordlab.corpora.table import CorpusInfo
from wordlab.model.blend import Blend
from wordlab.tasks.supervised.evaluation.curve_samples import curve_samples
from wordlab.tasks.supervised.evaluation.curves import blend_points, learning_curves
from wordlab.tasks.supervised.fits import Fitter
from wordlab.tasks.supervised.params.evaluate import Curve
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.targets import Targets


def test_the_curve_is_of_the_blend_and_not_of_its_best_member(tmp_path):
    """One view reads the start of a text and the other its end, and each text names its class at one end only."""
    rows = made_rows(300)
    for number, row in enumerate(rows):
        words = [word for word in row["text"].split() if word[0] == "w"]
        row["text"] = " ".join(row["labels"] + words if number % 4 < 2 else words + row["labels"])
    views = {"start": {"excerpt": 8}, "end": {"excerpt": -8}}
    study = trained(tmp_path, rows, views=views, search={"grid": [{"view": list(views)}]})
    held = held_out(study)
    curve = learning_curves(study, held.searched).query("system == 'ours' and part == 'validation'")
    assert curve["size"].iloc[-1] == 240
    assert 0.9 < curve["mean"].iloc[-1] == pytest.approx(held.scored.score("accuracy"), abs=0.03)


def test_the_labels_of_the_scored_fold_have_no_part_in_the_weights(tmp_path, monkeypatch):
    study = trained(tmp_path, made_rows(150))
    members, folds = study.params.candidates()[:2], study.search_result().out_of_fold.folds
    problem, weigh, blends = Problem.of(study, members), Blend.weigh, []
    monkeypatch.setattr(Blend, "weigh", lambda *given: blends.append(weigh(*given)) or blends[-1])
    samples = curve_samples(problem.targets, folds, np.arange(150), Curve(repeats=1), seed=0)
    flipped = replace(problem, targets=replace(problem.targets, y=problem.targets.y ^ (folds == 0)))
    scores = [list(blend_points(Fitter(each), members, samples, "accuracy"))[-1][-1] for each in (problem, flipped)]
    assert scores[0] == pytest.approx(1 - scores[1])
    assert [blend.as_lists() for blend in blends[:4]] == [blend.as_lists() for blend in blends[4:]]


@pytest.mark.parametrize("curve", [Curve(), Curve(points=2), Curve(points=6, repeats=5), Curve(max_rows=100)])
def test_fitting_weighing_and_scored_rows_share_no_group(curve):
    rows, nothing = np.arange(600), np.arange(0)
    groups = rows // 6
    targets = Targets("binary", ["a", "b"], [], rows % 2, groups, rows, nothing, nothing)
    for sample in curve_samples(targets, groups % 5, groups, curve, seed=0):
        weighed = sample.lender or sample
        fitted, weighing, scored = (set(groups[part]) for part in (weighed.fitting, *list(weighed.parts.values())[-2:]))
        assert fitted and weighing and not (fitted & weighing or fitted & scored or weighing & scored)
        assert not set(groups[sample.fitting]) & set(groups[sample.parts["validation"]])


@pytest.mark.slow
@pytest.mark.parametrize("count", [9, 120])
@pytest.mark.parametrize("kind", ["classes", "labels", "number"])
def test_every_kind_of_target_has_a_curve_however_few_the_rows(tmp_path, kind, count):
    rows = made_rows(count, ("cat", "dog", "eel"), multilabel=kind == "labels")
    settings = {"views": {"words": {}}, "search": {}}
    if kind == "number":
        rows = [row | {"labels": [], "target": 10.0 * ("cat" in row["labels"])} for row in rows]
        settings |= {"task": "regress", "model": {"kind": "ridge"}}
    study = trained(tmp_path, rows, CorpusInfo(multilabel=kind == "labels"), **settings)
    curve = learning_curves(study, study.search_result()).query("part == 'validation'")
    assert set(curve["system"]) == {"ours"} and np.isfinite(curve["mean"]).all()
