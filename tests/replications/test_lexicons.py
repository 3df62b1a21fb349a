import random
import zipfile

import numpy as np
import pytest
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from tests.support.supervised import counted
from wordlab.metrics.predictions import Predictions
from wordlab.replications.lexicons.scores import SENTIWORDNET_MEMBER, read_sentiwordnet, vader_scores
from wordlab.replications.lexicons.systems import lexicon_outputs
from wordlab.runtime.errors import WordlabError

# Invented scores, in SentiWordNet's format.
ENTRIES = """# POS\tID\tPosScore\tNegScore\tSynsetTerms\tGloss
a\t01\t0.75\t0\tgood#1 lovely#1\tpleasing
n\t02\t0.25\t0\tgood#1\ta benefit
a\t03\t0\t1\tgood#2 awful#1\ta rarer sense of good
n\t04\t0.125\t0.625\tdisaster#1\ta ruin
\t\t\t\t#\t
"""
TEXTS = ["An awful plot.", "never scored", "A good, lovely film!", "Two disasters", ""]
RULE_WORDS = (
    "good BAD great no not never so this least at very kind of sort but or nor without doubt the bomb shit "
    "yeah right bad ass kiss death to die for heart beating barely film ! :) 😀"
)


def write_lexicon(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(SENTIWORDNET_MEMBER, ENTRIES)
    return path


def held_out(classes):
    rows = np.array([2, 0, 3, 4])
    return Predictions("binary", classes, "given", rows, 0 * rows, 0 * rows, {})


@pytest.fixture
def study(tmp_path):
    rows = [{"id": str(n), "text": text, "labels": ["negative"]} for n, text in enumerate(TEXTS)]
    return counted(tmp_path, rows, views={"words": {}}, search={}, evaluate={"lexicons": ["vader", "sentiwordnet"]})


def test_the_faster_vader_gives_the_librarys_scores():
    draw, reference = random.Random(0), SentimentIntensityAnalyzer()
    texts = [" ".join(draw.choices(RULE_WORDS.split(), k=draw.randrange(14))) for _ in range(4000)]
    texts += ["it was the bomb and to die for", "a film that is the kiss of death"]
    assert vader_scores(texts) == [reference.polarity_scores(text)["compound"] for text in texts]


def test_a_lemma_scores_the_mean_of_its_first_senses(tmp_path):
    lexicon = read_sentiwordnet(write_lexicon(tmp_path / "s.zip"))
    assert lexicon == {"good": 0.5, "lovely": 0.75, "awful": -1, "disaster": -0.5}


def test_outputs_follow_the_held_out_rows_and_the_order_of_the_classes(study):
    (study.corpus.folder / "side_files").mkdir()
    write_lexicon(study.corpus.folder / "side_files/sentiwordnet.zip")
    outputs = lexicon_outputs(study, held_out(["negative", "positive"]), ["vader", "sentiwordnet"])
    assert outputs["sentiwordnet"].scores[:, 1].tolist() == [1.25, -1, -0.5, 0]
    assert outputs["vader"].y_pred.tolist() == outputs["sentiwordnet"].y_pred.tolist() == [1, 0, 0, 0]
    turned = lexicon_outputs(study, held_out(["good", "poor"]), ["vader", "sentiwordnet"])["vader"]
    assert turned.y_pred.tolist() == [0, 1, 1, 1]
    np.testing.assert_array_equal(turned.scores, outputs["vader"].scores[:, ::-1])


def test_sentiwordnet_is_left_out_when_the_corpus_lacks_it(study):
    assert list(lexicon_outputs(study, held_out(["negative", "positive"]), ["vader", "sentiwordnet"])) == ["vader"]


def test_classes_that_name_no_sentiment_are_refused(study):
    with pytest.raises(WordlabError, match="one of them named positive"):
        lexicon_outputs(study, held_out(["cat", "dog"]), ["vader", "sentiwordnet"])


def test_a_damaged_lexicon_is_named(tmp_path):
    (tmp_path / "s.zip").write_text("<html>")
    with pytest.raises(WordlabError, match="s.zip is not a zip file"):
        read_sentiwordnet(tmp_path / "s.zip")
