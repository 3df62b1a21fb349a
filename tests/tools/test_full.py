"""`make full`, on a copy of the checkout that keeps one small study and reads a mirror folder."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tools import full
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json

CHECKOUT = Path(__file__).parents[2]
MIRROR = "data/samples/books"


def planned(*arguments):
    command = ["make", "--dry-run", "--always-make", *arguments]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=True).stdout


def test_the_korean_analyser_is_installed_only_where_it_is_needed():
    runs = [["repro"], ["full", "STUDY=books"], ["full"], ["full", "STUDY=nsmc"], ["test"]]
    assert ["[korean]" in planned(*run) for run in runs] == [False, False, True, True, True]


def test_make_passes_its_settings_on():
    assert '--mirror "a b" --study "books" --books "9"' in planned("full", "MIRROR=a b", "STUDY=books", "BOOKS=9")


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in full.COPIED:
        Path(name).parent.mkdir(exist_ok=True)
        (shutil.copytree if (CHECKOUT / name).is_dir() else shutil.copy2)(CHECKOUT / name, name)
    values = YAML().load(CHECKOUT / "params.yaml")
    study = values["studies"]["books"]
    study["views"], study["search"]["grid"], study["recipes"] = {"words": {"tokens": "words"}}, [], {}
    values["corpora"], values["studies"] = {"books": values["corpora"]["books"]}, {"books": study}
    del values["baselines"]
    YAML().dump(values, Path("params.yaml"))
    pipeline = YAML().load(Path("dvc.yaml"))
    del pipeline["stages"]["baselines"], pipeline["stages"]["tabulate"]
    YAML().dump(pipeline, Path("dvc.yaml"))
    subprocess.run("git init --quiet && git add --all", shell=True, check=True)


def changed_files():
    command = ["git", "ls-files", "--modified", "--others", "--exclude-standard"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()


def test_a_full_run_changes_only_the_results_page_and_a_second_redoes_nothing(checkout, capfd):
    full.run_full(MIRROR)
    assert sum(read_json(full.COPY / "metrics/books.json")["matched"].values()) == 70
    assert "books=subset" in (page := full.PAGE.read_text("utf-8"))
    assert {Path(name).parts[0] for name in changed_files()} == {"docs"}
    assert "Running stage 'download@books'" in capfd.readouterr().out

    full.run_full(MIRROR, "books")
    assert re.findall("Running stage '(.*)'", capfd.readouterr().out) == ["fingerprint"]  # which always runs
    assert full.PAGE.read_text("utf-8") == page


def test_a_trial_on_fewer_books_leaves_the_page_alone(checkout, monkeypatch):
    commands = []
    monkeypatch.setattr(full, "_run", lambda *command: commands.append(command))
    full.run_full(MIRROR, books=40)
    values = YAML().load(full.COPY / "params.yaml")
    assert (values["profile"], values["corpora"]["books"]["source"]["full"]["limit"]) == ("full", 40)
    assert commands[-1][-1] == str((full.COPY / "results.md").absolute())


def test_a_mirror_with_the_prices_adds_their_study_to_the_copy_alone(checkout, monkeypatch):
    columns = ["train_id", "name", "item_description", "category_name", "brand_name", "item_condition_id", "shipping"]
    rows = [[*columns, "price"], *([n, "red lamp", "a lamp", "Home", "Acme", n % 3, n % 2, 5 + n] for n in range(40))]
    (prices := Path(MIRROR, full.PRICES_FILE)).parent.mkdir()
    prices.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    run, before = full._run, changed_files()
    monkeypatch.setattr(full, "_run", lambda *command: command[1] in ("init", "add") and run(*command))
    for _ in range(2):
        full.run_full(MIRROR)
        assert YAML().load(full.COPY / "params.yaml")["studies"]["prices"]["task"] == "regress"
    assert changed_files() == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"mirror": "nowhere"}, "cannot be had"), ({"study": "book"}, "Did you mean 'books'"), ({"books": 0}, "BOOKS")],
)
def test_a_bad_setting_stops_it_before_anything_is_made(checkout, settings, message):
    with pytest.raises(WordlabError, match=message):
        full.run_full(**{"mirror": MIRROR} | settings)
    assert not full.COPY.exists()
