"""The tutorial of docs/experiments.md, typed into a shell as it stands."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

import wordlab
from tests.support.docs import blocks
from tests.support.own_project import write_table

pytestmark = pytest.mark.slow

MOODS = {"good": ["lovely", "sturdy", "bright"], "bad": ["broken", "flimsy", "dim"]}
OWN_PARTS = """
from sklearn.linear_model import RidgeClassifier

def split(text):
    return text.split()

class Mine(RidgeClassifier):
    pass
"""


def signed_reviews():
    """Each signature is full of words of either mood, which drown the review's own."""
    chance = random.Random(0)
    for mood in list(MOODS) * 80:
        filler = [f"{chance.choice('bcdfg')}{chance.choice('aeiou')}{chance.choice('klmn')}" for _ in range(8)]
        signature = chance.sample([*MOODS["good"], *MOODS["bad"]], 4)
        yield [f"{' '.join(filler[:7])} {chance.choice(MOODS[mood])} {filler[7]}\n--\n{' '.join(signature)}", mood]


@pytest.fixture(scope="module")
def shell(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    environment = os.environ | {
        f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
    }
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment["DVC_SITE_CACHE_DIR"] = str(folder / "dvc-site")

    def run(script):
        done = subprocess.run(["bash", "-ec", script], cwd=run.root, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run.root = folder
    run("wordlab init project --empty")
    run.root = folder / "project"
    write_table(run.root / "reviews.csv", signed_reviews(), ["review", "mood"])
    run.outputs = [run(step) for step in blocks("experiments.md", "sh", "A first experiment")]
    return run


def accuracy(shell, revision):
    return json.loads(shell(f"git show {revision}:metrics/summary.json"))["reviews"]["accuracy"]


def test_it_ends_with_a_committed_winner_that_compare_calls_better(shell):
    _, tried, compared, _ = shell.outputs
    assert tried.count("min_df=") == 6 and "better" in compared
    assert accuracy(shell, "HEAD~") < 0.9 < accuracy(shell, "HEAD")
    assert shell("git status --porcelain") == "" and "my_code.py" in shell("git ls-files")


def test_the_model_runs_its_cleaning_step_only_where_that_is_allowed(shell):
    text = "lovely\n--\nbroken flimsy dim broken"
    write_table(shell.root / "new.csv", [[text]], ["review"])
    assert ",good," in shell("wordlab predict reviews new.csv")
    with pytest.raises(wordlab.WordlabError, match="my_code.without_signature.*allow_code=True"):
        wordlab.load(shell.root / "data/models/reviews")
    assert "my_code" not in sys.modules


def test_the_model_is_refused_while_its_cleaning_step_is_edited(shell):
    write_table(shell.root / "new.csv", [["lovely"]], ["review"])
    predict = "wordlab predict data/models/reviews new.csv --allow-code 2>&1 || true"
    assert "my_code is not as it was" in shell(f"echo 'without_signature = str.upper' >> my_code.py; {predict}")
    assert "not be read as the corpus was" in shell("wordlab similar reviews --text lovely 2>&1 || true")
    assert ",good," in shell(f"git checkout --quiet my_code.py; {predict}")


def test_an_experiment_in_a_temporary_copy_runs_the_edited_code(shell):
    # Now the step keeps the signature alone, and the tokeniser and the estimator are the user's too.
    (shell.root / "my_code.py").write_text(OWN_PARTS + "def without_signature(text):\n    return text.split('--')[1]\n")
    changes = (
        "-S studies.reviews.views.plain.tokens=my_code.split -S studies.reviews.recipes.tfidf_svm.kind=my_code.Mine"
    )
    shell(f"dvc exp run --temp --name edited {changes} -S +studies.reviews.search.keep_copies_together=false")
    commit = shell("git for-each-ref --format='%(objectname)' 'refs/exps/*/*/edited'").strip()
    assert accuracy(shell, commit) < 0.9
