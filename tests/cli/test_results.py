"""`wordlab results` in a project of the user's own data, where only some studies have run."""

from pathlib import Path

import pytest

from tests.support.own_project import COMMON, reviews, run_stages, trained_project, wordlab
from wordlab import WordlabError

pytestmark = pytest.mark.slow
LABELLED = "--text Body --label Mood"


@pytest.fixture(scope="module", autouse=True)
def project(tmp_path_factory):
    with trained_project(tmp_path_factory.mktemp("results"), reviews(60), {"mood": LABELLED}):
        run_stages("mood", ["evaluate"])
        wordlab("add", "later", "r.csv", "--no-encoder", *LABELLED.split())
        yield


def test_a_study_that_has_not_run_is_left_out_unless_it_is_named():
    said = wordlab("results")
    page = Path("docs/results.md").read_text("utf-8")
    assert "Left out: Study later has not been evaluated yet" in said.stderr
    assert "| mood | your own |" in page and "later" not in page and "](figures/mood-confusion.png)" in page
    with pytest.raises(WordlabError, match="Study later has not been evaluated yet"):
        wordlab("results", "mood", "later")
    with pytest.raises(WordlabError, match="Did you mean 'mood'"):
        wordlab("results", "moods")


def test_every_public_figure_is_drawn_again_and_none_names_a_word_of_the_corpus():
    wordlab("results", "mood", "--output", "notes/mood.md", "--figures", "svg")
    figures = {file.stem: file.read_text("utf-8") for file in Path("notes/figures").iterdir()}
    assert figures.keys() == {f"mood-{file.stem}" for file in Path("plots/mood").glob("*.png")}
    assert ">good<" in figures["mood-confusion"]
    assert not any(f">{word}<" in svg for svg in figures.values() for word in (*COMMON, "lovely", "refund"))
