"""`wordlab remove` leaves no text of a corpus behind, and takes nothing of the user's."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

from tests.support.live_project import commit, declare, git, replace_in
from tests.support.own_project import reviews, wordlab, write_table
from wordlab.pipeline.lock import Lock
from wordlab.runtime import store
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.load import load_params


def files_naming(name):
    return {path.as_posix() for path in Path().rglob("*") if name in str(path) and path.parts[0] != ".git"}


def files_holding(word):
    return {str(path) for path in Path().rglob("*") if path.is_file() and word.encode() in path.read_bytes()}


@pytest.mark.slow
def test_no_word_of_a_removed_corpus_stays_on_disk(dvc, monkeypatch):
    monkeypatch.delenv("WORDLAB_CACHE")
    write_table(Path("private.csv"), [[*row[:2], f"{row[2]} zebrafish", *row[3:]] for row in reviews(36, seed=1)])
    declare(mood="reviews.csv", secret="private.csv")
    dvc("repro")
    commit()
    Path("data/results/secret/notes.txt").write_text("mine")
    Path("data/corpora/.partial.secret").write_text("zebrafish")  # as a kill leaves it
    assert len(files_holding("zebrafish")) > 5

    said = wordlab("remove", "secret", stdin="y\n").stdout
    assert "private.csv" in said and "notes.txt" in said and "dvc gc --workspace" in said
    assert store.forget("secret") == 0
    left = {name for name in files_naming("secret") if "fingerprints" not in name}
    assert left == {"data/results/secret", "data/results/secret/notes.txt"}
    assert "secret" not in Path("dvc.lock").read_text() + Path("plots/dvc.yaml").read_text()
    assert list(json.loads(Path("metrics/summary.json").read_text())) == ["mood"]
    dvc("gc", "--workspace", "--force")
    assert files_holding("zebrafish") == {"private.csv"}
    assert dvc("repro") == {"report"} and store.forget("mood") > 0


@pytest.mark.slow
@pytest.mark.parametrize("notes", ["kept", "lost, as in a clone"])
def test_a_file_that_no_stage_wrote_stays_even_if_git_tracks_it(finished, notes):
    Path("data/raw/mood").mkdir(parents=True)
    mine = [Path("reviews.csv").rename("data/raw/mood/reviews.csv"), Path("plots/mood/mine.csv")]
    mine[1].write_text("mine")
    declare(mood=mine[0])
    git("add", "--force", *mine)
    commit()
    if notes != "kept":
        shutil.rmtree(".dvc/tmp/wordlab")
    wordlab("remove", "mood", "--yes")
    assert {path for path in map(Path, files_naming("mood")) if path.suffix in (".csv", ".png", ".json")} == set(mine)
    wordlab("remove", "mood", "--yes")  # now as a name that has left params.yaml
    assert all(path.exists() for path in mine)


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["n\n", "\n", ""])
def test_without_a_yes_nothing_is_removed(finished, answer):
    with pytest.raises(WordlabError, match="Nothing was removed"):
        wordlab("remove", "mood", stdin=answer)
    assert "mood" in load_params().studies and Path("data/models/mood/model.json").exists()


@pytest.mark.slow
def test_what_an_entry_deleted_by_hand_left_is_removed_too(finished):
    declare(other="reviews.csv")
    wordlab("remove", "mood", "--yes")
    assert not [name for name in files_naming("mood") if "fingerprints" not in name]
    assert list(Lock.of(Path()).stages) == ["fingerprint"] and list(load_params().studies) == ["other"]


@pytest.mark.slow
def test_a_study_alone_leaves_its_corpus_and_the_last_one_a_project_that_runs(finished):
    replace_in("params.yaml", "studies:\n  mood:", "studies:\n  second:")
    assert wordlab("remove", "second", "--yes").stdout.startswith("Removed the study second.")
    assert list(load_params().own_corpora) == ["mood"] and Path("data/corpora/mood/table.parquet").exists()
    wordlab("remove", "mood", "--yes")
    assert finished("repro") == {"report"} and Path("reviews.csv").exists()


@pytest.mark.parametrize("name", ["moods", "..", "summary"])
def test_another_name_is_refused(dvc, name):
    Path("metrics").mkdir()
    Path("metrics/summary.json").write_text("{}")
    with pytest.raises(WordlabError, match="no corpus or study.*Allowed: mood"):
        wordlab("remove", name, "--yes")


def test_a_built_in_corpus_takes_every_study_that_reads_it(tmp_path, monkeypatch):
    wordlab("init", tmp_path, "--studies", "imdb,lexicons,baselines,toxic")
    monkeypatch.chdir(tmp_path)
    wordlab("remove", "imdb", "--yes")
    assert load_params().study_names == ["toxic"] and set(load_params().corpora) == {"toxic", "sentiment"}
    assert not {"baselines", "tabulate"} & set(yaml.safe_load(Path("dvc.yaml").read_text())["stages"])
