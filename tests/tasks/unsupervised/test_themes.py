"""The method `graph`, themes, and corpora or texts in which there is nothing to find."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

import wordlab
from tests.support.encoders import tiny_encoder
from tests.support.themes import counted, themed_texts, trained
from wordlab.report.publish import publish
from wordlab.report.results import Results
from wordlab.report.summary import summary_text
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.similar import Finder
from wordlab.tasks.unsupervised.features import features
from wordlab.tasks.unsupervised.quality import modularity

GRAPH = {"method": "graph", "seeds": 2}


def nested_texts(families=4, kinds=6, each=15):
    """A text has words of its family and words of its kind within that family."""
    chance, kind_of = np.random.default_rng(0), np.arange(families * kinds * each) % (families * kinds)
    words = (
        [f"f{kind // kinds}w{n}" for n in chance.choice(8, 5)] + [f"k{kind}w{n}" for n in chance.choice(6, 5)]
        for kind in kind_of
    )
    return [" ".join(own) for own in words], kind_of


def random_texts(count, vocabulary=300, zipf=False):
    chance, shares = np.random.default_rng(count), 1 / np.arange(1, vocabulary + 1) ** zipf
    lengths = chance.integers(8, 25, count)
    return [" ".join(f"word{n}" for n in chance.choice(vocabulary, size, p=shares / shares.sum())) for size in lengths]


def members_by_row(outcome):
    members = outcome.details["members"]
    return members.set_index(members["id"].str[1:].astype(int)).sort_index()


@pytest.mark.slow
def test_topics_fall_into_themes_in_the_members_and_in_the_saved_model(tmp_path):
    texts, kinds = nested_texts()
    study = trained(tmp_path, "topics", texts, model=GRAPH)
    outcome, model = study.evaluate(), wordlab.load(study.paths.model)
    members = members_by_row(outcome)
    assert adjusted_rand_score(kinds, members["topic"]) == 1 and outcome.metrics["themes"] <= 20
    assert members.assign(family=kinds // 6).groupby("theme")["family"].nunique().max() == 1
    assert members.groupby("topic")["theme"].nunique().max() == 1
    answers = model.decide([*texts, ""])
    assert (answers.labels[-1], answers.themes[-1]) == (None, None)
    for names, column in ((answers.labels, "topic"), (answers.themes, "theme")):
        assert [int(name.partition(":")[0]) for name in names[:-1]] == members[column].tolist()
    for name, theme in zip(answers.themes, members["theme"], strict=False):
        own_words = " ".join(texts[row] for row in members.index[members["theme"] == theme]).split()
        assert set(name.partition(": ")[2].split(", ")) <= set(own_words)


@pytest.mark.slow
@pytest.mark.parametrize("model", [GRAPH, {"method": "lda", "topics": 30, "seeds": 1}])
def test_there_are_at_most_twenty_themes_and_the_largest_is_first(tmp_path, model):
    outcome = trained(tmp_path, "topics", themed_texts(450, 30)[0], model=model, search={"topics": [2, 40]}).evaluate()
    sizes = outcome.tables["topic_sizes"].groupby("theme")["documents"].sum()
    assert outcome.metrics["topics"] == 30 and 10 <= len(sizes) <= 20
    assert sizes.is_monotonic_decreasing and sizes.sum() == 450


@pytest.mark.slow
@pytest.mark.parametrize(("sweep", "fixed", "count"), [([2, 4], None, 4), ([9, 12], None, 9), ([], 11, 11)])
def test_the_sweep_bounds_the_number_and_the_model_can_fix_it(tmp_path, sweep, fixed, count):
    study = trained(
        tmp_path, "topics", themed_texts(300, 6)[0], model=GRAPH | {"topics": fixed}, search={"topics": sweep}
    )
    assert study.evaluate().metrics["topics"] == pytest.approx(count, abs=3 * (count == 9))


@pytest.mark.slow
def test_documents_outside_the_sample_get_their_topic(tmp_path):
    texts, labels = themed_texts(1300, 5)
    outcome = trained(tmp_path, "topics", texts, labels, model=GRAPH | {"sample": 1000}).evaluate()
    assert outcome.headline["ari"] == 1 and len(outcome.details["members"]) == 1300


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("texts", [themed_texts(3)[0] * 40, themed_texts(9)[0], [f"w{n // 2}" for n in range(40)]])
def test_repeated_few_or_unconnected_texts_get_topics_with_members(tmp_path, texts):
    outcome = trained(tmp_path, "topics", texts, model=GRAPH).evaluate()
    assert outcome.metrics["topics"] >= 2 and outcome.tables["topic_sizes"]["documents"].min() >= 3
    assert members_by_row(outcome).assign(text=texts).groupby("text")["topic"].nunique().max() == 1


@pytest.mark.slow
def test_threads_change_no_byte(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE_MB", "0")
    saved = []
    for threads in "13":
        monkeypatch.setenv("WORDLAB_THREADS", threads)
        study = trained(tmp_path / threads, "topics", themed_texts(600, 7)[0], model=GRAPH)
        saved.append((study.paths.model / "arrays.npz").read_bytes())
    assert saved[0] == saved[1]


def test_the_headline_prefers_the_true_topics_to_fragments_and_to_one_lump(tmp_path):
    study = counted(tmp_path, "topics", themed_texts(240, 4)[0])
    documents, rows = features(study, study.params.model), np.arange(240)
    assert modularity(documents, rows % 4) == pytest.approx(3 / 4)
    assert modularity(documents, rows * 0) == pytest.approx(0)
    assert modularity(documents, rows % 80) < 0.1


@pytest.mark.slow
@pytest.mark.parametrize("texts", [random_texts(150), random_texts(400, zipf=True), random_texts(300, 20_000)])
def test_random_words_get_a_note_and_no_topic(tmp_path, texts):
    study = trained(tmp_path, "topics", texts, model=GRAPH, recipes={"lda": {"method": "lda"}})
    outcome = study.evaluate()
    assert outcome.metrics["topics"] == 0 and outcome.details["members"].empty
    assert outcome.metrics["notes"][0].startswith("No topics were found")
    publish(study.paths, outcome, study.corpus.about, "Made", "topics")
    assert "No topics were found" in summary_text([Results(study.paths)])
    model = wordlab.load(study.paths.model)
    assert model.predict(texts[:2]) == [None, None] and "no topics" in model.caveats[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("texts", "model", "note"),
    [
        (random_texts(150), GRAPH | {"topics": 4}, "may mean nothing"),
        (random_texts(150), {"seeds": 1}, "may mean nothing"),
        (random_texts(40), GRAPH, "too few or too short"),
        ([f"answer{number % 5}" for number in range(200)], GRAPH, "too few or too short"),
    ],
)
def test_topics_that_may_be_chance_are_shown_with_a_note(tmp_path, texts, model, note):
    metrics = trained(tmp_path, "topics", texts, model=model, search={"topics": [2, 5]}).evaluate().metrics
    assert metrics["topics"] >= 2 and note in metrics["notes"][0]


def test_faint_topics_among_random_words_are_not_taken_for_chance(tmp_path):
    own = (" ".join(text.split()[:20:7]) for text in themed_texts(300)[0])
    texts = [f"{words} {noise}" for words, noise in zip(own, random_texts(300), strict=True)]
    metrics = trained(tmp_path, "topics", texts, model=GRAPH).evaluate().metrics
    assert metrics["topics"] >= 3 and not any("chance" in note or "random" in note for note in metrics["notes"])


@pytest.mark.slow
@pytest.mark.parametrize(("task", "model"), [("topics", GRAPH), ("clusters", {"seeds": 1})])
def test_a_text_that_the_encoder_cannot_read_has_no_group_and_is_like_no_other(tmp_path, task, model):
    views = {"words": {}, "meaning": {"encoder": str(tiny_encoder(tmp_path / "encoder"))}}
    subjects = ["good film " * 3, "bad cafe " * 3, "start end " * 3]
    readable = [f"{subjects[number % 3]} {chr(97 + number)}" for number in range(24)]
    unreadable = ["😀😀", "😡!", "👍 👍", "ขอบคุณมาก", "ขอบคุณมาก ok"]
    study = trained(tmp_path, task, readable + unreadable, views=views, model=model | {"view": "meaning"})
    outcome, saved = study.evaluate(), wordlab.load(study.paths.model)
    assert outcome.metrics[task] == 3 and members_by_row(outcome).index.tolist() == list(range(24))
    assert any(note.startswith("5 of 29 documents have no group") for note in outcome.metrics["notes"])
    assert saved.predict(unreadable) == [None] * 5
    assert None not in saved.predict(["good 👍 👍 👍 👍 👍", "好", "café", "?"])
    finder = Finder(study, "meaning")
    assert finder.like_text("🎉", 3) == finder.like_document("d24", 3) == []
    assert max(row for row, _ in finder.like_text("good film", 29)) < 24


def test_a_corpus_that_the_encoder_cannot_read_at_all_is_refused(tmp_path):
    views = {"words": {}, "meaning": {"encoder": str(tiny_encoder(tmp_path / "encoder"))}}
    texts = ["хороший фильм", "плохое кафе", "новый год"] * 6
    with pytest.raises(WordlabError, match="can read none of these texts"):
        trained(tmp_path, "topics", texts, views=views, model=GRAPH | {"view": "meaning"})
