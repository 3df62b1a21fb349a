from collections import Counter

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from wordlab.replications.claims.ledger import ledger
from wordlab.replications.claims.published import published_claims
from wordlab.replications.claims.worked_examples import SENTENCES, worked_examples
from wordlab.runtime.files import write_json
from wordlab.runtime.layout import StudyPaths

NSMC = "accuracy of morphemes, tf-idf and logistic regression"


def rows(root, study, metrics, origin="real", private=False, **tables):
    folder = StudyPaths(study, root).results
    write_json(folder / "metrics.json", {"data": {"origin": origin, "private": private}} | metrics)
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines), "utf-8")
    return {row["claim"]: row for row in ledger(root, [study])}


def scored(accuracy):
    return {"systems": {"given": {name: {"accuracy": {"value": accuracy}} for name in ("ours", "published")}}}


def test_every_claim_is_distinct_and_can_be_settled_or_says_why_not():
    claims = published_claims()
    assert max(Counter((claim.study, claim.claim) for claim in claims).values()) == 1
    assert sum(claim.study == "baselines" for claim in claims) == 6 * 9
    for claim in claims:
        assert claim.source
        assert claim.incomparable or (claim.metric or claim.table or claim.example) and claim.reason


@pytest.mark.parametrize(
    ("accuracy", "origin", "verdict", "note"),
    [
        (0.872, "real", "reproduced", "off by 0.0100, tolerance 0.01"),
        (0.8721, "real", "differs", "likely reason: our morphemes"),
        (0.8519, "real", "differs", "likely reason"),
        (0.862, "subset", "not comparable", "subset"),
        (0.862, "made", "not comparable", "invented sample"),
    ],
)
def test_a_figures_verdict_follows_the_rule(tmp_path, accuracy, origin, verdict, note):
    row = rows(tmp_path, "nsmc", scored(accuracy), origin)[NSMC]
    assert (row["published"], row["ours"], row["verdict"]) == ("0.862", f"{accuracy:.4f}", verdict)
    assert note in row["note"]


def test_another_systems_score_is_never_reproduced(tmp_path):
    row = rows(tmp_path, "nsmc", scored(0.896))["accuracy of KoBERT"]
    assert (row["ours"], row["verdict"]) == ("0.8960", "not comparable")
    assert "invented sample" in rows(tmp_path, "nsmc", scored(0.896), "made")["accuracy of KoBERT"]["note"]


def test_a_table_cell_has_its_own_sets_origin_gap_and_spread(tmp_path):
    cells = {"CR": {"accuracy": 0.81, "std": 0.02}, "IMDB": {"accuracy": 0.8355, "std": None}}
    sets = {"CR": {"origin": "real", "protocol": "10 folds"}, "IMDB": {"origin": "subset"}}
    found = rows(tmp_path, "baselines", {"cells": {"MNB-uni": cells}, "sets": sets}, "subset")
    assert found["MNB-uni on CR"]["verdict"] == "reproduced"
    assert found["MNB-uni on CR"]["note"] == "off by 1.24, tolerance 1.3; mean of 10 folds, deviation 2.00"
    assert found["MNB-uni on IMDB"]["verdict"] == found["MNB-uni on MPQA"]["verdict"] == "not comparable"
    assert found["MNB-uni on MPQA"]["ours"] == ""


def test_a_topic_needs_every_word_and_numbers_stay_as_written(tmp_path):
    topics = {claim.claim[-1]: claim.published for claim in published_claims() if claim.claim.startswith("topic ")}
    ours = {"2": [*topics["2"], "beyond"], "3": [*topics["3"][1:], "other"]}
    lines = ["method,topic,term", *(f"published,{topic},{word}" for topic in ours for word in ours[topic])]
    found = rows(tmp_path, "topics", {}, topic_words=lines)
    assert found["topic 2"]["verdict"] == "reproduced"
    assert found["topic 2"]["ours"].endswith("00, use, bit, 03")
    assert (found["topic 3"]["verdict"], found["topic 3"]["note"][:8]) == ("differs", "14 of 15")


def test_authors_match_by_whole_names_among_the_first_five(tmp_path):
    names = ["James, Henry", "James, William", "Wister, Owen", "Burnetti, Al", "McFee, William", "Rinehart, Mary"]
    lines = ["system,label,towards,group", *(f'published,american,british,"{name}"' for name in names)]
    row = rows(tmp_path, "books", {}, rankings=lines)["most British Americans"]
    assert (row["verdict"], row["note"]) == ("reproduced", "3 of 5 shared, 50% required")


def test_removed_added_and_private_studies_have_no_rows(tmp_path):
    assert rows(tmp_path, "nsmc", scored(0.9), private=True) == {}
    assert rows(tmp_path, "reviews", scored(0.9)) == {}
    rows(tmp_path, "nsmc", scored(0.9))
    assert ledger(tmp_path, []) == []


def test_the_worked_examples_hold_even_beside_a_made_sample(tmp_path):
    found = rows(tmp_path, "books", {}, "made") | rows(tmp_path, "opinions", {}, "made")
    examples = [claim.claim for claim in published_claims() if claim.example]
    assert [found[claim]["verdict"] for claim in examples] == ["reproduced"] * 9
    vectors = TfidfVectorizer().fit_transform(SENTENCES)
    assert worked_examples()["cosine_2_3"] == pytest.approx((vectors @ vectors.T)[1, 2], abs=1e-6)
