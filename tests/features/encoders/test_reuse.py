"""A text goes through an encoder once, whichever way wordlab is used."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML
from sklearn.model_selection import GridSearchCV

from tests.support.own_project import reviews, run_stages, wordlab, write_table
from wordlab import TextClassifier
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER
from wordlab.runtime import store

pytestmark = pytest.mark.slow

ROWS = reviews(60)
TEXTS, LABELS = [row[2] for row in ROWS], [row[3] for row in ROWS]


@pytest.fixture(autouse=True)
def default_caches(folder, tmp_path, monkeypatch):
    monkeypatch.delenv("WORDLAB_CACHE")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "home")
    monkeypatch.chdir(tmp_path)
    store.clear_memory()


def holders(place, folder, text):
    vector = ENCODER.encoder(EncoderView(encoder=str(folder))).runner().encode([text]).tobytes()
    return [path for path in place.rglob("*") if path.is_file() and vector[:64] in path.read_bytes()]


def test_predict_and_score_reuse_the_projects_vectors_and_remove_wipes_them(folder, tmp_path, encoded, monkeypatch):
    wordlab("init", "project", "--empty")
    monkeypatch.chdir("project")
    write_table(Path("r.csv"), ROWS)
    wordlab("add", "mood", "r.csv", "--text", "body", "--label", "mood", "--encoder", folder)
    params = YAML().load(Path("params.yaml"))
    params["studies"]["mood"].update(model={"view": "meaning", "kind": "discriminant"}, search={})
    YAML().dump(params, Path("params.yaml"))
    run_stages("mood")
    assert Path("data/models/mood/views/meaning").is_dir()

    new = reviews(1, seed=9)
    write_table(Path("new.csv"), [*ROWS, *new])
    encoded.clear()
    for command in ("predict", "score"):
        store.clear_memory()  # each command is a process of its own
        wordlab(command, "mood", "new.csv")
    assert encoded == [new[0][2]]

    assert holders(Path(".cache"), folder, TEXTS[0]) and holders(Path(".cache"), folder, new[0][2])
    wordlab("remove", "mood", "--yes")
    assert not holders(tmp_path, folder, TEXTS[0]) and not holders(tmp_path, folder, new[0][2])


def test_a_grid_search_encodes_each_text_once_and_writes_no_vector(folder, tmp_path, encoded):
    grid = {"language": ["english", "french"]}
    GridSearchCV(TextClassifier(encoder=folder), grid, cv=2, error_score="raise").fit(TEXTS, LABELS)
    assert set(TEXTS) <= set(encoded)
    assert len(encoded) == len(set(encoded))
    assert not holders(tmp_path, folder, TEXTS[0])
