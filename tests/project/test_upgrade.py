"""Projects that earlier releases made, ran and committed.

Each stored-*/ holds what git tracked, but for the plots. Release 0.1.0 wrote the same files as 0.2.0. For 0.3.0,
untracked.zip holds the stages' outputs up to `train`, and DVC's cache of them.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.live_project import Dvc, commit, git, replace_in
from tests.support.own_project import reviews, wordlab, write_table
from wordlab.project.pipeline_file import released_pipeline
from wordlab.project.scaffold import seed
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow
OWN_STAGE = """
  # Counts lines, for the appendix.
  lines:
    cmd: >-
      wc -l params.yaml
      > lines.txt
    deps: [params.yaml]   # no more
    outs: [lines.txt]
"""


either_release = pytest.mark.parametrize("stored", ["0.2", "0.3"], indirect=True)
with_outputs = pytest.mark.parametrize("stored", ["0.3"], indirect=True)


@pytest.fixture
def stored(request):
    return Path(__file__).with_name(f"stored-{getattr(request, 'param', '0.2')}")


@pytest.fixture
def old(stored, tmp_path, monkeypatch):
    for file in stored.rglob("*.in"):
        copy = tmp_path / "project" / file.relative_to(stored).with_suffix("").as_posix().replace("dot-", ".")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    monkeypatch.chdir(tmp_path / "project")
    shutil.copytree(seed(".dvc/plots"), ".dvc/plots")
    for archive in stored.glob("*.zip"):
        shutil.unpack_archive(archive)
    dvc = Dvc(monkeypatch, tmp_path)
    write_table(Path("reviews.csv"), reviews(36))
    git("init", "--quiet")
    commit()
    return dvc


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.parts[0] != ".git"}


@pytest.mark.parametrize("stage", [["fingerprint_code"], ["fingerprint", "mood"]])
def test_its_first_stages_say_what_to_do(old, stage):
    done = subprocess.run([sys.executable, "-m", f"wordlab.stages.{stage[0]}", *stage[1:]], capture_output=True)
    assert done.returncode == 1 and done.stderr.decode().strip().endswith("Run: wordlab upgrade")


@either_release
def test_it_upgrades_runs_and_compares_with_its_old_commit(old, stored):
    assert "Run: wordlab upgrade" in wordlab("add", "more", "reviews.csv", "--text", "Body", "--label", "Part").stderr
    git("checkout", ".")
    said = wordlab("upgrade").stdout
    assert all(f"{name}: " in said for name in ("dvc.yaml", ".gitignore", ".gitattributes"))
    released = released_pipeline(["download", "preprocess", "baselines", "tabulate"])
    assert yaml.safe_load(Path("dvc.yaml").read_text()) == yaml.safe_load(released)
    assert "evaluate@mood" in old("repro")
    (study,) = json.loads(wordlab("compare", "--json").stdout)["studies"]
    headline = json.loads((stored / "metrics/mood.json.in").read_text())["headline"]
    assert study["changes"][0]["a"] == headline[study["changes"][0]["metric"]] and study["changes"][0]["b"] > 0.5


@with_outputs
def test_its_model_and_counts_answer_before_any_stage_has_run_again(old):
    answer = wordlab("predict", "mood", "--lines", stdin="lovely sturdy\n").stdout
    Path("data/predictions/mood/march.csv").write_text("mine")
    wordlab("upgrade")
    after = wordlab("predict", "mood", "--lines", stdin="lovely sturdy\n")
    assert "good" in answer and (after.stdout, after.stderr) == (answer, "")
    assert "lovely" in wordlab("similar", "mood", "--text", "lovely").stdout
    assert sorted(path.name for path in Path("data/predictions/mood").iterdir()) == [".wordlab", "march.csv"]
    assert "evaluate@mood" in old("exp", "run")
    assert Path("data/predictions/mood/march.csv").read_text() == "mine"


@with_outputs
def test_a_colleague_without_the_original_file_upgrades_too(old):
    table = Path("data/corpora/mood/table.parquet").read_bytes()
    Path("reviews.csv").unlink()
    wordlab("upgrade")
    assert "read@mood" in old("repro", "train@mood")
    assert Path("data/corpora/mood/table.parquet").read_bytes() == table


@either_release
def test_the_users_own_stages_and_lines_stay_and_a_second_upgrade_changes_nothing(old):
    replace_in(
        "dvc.yaml", "        - data/search/${key}\n", "        - data/search/${key}\n        - words.py # mine\n"
    )
    stages = Path("dvc.yaml").read_text().partition("\n# No one stage's output")[0]
    Path("dvc.yaml").write_text(stages + OWN_STAGE + "metrics: [mine.json]\n")
    Path(".gitignore").write_text(Path(".gitignore").read_text() + "!/notes.md\n")
    Path("notes.md").write_text("mine")
    Path(".dvc/plots/curve.json").write_text("{}")
    wordlab("upgrade")

    text = Path("dvc.yaml").read_text()
    assert OWN_STAGE in text and "# mine" in text
    assert text.partition("stages:")[0] == released_pipeline().partition("stages:")[0]
    assert "words.py" in yaml.safe_load(text)["stages"]["train"]["do"]["deps"]
    assert yaml.safe_load(text)["metrics"] == ["metrics/summary.json", "mine.json"]
    assert git("ls-files", "--others", "--exclude-standard") == "notes.md\n"
    assert Path(".dvc/plots/curve.json").read_bytes() == seed(".dvc/plots/curve.json").read_bytes()
    assert Path(".dvc/plots/curve.json.old").read_text() == "{}"
    before = files()
    assert wordlab("upgrade").stdout == "The project is up to date.\n"
    assert files() == before


@pytest.mark.parametrize(
    ("old_text", "new_text", "message"),
    [("stages:", "stages: [", "cannot be read"), ("fingerprint ${key}", "fingerprint --pipeline 99", "later release")],
)
def test_a_refusal_changes_nothing(old, old_text, new_text, message):
    replace_in("dvc.yaml", old_text, new_text)
    before = files()
    with pytest.raises(WordlabError, match=message):
        wordlab("upgrade")
    assert files() == before


def test_a_new_project_needs_no_upgrade(dvc):
    assert wordlab("upgrade", "--quiet").stdout == ""
