import pickle

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import wordlab
from tests.support.themes import themed_texts
from wordlab import TopicModel

TEXTS, THEMES = themed_texts(90)


def topic_model(n_topics=None):
    return TopicModel(n_topics, encoder=None, language="en")


@pytest.fixture(scope="module")
def fitted():
    return topic_model().fit(TEXTS)


def test_it_finds_the_planted_topics(fitted):
    assert len(fitted.topics_) == 3 and set(fitted.predict(TEXTS)) == set(fitted.topics_)
    assert adjusted_rand_score(THEMES, fitted.predict(TEXTS)) == fitted.score(TEXTS, THEMES) == 1
    assert fitted.predict([None, "never seen"]).tolist() == ["", ""]
    assert fitted.scores_["coherence"] > 0


def test_it_is_pickled_and_saved_with_its_answers(fitted, tmp_path):
    fitted.save(tmp_path)
    answers = fitted.predict(TEXTS).tolist()
    assert (
        wordlab.load(tmp_path).predict(TEXTS) == pickle.loads(pickle.dumps(fitted)).predict(TEXTS).tolist() == answers
    )


def test_its_topics_are_features_for_another_model(fitted):
    assert np.array_equal(np.array(fitted.topics_)[fitted.transform(TEXTS).argmax(axis=1)], fitted.predict(TEXTS))
    assert topic_model(3).fit_transform(iter(TEXTS)).shape == (len(TEXTS), 3)
    assert make_pipeline(topic_model(3), LogisticRegression()).fit(TEXTS, THEMES).score(TEXTS, THEMES) == 1


def test_a_grid_finds_the_number_of_topics_without_labels():
    assert GridSearchCV(topic_model(), {"n_topics": [2, 3, 6]}, cv=2).fit(TEXTS).best_params_ == {"n_topics": 3}


def test_each_topic_has_one_of_at_most_twenty_themes():
    texts = themed_texts(360, 24)[0]
    model = topic_model().fit(texts)
    assert len(model.topics_) == len(model.themes_) == 24 and len(set(model.themes_)) <= 20
    expected = [model.themes_[model.topics_.index(topic)] for topic in model.predict(texts)]
    assert model.predict_theme([*texts, None]).tolist() == [*expected, ""]


def test_random_words_give_a_warning_and_no_topic():
    texts = [" ".join(f"word{n}" for n in row) for row in np.random.default_rng(0).integers(300, size=(150, 12))]
    with pytest.warns(UserWarning, match="No topics were found"):
        model = topic_model().fit(texts)
    assert model.topics_ == model.themes_ == [] and model.transform(texts).shape == (150, 0)
    assert set(model.predict(texts)) == set(model.predict_theme(texts)) == {""} and model.score(texts) == 0
