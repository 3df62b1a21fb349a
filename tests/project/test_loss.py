"""No command and no run deletes or replaces a file of the user's."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from dvc.repo import Repo
from dvc.schema import COMPILED_LOCKFILE_SCHEMA

from tests.support.live_project import LABELLED, commit, declare, git
from tests.support.own_project import reviews, wordlab, write_table
from wordlab.params.own import PATH_KEYS
from wordlab.pipeline.freshness import Workspace
from wordlab.pipeline.lock import Lock
from wordlab.pipeline.lock_repair import repair_lock
from wordlab.pipeline.stage_settings import INPUT_KEYS
from wordlab.pipeline.visible_results import show_to_dvc
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.written import LITTER
from wordlab.tasks.load import load_params

pytestmark = pytest.mark.slow
SAVED_BY_PEOPLE = ["likely_wrong_labels fixed.csv", "confusion.xlsx", "mine/words.csv"]
WHERE_NEW_WRITES = [
    "data/corpora/new/about.json",
    "data/models/new/views/b.txt",
    "plots/new/mine.png",
    "metrics/new.json",
]


def put(path, text="mine"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    return Path(path)


def test_add_refuses_a_name_whose_stages_would_delete_another_corpus(dvc):
    Path("data/results/new").mkdir(parents=True)
    wordlab("add", "old", write_table(Path("data/results/new/2025.csv"), reviews(30)), *LABELLED)
    with pytest.raises(WordlabError, match="data/results/new"):
        wordlab("add", "new", "reviews.csv", *LABELLED)
    assert "new" not in load_params().studies


@pytest.mark.parametrize("path", WHERE_NEW_WRITES)
def test_a_file_where_a_new_study_would_write_stops_add_and_the_run(dvc, path):
    put(path)
    with pytest.raises(WordlabError, match=f"did not write {path}"):
        wordlab("add", "new", "reviews.csv", *LABELLED)
    declare(new="reviews.csv")  # as by hand
    with pytest.raises(WordlabError, match=f"did not write {path}"):
        dvc("repro")
    assert Path(path).read_text() == "mine"


def test_a_file_beside_a_stages_outputs_outlives_every_kind_of_run(finished):
    folders = ("corpora", "counts", "search", "models", "predictions")
    mine = [put(f"data/{folder}/mood/{name}") for folder in folders for name in ("march.csv", "old/model.json")]
    assert finished("repro") == set()
    assert wordlab("predict", "mood", "--lines", stdin="lovely\n").stderr == ""
    assert "train@mood" in finished("exp", "run", "--name", "one", "-S", "studies.mood.model.alpha=9")
    git("checkout", "HEAD", ".")
    finished("checkout", "--force")
    finished("exp", "apply", "one")
    assert "read@mood" in finished("repro", "--force", "train@mood")
    assert [file.read_text() for file in mine] == ["mine"] * len(mine)


@pytest.mark.parametrize("path", ["plots/mood/march.csv", *(f"data/results/mood/{name}" for name in SAVED_BY_PEOPLE)])
def test_a_file_inside_an_output_outlives_a_checkout_and_stops_the_run(finished, path):
    put(path)
    finished("checkout", "--force")
    assert Workspace(Path()).holds("evaluate@mood", Path("data/results/mood"))
    with pytest.raises(WordlabError, match=f"did not write {path}"):
        finished("exp", "run", "--force")
    assert Path(path).read_text() == "mine"


def test_uncommitted_edits_to_a_tracked_file_inside_an_output_stop_the_run(finished):
    put("plots/mood/mine.csv")
    commit()
    put("plots/mood/mine.csv", "edited")
    with pytest.raises(WordlabError, match="did not write plots/mood/mine.csv"):
        finished("repro")
    assert Path("plots/mood/mine.csv").read_text() == "edited"


def test_dvc_keeps_every_result_also_one_that_a_plug_in_adds(finished, capsys):
    results = Path("data/results/mood")
    names = {path.name for path in results.iterdir()}
    shutil.rmtree(results)
    finished("checkout")
    assert {path.name for path in results.iterdir()} == names and git("status", "--porcelain") == ""
    put(results / "export.xlsx")
    show_to_dvc(results)
    assert "added export.xlsx to .dvcignore" in capsys.readouterr().err
    with Repo() as repo:
        assert not repo.dvcignore.is_ignored_file(str((results / "export.xlsx").absolute()))


def test_a_corpus_declared_inside_an_output_stops_the_run(finished):
    declare(mood="reviews.csv", again="data/corpora/mood/table.parquet")
    with pytest.raises(WordlabError, match="writes and deletes data/corpora/mood"):
        finished("repro")


def test_outputs_that_dvc_had_no_time_to_record_are_not_taken_for_the_users(dvc):
    from stages import read

    read.main("mood")
    assert dvc("repro", "read@mood") == {"read@mood"}


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("data/predictions/mood/march.csv", "would be lost"),
        ("plots/march.csv", "would be lost"),
        ("reviews.csv", "Corpus mood is read from"),
        ("link.csv", "Corpus mood is read from"),
        ("new.csv", "replace the input"),
        ("params.yaml", "project's own files"),
        ("labels/mood.jsonl", "project's own files"),
    ],
)
def test_an_output_never_lands_on_a_corpus_or_where_a_run_deletes(finished, output, message):
    Path("link.csv").symlink_to("reviews.csv")
    write_table(Path("new.csv"), reviews(3))
    before = Path(output).exists() and Path(output).read_bytes()
    with pytest.raises(WordlabError, match=message):
        wordlab("predict", "mood", "new.csv", "--output", output)
    assert (Path(output).exists() and Path(output).read_bytes()) == before


def test_the_guard_holds_from_outside_the_project(finished, monkeypatch):
    monkeypatch.chdir("..")
    with pytest.raises(WordlabError, match="Corpus mood is read from"):
        wordlab("predict", "project/data/models/mood", "--output", "project/reviews.csv", stdin="lovely\n")


def test_the_guards_know_every_input_of_a_corpus():
    assert INPUT_KEYS == PATH_KEYS


def test_three_adds_at_once_all_survive(dvc):
    command = [sys.executable, "-c", "from wordlab.cli.main import main; main()", "add"]
    adding = [subprocess.Popen([*command, name, "reviews.csv", *LABELLED]) for name in "abc"]
    assert [process.wait() for process in adding] == [0, 0, 0]
    assert set(load_params().studies) == {"mood", "a", "b", "c"}


def test_a_lock_cut_at_any_place_is_mended(finished):
    whole = Path("dvc.lock").read_text()
    stages = Lock.of(Path()).stages
    for end in range(0, len(whole), 197):
        Path("dvc.lock").write_text(whole[:end])
        repair_lock(Path())
        COMPILED_LOCKFILE_SCHEMA(yaml.load(Path("dvc.lock").read_text(), yaml.CSafeLoader))
        assert whole[:end].endswith("\n") or Lock.of(Path()).stages == stages


def test_upgrade_recovers_from_a_kill_even_with_no_committed_lock(finished):
    git("rm", "--cached", "--quiet", "dvc.lock")
    git("commit", "--quiet", "--message", "Without the lock")
    whole = Path("dvc.lock").read_text()
    Path("dvc.lock").write_text(whole[: whole.index("  train@mood:") + 70])
    Path(".dvc/tmp/rwlock").write_text('{"wri')
    assert "dvc.lock: was damaged" in wordlab("upgrade").stdout
    assert finished("repro") <= {"search@mood", "train@mood", "evaluate@mood", "report"}
    assert Path("dvc.lock").read_text() == whole


def test_a_file_managers_litter_reruns_nothing(finished):
    assert set(LITTER) <= set(Path(".dvcignore").read_text().split())
    for folder in ("data/corpora/mood", "data/models/mood", "plots/mood", "data/fingerprints"):
        put(f"{folder}/.DS_Store")
    assert wordlab("predict", "mood", "--lines", stdin="lovely\n").stderr == ""
    assert finished("repro", "evaluate@mood") == set()
    assert git("status", "--porcelain") == ""
