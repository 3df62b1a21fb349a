"""Topic and clustering studies, from counts to published results."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import wordlab
from tests.support.encoders import tiny_encoder
from tests.support.themes import counted, themed_texts, trained
from wordlab.report.publish import publish
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json
from wordlab.runtime.rounding import rounded
from wordlab.tasks.load import check_params
from wordlab.tasks.similar import Finder
from wordlab.tasks.unsupervised import fitting as groupings
from wordlab.tasks.unsupervised.evaluation import clusters
from wordlab.tasks.unsupervised.evaluation.systems import seed_interval
from wordlab.tasks.unsupervised.features import features

pytestmark = pytest.mark.slow

both_tasks = pytest.mark.parametrize("task", ["topics", "clusters"])
TEXTS, LABELS = themed_texts(45)


def fitted_bytes(study):
    folders = study.paths.search, study.paths.model, study.paths.predictions
    return {path.relative_to(study.root): path.read_bytes() for folder in folders for path in folder.glob("*.*")}


def test_a_topic_study_reports_every_method(tmp_path):
    recipes = {name: {"method": name, "seeds": 2} for name in ("lda", "nmf", "lsa")}
    recipes["published"] = {"method": "sklearn_lda", "topics": 4, "max_features": 20, "seeds": 1}
    texts, labels = [*TEXTS, ""], [*LABELS, "theme0"]
    study = trained(tmp_path, "topics", texts, labels, model={"topics": 3}, search={"topics": [2, 99]}, recipes=recipes)
    outcome = study.evaluate()
    assert list(outcome.headline) == ["ari", "nmi"]
    assert outcome.headline["nmi"] == pytest.approx(np.mean(outcome.metrics["by_seed"]["nmi"]))
    assert outcome.headline["nmi"] > 0.9
    assert outcome.metrics["matrices"]["published"]["columns"] == 20
    assert "1 of 46 documents" in outcome.metrics["notes"][0]
    assert outcome.tables["methods"]["method"].tolist() == ["ours", *recipes]
    assert outcome.tables["methods"]["stability"].isna().tolist() == [False] * 4 + [True]
    assert outcome.tables["sweep"]["topics"].tolist() == [2, 3]
    assert outcome.tables["topic_sizes"]["share"].tolist() == [1 / 3] * 3
    words = outcome.word_tables["topic_words"]
    assert words.groupby("method", sort=False)["topic"].nunique().tolist() == [3, 3, 3, 3, 4]
    leaders = words.query("method == 'ours' and rank == 1").set_index("topic")["term"]
    typical = outcome.details["typical"]
    assert len(typical) == 9
    assert all(
        row.text == texts[int(row.id[1:])] and row.text[:2] == leaders[row.topic][:2] for row in typical.itertuples()
    )
    assert "d45" not in set(outcome.details["members"]["id"])


def test_a_clustering_study_maps_and_compares_its_documents(tmp_path):
    outcome = trained(tmp_path, "clusters", TEXTS, LABELS, evaluate={"words": 4, "neighbours": 2}).evaluate()
    assert outcome.headline["ari"] == 1
    assert outcome.tables["silhouette"]["k"].tolist() == [2, 3, 4, 6, 8, 12]
    assert len(outcome.word_tables["cluster_terms"]) == 3 * 4
    places = outcome.word_tables["map"].groupby("cluster")[["x", "y"]]
    assert places.std().to_numpy().max() < 0.25 * places.mean().std().min()
    cosines = outcome.word_tables["similarity"].query("a != b").sort_values("cosine", ascending=False)
    best = outcome.details["neighbours"].query("rank == 1").set_index("id")["cosine"]
    pd.testing.assert_series_equal(cosines.groupby("a")["cosine"].max(), best.sort_index(), check_names=False)


def test_a_large_corpus_is_sampled_and_has_no_heat_map(tmp_path, monkeypatch):
    monkeypatch.setattr(clusters, "PAIRED_DOCUMENTS", 25)
    outcome = trained(tmp_path, "clusters", themed_texts(90)[0], search={"clusters": [3]}).evaluate()
    assert len(outcome.word_tables["map"]) == outcome.details["neighbours"]["id"].nunique() == 25
    assert len(outcome.details["members"]) == 90
    assert "similarity" not in outcome.word_tables
    assert any("sample of 25" in note for note in outcome.metrics["notes"])


@both_tasks
def test_defaults_find_the_number_of_themes_in_twenty_unlabelled_documents(tmp_path, task):
    study = trained(tmp_path, task, TEXTS[:20])
    outcome = study.evaluate()
    assert list(outcome.headline) == ["modularity" if task == "topics" else "silhouette"]
    assert outcome.metrics[task] == 3
    publish(study.paths, outcome, study.corpus.about, "Made", task)
    assert read_json(study.paths.metrics)["headline"] == rounded(outcome.headline)
    assert "t0w" not in study.paths.metrics.read_text()


@pytest.mark.parametrize(
    ("task", "method"), [("clusters", "kmeans"), *(("topics", m) for m in ("mixture", "lda", "nmf"))]
)
def test_a_saved_model_gives_old_and_new_texts_their_group(tmp_path, task, method):
    study = trained(tmp_path, task, TEXTS, model={task: 3, "method": method, "seeds": 1}, search={task: []})
    members = study.evaluate().details["members"].set_index("id")[task[:-1]]
    model = wordlab.load(study.paths.model)
    assert model.predict(TEXTS) == [model.classes[members[f"d{number}"]] for number in range(len(TEXTS))]
    answers = model.decide(["t1w3<br>t1w7", "", "never seen"])
    assert answers.labels[0].startswith(f"{members['d1']}: t1w") and answers.labels[1:] == [None, None]
    assert answers.empty.tolist() == [False, True, False] and 0 < answers.confidence[0] < 1


@both_tasks
def test_an_encoder_groups_the_texts_and_their_words_describe_them(tmp_path, task):
    views = {"words": {}, "meaning": {"encoder": str(tiny_encoder(tmp_path / "encoder"))}}
    themes = ["good film " * 3, "bad cafe " * 3, "start end " * 3]
    texts = [*(f"{themes[number % 3]} {chr(97 + number)}" for number in range(24)), " "]
    study = trained(tmp_path, task, texts, [*LABELS[:24], "theme0"], views=views, model={"view": "meaning", "seeds": 2})
    outcome = study.evaluate()
    assert outcome.metrics[task] == 3 and len(outcome.details["members"]) == 24
    assert set(outcome.details["typical"].groupby(task[:-1])["text"].agg(lambda own: len({t[:8] for t in own}))) == {1}
    labels = wordlab.load(study.paths.model).predict(["cafe bad", "film good", ""])
    assert labels[0].endswith(": bad, cafe") and labels[1].endswith(": film, good") and labels[2] is None
    assert {row % 3 for row, _ in Finder(study).like_text("cafe bad", 5)} == {1}


def test_dozens_of_themes_are_found_and_the_sweep_then_stops(tmp_path):
    study = trained(tmp_path, "topics", themed_texts(480, themes=32)[0], model={"seeds": 1})
    search = read_json(study.paths.search / "search.json")
    assert (search["chosen"], search["sizes"][-1]) == (32, 64)


def test_a_model_of_an_earlier_release_says_how_to_get_one_that_predicts(tmp_path):
    (tmp_path / "model.json").write_text('{"format": 1, "task": "topics"}')
    with pytest.raises(WordlabError, match="train the study again"):
        wordlab.load(tmp_path)


@both_tasks
def test_labels_and_threads_change_no_fitted_byte(tmp_path, task, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE_MB", "0")
    found = []
    for threads, labels in (("1", LABELS), ("3", None)):
        monkeypatch.setenv("WORDLAB_THREADS", threads)
        found.append(fitted_bytes(trained(tmp_path / threads, task, TEXTS, labels, search={task: [2, 5]})))
    assert found[0] == found[1]


@both_tasks
def test_a_wider_sweep_fits_only_the_new_number_and_gives_the_bytes_of_a_cold_one(tmp_path, task, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path / "cache"))
    fit, sizes = groupings._fit, []
    monkeypatch.setattr(groupings, "_fit", lambda job, documents: sizes.append(job[2]) or fit(job, documents))

    def run(folder, sweep, texts=TEXTS):
        sizes.clear()
        return fitted_bytes(trained(tmp_path / folder, task, texts, LABELS, model={task: 3}, search={task: sweep}))

    run("first", [2])
    warm = run("wider", [2, 5])
    assert sizes == [5]
    run("edited", [2, 5], [TEXTS[1], *TEXTS[1:]])
    assert set(sizes) == {2, 3, 5}
    monkeypatch.setenv("WORDLAB_CACHE_MB", "0")
    assert run("cold", [2, 5]) == warm


def test_min_groups_drops_a_term_that_one_group_uses(tmp_path):
    study = counted(tmp_path, "clusters", ["ours both", "both", "ours", "rare"], model={"min_groups": 2})
    assert features(study, study.params.model).terms.tolist() == ["both"]


def test_no_fit_is_made_twice(tmp_path, monkeypatch):
    fits, fit = [], groupings.fit_grouping
    monkeypatch.setattr(groupings, "fit_grouping", lambda X, how, *job: fits.append(job) or fit(X, how, *job))
    trained(tmp_path, "topics", TEXTS, model={"topics": 3, "seeds": 2}, search={"topics": [2, 3]}).evaluate()
    assert sorted(fits) == [(2, 0), (3, 0), (3, 1)]


@both_tasks
@pytest.mark.parametrize(
    ("texts", "model", "message"),
    [
        (TEXTS[:5], {}, "search: . documents with .* too few for 2"),
        (TEXTS[:9], {"size": 9}, r"studies\.made\.model: 9 documents"),
        (["", "?"] * 9, {}, "No term of view 'words'"),
        (["the same words"] * 18, {}, "No term of view 'words'"),
    ],
)
def test_too_little_text_is_explained(tmp_path, task, texts, model, message):
    with pytest.raises(WordlabError, match=message):
        trained(tmp_path, task, texts, model={task: model.get("size")})


@both_tasks
@pytest.mark.filterwarnings("error")
def test_more_groups_than_distinct_texts_leaves_some_empty(tmp_path, task):
    study = trained(tmp_path, task, TEXTS[:3] * 8, LABELS[:3] * 8, model={task: 5})
    outcome = study.evaluate()
    assert next(iter(outcome.headline.values())) == pytest.approx(1)
    publish(study.paths, outcome, study.corpus.about, "Made", task)


@both_tasks
def test_pairs_of_characters_serve_a_language_without_spaces(tmp_path, task):
    texts = ["".join(chr(0x4E00 + 40 * int(word[1]) + int(word[3:])) * 2 for word in text.split()) for text in TEXTS]
    views = {"words": {"tokens": "char", "ngrams": [2, 2]}}
    outcome = trained(tmp_path, task, texts, LABELS, views=views, model={task: 3}, search={task: []}).evaluate()
    assert next(iter(outcome.headline.values())) == pytest.approx(1)


def test_the_interval_over_seeds_is_students():
    values = pd.Series([0.5, 0.55, 0.6, 0.52])
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert seed_interval(values) == pytest.approx({"low": expected.low, "high": expected.high})


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"model": {"view": "word"}}, r"(?s)studies\.made\.model\.view.*Did you mean 'words'"),
        ({"model": {"topic": 3}}, r"(?s)studies\.made\.model\.topic.*Did you mean 'topics'"),
        ({"recipes": {"old": {"method": "ldaa"}}}, r"(?s)recipes\.old\.method.*Did you mean 'lda'"),
        ({"recipes": {"ours": {}}}, "Choose another"),
        ({"search": {"topics": []}}, "Give some numbers"),
    ],
)
def test_a_wrong_parameter_is_named(section, message):
    study = {"task": "topics", "corpus": "made", "views": {"words": {}}} | section
    with pytest.raises(WordlabError, match=message):
        check_params({"own_corpora": {"made": {"path": "made.csv"}}, "studies": {"made": study}})
