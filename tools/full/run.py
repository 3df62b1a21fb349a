"""The steps of `make full`. The checkout's params.yaml, dvc.lock, metrics and plots stay those of the quick profile."""

from pathlib import Path

from tools.full.project import add_studies, open_project, own_settings, set_value
from tools.full.shell import PROJECT, commit, git_output, has_uncommitted_edits, run
from wordlab.corpora.fetching.fetcher import Origin
from wordlab.project.built_in import BASELINES, BuiltInStudies
from wordlab.project.init import mirror_setting
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.load import load_params
from wordlab.tasks.schema import Params

PAGE = Path("docs/results.md")
KEYS_SHOWN = 5
# The page's regression study. Its data need a login, so it runs only from a mirror folder that holds them.
PRICES_FILE = "mercari/train.tsv"
PRICES_OPTIONS = (
    "--id train_id --text name --text item_description --category category_name --category brand_name "
    "--category item_condition_id --category shipping --target price --log"
)


def run_full(mirror: str | None = None, study: str | None = None, books: int | None = None) -> None:
    studies = BuiltInStudies.named(study.split(",") if study else None)
    if books is not None and not (books > 0 and "books" in studies.corpora):
        raise WordlabError("BOOKS must be a positive number, and goes only with the study `books`.")
    setting = mirror and mirror_setting(mirror, PROJECT)  # a wrong one is refused before anything is made
    open_project(studies, mirror or load_params().mirror)

    # An edit, or an experiment that is in the workspace, is for its author to commit or drop.
    may_commit = not has_uncommitted_edits()
    baseline = git_output("rev-parse", "HEAD")
    run("wordlab", "upgrade", "--quiet")
    add_studies(studies)
    if setting:
        set_value(("mirror",), setting)
    if books:
        set_value(("corpora", "books", "source", "full", "limit"), books)
    if not study:
        _add_prices()
    if may_commit:
        commit("Set up the studies on their real corpora")

    params = load_params(PROJECT / "params.yaml")
    if params.profile == "full":
        run("wordlab", "sources", "--check", *studies.corpora)
    run("dvc", "repro", *(_last_stages(studies, params) if study else ()))
    if may_commit:
        commit(f"Run {', '.join(studies.names) if study else 'every study'} on real data")

    if keys := own_settings():
        more = f" and {len(keys) - KEYS_SHOWN} more" if len(keys) > KEYS_SHOWN else ""
        print(f"{PROJECT}/params.yaml differs from the checkout's in {', '.join(keys[:KEYS_SHOWN])}{more}.")
    if not study:
        # The manual's page shows the checkout's settings, so a trial or an experiment gets a page of its own.
        run("wordlab", "results", "--force", "--output", str((PROJECT / "results.md" if keys else PAGE).absolute()))
    _say_what_next(may_commit, baseline)


def _add_prices() -> None:
    params = load_params(PROJECT / "params.yaml")
    folder = Origin(mirror=params.mirror).folder
    if folder and (file := PROJECT / folder / PRICES_FILE).is_file() and "prices" not in params.studies:
        run("wordlab", "add", "prices", str(file.absolute()), *PRICES_OPTIONS.split())


def _last_stages(studies: BuiltInStudies, params: Params) -> list[str]:
    """What to ask of DVC. Nothing, which means the report too, if the project holds no other study."""
    if set(params.study_names) == set(studies.names):
        return []
    return ["tabulate" if name == BASELINES else f"evaluate@{name}" for name in studies.names]


def _say_what_next(committed: bool, baseline: str) -> None:
    if not committed:
        print(f"{PROJECT} had uncommitted edits. The run used them, and nothing was committed.")
    elif git_output("rev-parse", "HEAD") != baseline and git_output("for-each-ref", "refs/exps"):
        print("Your earlier experiments belong to an earlier commit. To list them: dvc exp show --all-commits")
    print(f"The results are in {PROJECT}/metrics and {PROJECT}/plots. To try other settings: cd {PROJECT}")
