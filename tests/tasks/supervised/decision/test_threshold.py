import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom

from benchmarks import false_promises
from wordlab.metrics.target_kinds import TARGET_KINDS
from wordlab.model.rule import DECLINED, Rule, confidence, positive_class
from wordlab.params.decision import Decision
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.supervised.decision import threshold
from wordlab.tasks.supervised.decision.evidence import Evidence
from wordlab.tasks.supervised.decision.figures import rule_figures, verdict
from wordlab.tasks.supervised.decision.threshold import fit_rule

BINARY = TARGET_KINDS["binary"]
ACCURACY = Decision(min_accuracy=0.95)
PRECISION = Decision(positive="yes", min_precision=0.8)
RECALL = Decision(positive="yes", min_recall=0.9)


def evidence(y, p, copies=None, units=None):
    copies = np.arange(len(y)) if copies is None else copies
    return Evidence(y, (p > 0.5).astype(int), np.c_[1 - p, p], copies, copies if units is None else units)


def drawn(rows, share, seed, gap=3.0, boast=1.0):
    """Two normal classes, with their exact probabilities unless the model boasts."""
    random = np.random.default_rng(seed)
    y = (random.random(rows) < share).astype(int)
    x = random.normal(gap * (y - 0.5))
    return evidence(y, expit(boast * (gap * x + np.log(share / (1 - share)))))


def fitted(decision, rows):
    return fit_rule(decision, None if decision.positive is None else 1, rows)


def achieved(rule, rows):
    return rule_figures(rule, rows, rule.apply(BINARY, rows.y_pred, rows.probabilities))


@pytest.mark.slow
@pytest.mark.parametrize("boast", [1, 3])
@pytest.mark.parametrize(
    ("decision", "share", "other", "least"),
    [(ACCURACY, 0.5, "answered", 0.75), (PRECISION, 0.03, "recall", 0.35), (RECALL, 0.03, "precision", 0.1)],
)
def test_the_promise_holds_on_new_files_and_leaves_something_to_gain(decision, share, other, least, boast):
    kept, gains = [], []
    for seed in range(40):
        rule = fitted(decision, drawn(6000, share, seed, boast=boast))
        figures = achieved(rule, drawn(1500, share, 1000 + seed, boast=boast))
        kept += [verdict(rule, figures) == "kept"] * rule.attainable
        gains.append(figures[other]["value"])
    assert len(kept) >= 34
    assert np.mean(kept) >= 0.9
    assert np.mean(gains) > least


@pytest.mark.slow
def test_a_goal_just_out_of_reach_is_seldom_called_attainable():
    random = np.random.default_rng(0)
    rules = [
        fitted(ACCURACY, evidence((random.random(1000) < 0.949).astype(int), random.uniform(0.9, 1, 1000)))
        for _ in range(200)
    ]
    assert np.mean([rule.attainable for rule in rules]) <= 0.07


@pytest.mark.parametrize(("positives", "attainable"), [(28, False), (29, True)])
def test_a_recall_of_nine_in_ten_takes_29_rows_to_prove(positives, attainable):
    y = np.r_[np.ones(positives, int), np.zeros(100, int)]
    rule = fitted(RECALL, evidence(y, np.where(y, 0.9, 0.1)))
    assert (rule.attainable, rule.threshold) == (attainable, 0.5)
    assert rule.provable == pytest.approx(0.05 ** (1 / positives), abs=1e-5)


@pytest.mark.parametrize("decision", [PRECISION, RECALL])
def test_nothing_is_given_away_where_the_classes_lie_apart(decision):
    rows = drawn(2000, 0.3, 0, gap=12, boast=0.05)
    figures = achieved(fitted(decision, rows), rows)
    assert figures["precision"]["value"] == figures["recall"]["value"] == 1


def test_copies_count_once():
    y, p = np.ones(400, int), np.full(400, 0.99)
    assert fitted(ACCURACY, evidence(y, p)).threshold == 0
    rule = fitted(ACCURACY, evidence(y, p, copies=np.arange(400) % 20))
    assert not rule.attainable
    assert set(rule.apply(BINARY, y, np.c_[1 - p, p])) == {DECLINED}
    assert "answers no row. Lower it to 0.86" in rule.caveat


def test_errors_that_come_in_groups_prove_less():
    y, p = (np.arange(2000) >= 50).astype(int), np.full(2000, 0.9)
    assert fitted(ACCURACY, evidence(y, p, units=np.arange(2000) % 200)).attainable
    assert not fitted(ACCURACY, evidence(y, p, units=np.arange(2000) // 10)).attainable


def test_ten_groups_without_a_mistake_prove_no_more_than_ten_rows():
    rule = fitted(ACCURACY, evidence(np.ones(250, int), np.full(250, 0.99), units=np.arange(250) % 10))
    assert not rule.attainable and rule.provable <= 0.05 ** (1 / 10)
    assert "come from 10 groups" in rule.caveat and "rows from other groups" in rule.caveat


@pytest.mark.parametrize("groups", [8, 20])
@pytest.mark.parametrize("trial", [false_promises.accuracy_promise, false_promises.recall_promise])
def test_groups_that_are_right_or_wrong_together_seldom_prove_a_false_goal(trial, groups):
    assert false_promises.rate(trial, groups, goal=0.9, togetherness=1, size_spread=0.5, runs=100) <= 0.05


def test_one_much_repeated_text_does_not_spoil_what_the_others_prove():
    y, p = np.ones(1000, int), np.full(1000, 0.99)
    assert fitted(ACCURACY, evidence(y, p, copies=np.minimum(np.arange(1000), 600))).attainable
    y[600:] = 0
    assert not fitted(ACCURACY, evidence(y, p, copies=np.minimum(np.arange(1000), 600))).attainable


@pytest.mark.parametrize(("surest", "least_sure"), [(0.99, 0.51), (1, 0.999)])
def test_a_goal_is_found_wherever_the_probabilities_point(surest, least_sure):
    """The surest 240 of 400 answers are right, and the rest are coin flips. The model is too timid, or too bold."""
    y = np.r_[np.ones(240, int), np.arange(160) % 2]
    rows = evidence(y, least_sure + (surest - least_sure) * np.linspace(1, 0, 400) ** 8)
    figures = achieved(fitted(Decision(min_accuracy=0.98), rows), rows)
    assert (figures["answered"]["value"], figures["accuracy"]["value"]) == (0.6, 1)


@pytest.mark.parametrize("goal", [0.6, 0.9, 0.98])
@pytest.mark.parametrize("rows", [200, 1000, 8000])
def test_testing_every_threshold_runs_the_stated_risk_and_no_more(goal, rows):
    """The exact chance that some beginning of a list of answers proves an accuracy that is in truth just the goal."""
    most_mistakes = binom.ppf(threshold.risk_of_each_test(goal, rows), np.arange(1, rows + 1), 1 - goal).astype(int) - 1
    chances, proved = np.eye(1, most_mistakes.max() + 2)[0], 0.0  # of each number of mistakes so far
    for allowed in most_mistakes:
        chances = chances * goal + np.r_[0, chances[:-1]] * (1 - goal)
        proved += chances[: allowed + 1].sum()
        chances[: allowed + 1] = 0
    assert 0.025 < proved <= 0.05


def test_a_threshold_moves_only_its_own_class():
    probabilities = np.array([[0.5, 0.2, 0.3], [0.1, 0.6, 0.3]])
    low, high = (Rule("min_recall", 0.9, 1, threshold, True, 0.9) for threshold in (0.2, 0.7))
    many, y_pred = TARGET_KINDS["multiclass"], np.array([0, 1])
    assert low.apply(many, y_pred, probabilities).tolist() == [1, 1]
    assert high.apply(many, y_pred, probabilities).tolist() == [0, 2]
    several, y_pred = TARGET_KINDS["multilabel"], np.array([[1, 0, 0], [0, 1, 1]])
    assert low.apply(several, y_pred, probabilities).tolist() == [[1, 1, 0], [0, 1, 1]]
    assert confidence(several, y_pred, probabilities) == pytest.approx([0.5 * 0.8 * 0.7, 0.9 * 0.6 * 0.3])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_accuracy": 98}, "such as 0.95"),
        ({"min_recall": 0.9}, "Name that class"),
        ({"positive": "spam"}, "goes with min_precision"),
        ({"positive": "spam", "min_accuracy": 0.9}, "goes with min_precision"),
        ({"positive": "spam", "min_recall": 0.9, "min_precision": 0.9}, "one promise"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        Decision(**settings)


def test_the_class_is_found_as_people_and_yaml_spell_it():
    for written, classes in [("SPAM ", ["ham", "spam"]), (1, ["0", "1"]), (1.0, ["0", "1"]), (True, ["False", "True"])]:
        assert positive_class(Decision(positive=written, min_recall=0.9), classes, is_multilabel=False) == 1
    with pytest.raises(WordlabError, match="Did you mean 'spam'"):
        positive_class(Decision(positive="spm", min_recall=0.9), ["ham", "spam"], is_multilabel=False)
    with pytest.raises(WordlabError, match="one class for each text"):
        positive_class(ACCURACY, ["a", "b"], is_multilabel=True)
