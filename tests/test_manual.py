"""The manual's links lead somewhere, and its examples work."""

import re
import shlex

import pytest
from ruamel.yaml import YAML
from typer.main import get_command

from tests.support.docs import DOCS, blocks
from tests.support.supervised import made_rows, trained
from tools import reference
from wordlab.cli.main import app
from wordlab.tasks.load import check_params

PAGES = [DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_to_a_file_and_a_heading(page):
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{name}#{anchor}")
    assert not broken


@each_page
def test_commands_and_their_options_exist(page):
    commands, unknown = get_command(app).commands, []
    for line in re.findall(r"^(?:\$ )?wordlab ([a-z]+ .*?)(?: +#.*)?$", "".join(_shell(page)), re.MULTILINE):
        name, *words = shlex.split(line.partition(" && ")[0])
        known = {flag for option in commands[name].params for flag in (*option.opts, *option.secondary_opts)}
        unknown += [word for word in words if word.startswith("--") and word not in known]
    assert not unknown


def _shell(page):
    code = re.findall(r"^```(?:sh|console)\n(.*?)^```$", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [block.replace("\\\n", " ") for block in code]


@pytest.mark.parametrize("page", ["parameters.md", "topics.md"])
def test_the_example_of_a_study_is_valid(page):
    example = YAML(typ="safe").load(blocks(page, "yaml")[0])
    ((name, study),) = example.get("studies", example).items()
    params = check_params({"own_corpora": {study["corpus"]: {"path": "texts.csv"}}, "studies": {name: study}})
    assert params.studies[name].task == study["task"]


@pytest.mark.slow
def test_the_librarys_examples_run(tmp_path):
    model, scope = trained(tmp_path, made_rows()).paths.model, {}
    for example in blocks("library.md", "python"):
        exec(example.replace("data/models/imdb", model.as_posix()), scope)
    assert scope["model"].predict(["cat1 cat2"]) == ["cat"]
    assert scope["pipeline"].fit(["a cat", "a dog"], ["cat", "dog"]).predict(["dog"]) == ["dog"]


def test_the_python_reference_is_current():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "Run: python -m tools.reference"
