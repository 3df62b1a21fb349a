"""`make full`, from a stand-in for the checkout, with the invented books for a mirror."""

import shutil
import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.live_project import git, replace_in
from tools.full import run as steps
from tools.full.run import PRICES_FILE, run_full
from tools.full.shell import PROJECT
from wordlab.project.built_in import BuiltInStudies
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.load import load_params

CHECKOUT = Path(__file__).parents[2]
MIRROR = "mirror"
PARAMS = PROJECT / "params.yaml"


def planned(*arguments):
    command = ["make", "--dry-run", "--always-make", *arguments]
    return subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, check=True).stdout


def test_the_korean_analyser_is_installed_only_where_it_is_needed():
    runs = [["repro"], ["full", "STUDY=books,toxic"], ["full"], ["full", "STUDY=books,nsmc"], ["test"]]
    assert ["[korean]" in planned(*run) for run in runs] == [False, False, True, True, True]


def test_make_passes_its_settings_on():
    assert '--mirror "a b" --study "books" --books "9"' in planned("full", "MIRROR=a b", "STUDY=books", "BOOKS=9")


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """In a checkout. The commands that would fetch, run or report are noted; `dvc repro` writes a metric."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WORDLAB_CACHE", raising=False)
    shutil.copyfile(CHECKOUT / "params.yaml", "params.yaml")
    Path(MIRROR).mkdir()
    git("init", "--quiet")
    noted, run = [], steps.run

    def note(*command):
        noted.append(command)
        if command[1] == "add":
            run(*command, "--no-encoder")
        if command[1] == "repro":
            (PROJECT / "metrics").mkdir(exist_ok=True)
            (PROJECT / "metrics/books.json").write_text(str(len(PARAMS.read_text("utf-8"))))

    monkeypatch.setattr(steps, "run", note)
    return noted


def in_project(*arguments):
    return git("-C", PROJECT, *arguments)


def test_one_study_gets_a_committed_project_of_its_own_which_the_checkout_ignores(commands):
    before = git("status", "--porcelain")
    run_full(MIRROR, "books")
    params = load_params(PARAMS)
    assert (params.study_names, params.profile, params.mirror) == (["books"], "full", str(Path(MIRROR).resolve()))
    assert in_project("status", "--porcelain") == "" and "metrics/books.json" in in_project("ls-files")
    assert commands[-1] == ("dvc", "repro") and git("status", "--porcelain") == before

    head = in_project("rev-parse", "HEAD")
    run_full(study="books")
    assert in_project("rev-parse", "HEAD") == head and load_params(PARAMS).mirror == params.mirror


@pytest.mark.slow
def test_later_runs_add_studies_and_keep_every_edit(commands, capsys):
    run_full(MIRROR, "books")
    replace_in(PARAMS, "alpha: 0.001 ", "alpha: 0.002 ")
    replace_in(PROJECT / "data/overrides/authors.csv", "\n", "\nmine\n")
    head = in_project("rev-parse", "HEAD")
    run_full(MIRROR, "toxic")
    assert commands[-1] == ("dvc", "repro", "evaluate@toxic")
    assert in_project("rev-parse", "HEAD") == head and "nothing was committed" in capsys.readouterr().out

    in_project("commit", "--quiet", "--all", "--message", "My edit")
    run_full(MIRROR)
    params, released = load_params(PARAMS), load_params()
    assert sorted(params.study_names) == sorted(released.study_names) and params.corpora == released.corpora
    assert params.studies["books"].recipes["published"].options["alpha"] == 0.002
    assert "mine" in (PROJECT / "data/overrides/authors.csv").read_text()
    assert {"baselines", "tabulate"} <= set(YAML().load(PROJECT / "dvc.yaml")["stages"])
    assert in_project("status", "--porcelain") == "" and "data/samples/nsmc" in in_project("ls-files")
    assert "differs from the checkout's in studies.books.recipes.published.options.alpha." in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(("books", "page"), [(None, "docs/results.md"), (40, "runs/full/results.md")])
def test_only_the_checkouts_own_settings_reach_the_manuals_page(commands, books, page):
    run_full(MIRROR, books=books)
    assert load_params(PARAMS).corpora["books"].source.full.limit == (books or 4100)
    assert commands[-1][-1] == str(Path(page).absolute())


@pytest.mark.slow
def test_a_mirror_with_the_prices_adds_their_study_once(commands):
    columns = ["train_id", "name", "item_description", "category_name", "brand_name", "item_condition_id", "shipping"]
    rows = [[n, f"red lamp {n}", "a lamp", "Home", "Acme", n % 3, n % 2, 5 + n] for n in range(40)]
    (prices := Path(MIRROR, PRICES_FILE)).parent.mkdir()
    prices.write_text("".join("\t".join(map(str, row)) + "\n" for row in [[*columns, "price"], *rows]))
    for _ in range(2):
        run_full(MIRROR)
        assert load_params(PARAMS).studies["prices"].task == "regress"
    assert commands[-1][-1] == str(Path("docs/results.md").absolute())


@pytest.mark.slow
def test_a_copy_of_the_checkout_becomes_a_project_and_loses_nothing(commands):
    """As release 0.3.0 left it: with the code copied, no commit, and its downloads in the checkout's cache."""
    for name in ("stages", ".dvc/plots", *BuiltInStudies.named(["books"]).files[:1]):
        shutil.copytree(CHECKOUT / name, PROJECT / name)
    for name in ("params.yaml", "dvc.yaml", ".gitignore", ".dvc/config"):
        shutil.copyfile(CHECKOUT / name, PROJECT / name)
    replace_in(PARAMS, "alpha: 0.001 ", "alpha: 0.002 ")
    replace_in(PARAMS, "own_corpora: {}", "own_corpora:\n  mine: {path: mine.csv}")
    for file in (PROJECT / "wordlab/__init__.py", Path(".cache/downloads/entry/pg1.txt")):
        file.parent.mkdir(parents=True)
        file.write_text("# mine")

    run_full(MIRROR, "books")
    params = load_params(PARAMS)
    assert params.studies["books"].recipes["published"].options["alpha"] == 0.002
    assert params.own_corpora["mine"].path == str(Path("mine.csv").absolute())
    assert not (PROJECT / "wordlab").exists() and not (PROJECT / "stages").exists()
    assert "-m stages." not in (PROJECT / "dvc.yaml").read_text("utf-8")
    assert (PROJECT / ".cache/downloads/entry/pg1.txt").read_text() == "# mine"
    first = in_project("rev-list", "--max-parents=0", "HEAD").strip()
    assert in_project("show", f"{first}:wordlab/__init__.py") == "# mine" and in_project("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"mirror": "nowhere"}, "is not a folder"), ({"study": "book"}, "Did you mean 'books'"), ({"books": 0}, "BOOKS")],
)
def test_a_bad_setting_stops_it_before_anything_is_made(commands, settings, message):
    with pytest.raises(WordlabError, match=message):
        run_full(**{"mirror": MIRROR} | settings)
    assert not PROJECT.exists()
