"""No text of the user's reaches git, whatever they add or stash."""

import shutil
from pathlib import Path

import pytest

from tests.support.live_project import commit, declare, git, git_objects, replace_in
from tests.support.own_project import reviews, wordlab, write_table
from wordlab.pipeline.outputs import check_output

CHECKOUT = Path(__file__).parents[2]
TEXTS = ["to label.csv", "notes.md", "mail/12345", "data/x.jsonl", "data/code/a.py", "metrics/x.csv", "plots/x.csv"]


def untracked(names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("zebrafish")
    return set(git("ls-files", "--others", "--exclude-standard").splitlines())


def test_a_project_tracks_only_its_own_files_and_the_users_code(dvc):
    code = {"my_code.py", "steps/clean.py", "README.md", "data/big.csv.dvc", "docs/results.md"}
    assert untracked([*TEXTS, *code, "docs/letter.txt", ".venv/lib/x.py", "look.ipynb"]) == code


def test_the_checkout_ignores_texts_outside_its_tracked_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    git("init", "--quiet")
    shutil.copy(CHECKOUT / ".gitignore", ".")
    own = {"tests/inputs/a.csv", "data/samples/a/b.txt", "docs/new.md", "wordlab/report/page.html"}
    assert untracked([*TEXTS, *own, "wordlab/__pycache__/a.pyc"]) == own | {".gitignore"}


@pytest.mark.slow
def test_adding_all_and_applying_an_experiment_leak_nothing(finished):
    write_table(Path("new.csv"), [["zebrafish", "zebrafish lamp"]], ["id", "Body"])
    wordlab("predict", "mood", "new.csv", "--output", "labelled.csv")
    finished("exp", "run", "--name", "one", "-S", "studies.mood.model.alpha=2", "train@mood")
    git("reset", "--hard")
    finished("exp", "apply", "one")
    Path("reviews.csv").rename("renamed.csv")
    commit()
    assert b"zebrafish" not in git_objects() and b"martini" not in git_objects()
    assert "zebrafish" in Path("labelled.csv").read_text()


def test_a_run_makes_git_ignore_a_corpus_that_was_declared_by_hand(dvc, capsys):
    Path(".gitignore").write_text("/data/\n/.cache/\n")
    declare(mood=write_table(Path("other.csv"), reviews(30)))
    Path("reviews.csv").unlink()
    dvc("repro", "read@mood")
    assert "Added other.csv to .gitignore" in capsys.readouterr().err
    commit()
    assert b"martini" not in git_objects()


@pytest.mark.slow
@pytest.mark.parametrize("temporary", [False, True])
def test_code_that_git_does_not_track_yet_is_named(dvc, capsys, temporary):
    Path("untracked_steps.py").write_text("def shout(text):\n    return text.upper()\n")
    replace_in("params.yaml", "label: [Mood]", "label: [Mood], clean: {steps: [untracked_steps.shout]}")
    if temporary:
        with pytest.raises(ValueError, match="lacks untracked_steps.py.*git add untracked_steps.py"):
            dvc("exp", "run", "--temp", "fingerprint")
    else:
        dvc("repro", "fingerprint")
        assert "git add untracked_steps.py" in capsys.readouterr().err


def test_an_output_beside_a_project_in_a_larger_repository_is_ignored(tmp_path, monkeypatch):
    git("init", "--quiet", tmp_path)
    wordlab("init", tmp_path / "lab", "--empty")
    monkeypatch.chdir(tmp_path / "lab")
    check_output(Path("../page.html"))
    (tmp_path / "page.html").write_text("a customer's words")
    assert "page.html" not in git("status", "--porcelain")
