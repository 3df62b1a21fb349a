from dataclasses import replace

import numpy as np
import pytest

from wordlab.model.drift_reference import Reference
from wordlab.tasks.supervised.drift import checks
from wordlab.tasks.supervised.drift.measures import Words

NONE = np.zeros(0)
NAMES = [str(number) for number in range(50)]


def skewed(random, rows):
    """Most texts have no unseen word, and a few have many."""
    return (random.random(rows) < 0.15) * random.random(rows)


def reference(rows, unseen=NONE):
    return Reference(rows, {}, NONE, NONE, unseen, 1 - unseen, NONE, NONE)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [1, 3, 10, 40])
def test_a_few_fresh_rows_of_a_skewed_measure_are_seldom_drift(rows):
    random = np.random.default_rng(rows)
    results = [checks.unseen_words(reference(60, skewed(random, 60)), skewed(random, rows)) for _ in range(60)]
    assert sum(result.drifted for result in results) <= 1


def test_only_a_large_change_for_the_worse_is_drift():
    random = np.random.default_rng(0)
    usual, new = reference(5000, skewed(random, 500)), skewed(random, 1000)
    slight = checks.unseen_words(usual, new + 0.05)
    assert slight.p_value < checks.P_VALUE and not slight.drifted
    assert checks.unseen_words(usual, new[:50] + 0.2).drifted
    assert checks.lower_confidence(usual, 0.8 - new[:50]).drifted
    assert not checks.lower_confidence(usual, np.ones(200)).drifted


@pytest.mark.slow
@pytest.mark.parametrize("rows", [1, 10, 100, 5000])
def test_fresh_rows_of_many_classes_keep_their_mix(rows):
    random = np.random.default_rng(rows)
    truth = random.dirichlet(np.ones(50))
    results = [
        checks.other_mix(reference(300), random.multinomial(300, truth) / 300, random.multinomial(rows, truth), NAMES)
        for _ in range(15)
    ]
    assert sum(result.drifted for result in results) <= 1


def test_a_rare_class_that_quadruples_is_drift():
    usual = np.array([0.97, 0.03])
    assert checks.other_mix(reference(5000), usual, np.array([880, 120]), NAMES[:2]).drifted
    assert not checks.other_mix(reference(5000), usual, np.array([9600, 400]), NAMES[:2]).drifted


def test_answers_that_flip_around_one_half_have_not_moved():
    unsure = replace(reference(100), probabilities=[0.49, 0.51])
    assert not checks.probabilities_moved(unsure, np.tile([0.52, 0.48], (50, 1)))
    assert checks.probabilities_moved(unsure, np.tile([0.6, 0.4], (50, 1)))


def copies_of(*sizes, others):
    return np.repeat(np.arange(len(sizes) + others), [*sizes, *[1] * others])


@pytest.mark.parametrize(
    ("usual", "copies", "drifted"),
    [
        (0.0, copies_of(360, others=40), True),
        (0.0, copies_of(*[72] * 5, others=40), True),
        (0.4, copies_of(360, others=40), True),
        (0.4, copies_of(200, others=200), False),  # "thanks" was as common in training
        (0.0, copies_of(*[4] * 100, others=0), False),  # every text is sent four times
        (0.0, copies_of(*(400 // np.arange(1, 101)), others=0), False),  # Zipf's law
        (0.0, copies_of(4, others=4), False),
        (None, copies_of(360, others=40), None),
    ],
)
def test_a_flood_is_drift_and_ordinary_repeats_are_not(usual, copies, drifted):
    assert checks.repeats(replace(reference(300), repeats=usual), copies).drifted is drifted


def test_a_smaller_flood_is_drift_only_if_its_words_are_new():
    random, units = np.random.default_rng(0), copies_of(60, others=340)
    usual, others = reference(500, skewed(random, 500)), skewed(random, 340)
    assert checks.unfamiliar_repeats(usual, np.r_[np.ones(60), others], units).drifted
    assert not checks.unfamiliar_repeats(usual, np.r_[np.full(60, 0.3), others], units).drifted


def test_numbers_and_links_are_no_words_and_every_script_has_some():
    known = Words.of(["the lamp is broken", "灯坏了"]).hashes
    new = Words.of(["The lamp, 2031-04-05 http://a.example/x AB1234", "lamp kettle", "灯坏吗", "12345"])
    assert new.share_of(~np.isin(new.hashes, known)).tolist() == [0, 0.5, 0.5, 0]


@pytest.mark.parametrize(("lower", "upper"), [("ışık iyi", "IŞIK İYİ"), ("größe", "GRÖSSE"), ("καλός", "ΚΑΛΌΣ")])
def test_a_word_in_capitals_is_no_new_word(lower, upper):
    assert sorted(Words.of([upper]).hashes) == sorted(Words.of([lower]).hashes)
