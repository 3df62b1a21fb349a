import sys

import numpy as np
import pytest

from tests.support.supervised import GRID, contents, counted, made_rows, searched, trained
from wordlab.model.member import Member
from wordlab.tasks.supervised import fits
from wordlab.tasks.supervised.evaluation.curves import learning_curves
from wordlab.tasks.supervised.splits.word_sets import WordSets

RECIPES = {"published": {"kind": "logistic", "solver": "sklearn"}}


@pytest.fixture
def fitted(monkeypatch, tmp_path):
    """The candidate of every fit that is really made, starting from an empty cache."""
    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("WORDLAB_THREADS", "1")
    fit, candidates = Member.fit.__func__, []

    def recorded(cls, candidate, *arguments):
        candidates.append(candidate)
        return fit(cls, candidate, *arguments)

    monkeypatch.setattr(Member, "fit", classmethod(recorded))
    return candidates


@pytest.mark.slow
@pytest.mark.parametrize("test_share", [0, 0.25])
def test_a_second_run_fits_nothing_and_gives_the_same_bytes(tmp_path, fitted, test_share):
    rows = made_rows(90, ("cat", "dog", "eel"), test_share=test_share)
    cold = trained(tmp_path / "cold", rows, recipes=RECIPES)
    curves = learning_curves(cold, cold.search_result())
    fitted.clear()
    warm = trained(tmp_path / "warm", rows, recipes=RECIPES)
    assert learning_curves(warm, warm.search_result()).equals(curves)
    assert not fitted
    assert contents(cold.root) == contents(warm.root)


def test_editing_one_grid_line_refits_only_that_line(tmp_path, fitted):
    searched(counted(tmp_path, made_rows()))
    fitted.clear()
    searched(counted(tmp_path, made_rows(), search={"grid": [GRID[0], {"kind": "multinomial_nb", "alpha": 0.2}]}))
    assert [(candidate.kind, candidate.alpha) for candidate in fitted] == [("multinomial_nb", 0.2)] * 15


def test_a_tweak_to_the_model_does_not_split_the_texts_into_words_again(tmp_path, fitted, monkeypatch):
    split, calls, rows = WordSets.of, [], made_rows(test_share=0.25)
    monkeypatch.setattr(WordSets, "of", lambda batches: calls.append(1) or split(batches))
    trained(tmp_path, rows, search={})
    assert len(calls) == 2  # for the copies, and for drift
    trained(tmp_path, rows, search={}, model={"C": 3})
    assert len(calls) == 2
    study = trained(tmp_path, [rows[0] | {"text": rows[2]["text"]}, *rows[1:]], search={})
    copies = np.load(study.paths.search / "training_copies.npy")
    assert len(calls) == 4 and copies[0] == copies[2]


@pytest.mark.parametrize("change", [{"text": "cat1 other"}, {"labels": ["dog"]}, {"group": "someone"}])
def test_a_change_to_one_row_refits_everything(tmp_path, fitted, change):
    rows = made_rows()
    searched(counted(tmp_path, rows, search={}))
    searched(counted(tmp_path, [rows[0] | change, *rows[1:]], search={}))
    assert len(fitted) == 2 * 15


def test_a_change_of_code_refits_everything(tmp_path, fitted, monkeypatch):
    searched(counted(tmp_path, made_rows(), search={}))
    monkeypatch.setattr(fits.memo, "code", lambda *given: "edited")
    searched(counted(tmp_path, made_rows(), search={}))
    assert len(fitted) == 2 * 15


@pytest.mark.slow
def test_an_edit_to_what_the_users_estimator_imports_refits_it(tmp_path, fitted, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "own_estimator.py").write_text("from own_helper import RidgeClassifier as Mine\n")
    fits_so_far = []
    for remark in ("first", "first", "edited"):
        (tmp_path / "own_helper.py").write_text(f"from sklearn.linear_model import RidgeClassifier  # {remark}\n")
        searched(counted(tmp_path, made_rows(), model={"kind": "own_estimator.Mine"}, search={}))
        fits_so_far.append(len(fitted))
    assert fits_so_far == [15, 15, 30]


def test_an_interrupted_search_goes_on_from_its_finished_fits(tmp_path, fitted, monkeypatch):
    score, study = fits._score, counted(tmp_path, made_rows(), search={})

    def interrupted(*arguments):
        if len(fitted) == 9:
            raise KeyboardInterrupt
        return score(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fits, "_score", interrupted)
        searched(study)
    assert not study.paths.search.exists()
    searched(study)
    assert len(fitted) == 15


def test_scores_of_very_many_classes_keep_their_order_at_the_top_in_a_fixed_size():
    sizes = []
    for classes in (300, 1000):
        scores = np.random.default_rng(0).normal(size=(40, classes)).astype(np.float32)
        stored = fits.Scores.of(scores, is_multiclass=True)
        sizes.append(sum(array.nbytes for array in stored.arrays.values()))
        top = np.argsort(-scores, axis=1)[:, : fits.LIKELIEST]
        assert np.array_equal(np.argsort(-stored.expand(), axis=1)[:, : fits.LIKELIEST], top)
        assert np.allclose(stored.expand().mean(axis=1), scores.mean(axis=1), atol=1e-5)
        assert np.array_equal(fits.Scores.of(scores, is_multiclass=False).expand(), scores)
    assert sizes[0] == sizes[1]
