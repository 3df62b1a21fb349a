import pytest

from tests.support import outcomes
from wordlab.corpora.table import CorpusInfo
from wordlab.replications.results_page.page import write_results
from wordlab.replications.results_page.tables import table
from wordlab.replications.wang_manning.table import summarise
from wordlab.report.publish import publish
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import StudyPaths

NAMES = ["imdb", "nsmc", "prices", "baselines"]


def add(root, name, outcome, about, task="classify"):
    outcome.tables = {key: table for key, table in outcome.tables.items() if key in ("residuals", "calibration")}
    outcome.word_tables = {}
    publish(StudyPaths(name, root), outcome, about, name, task)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    add(root, "imdb", outcomes.classified(accuracy=0.912), CorpusInfo("Reviews | <b>bold</b>"))
    add(root, "nsmc", outcomes.classified(accuracy=0.6), CorpusInfo("Invented", origin="made"))
    add(root, "prices", outcomes.regressed(), CorpusInfo("Your own", private=True), "regress")
    pair = {"source": "Posts", "origin": "real", "rows": 90, "tested": 90, "protocol": "2 random halves", "digest": ""}
    run = {"sets": {"AthR": pair}, "absent": [], "scores": {"NBSVM-bi": {"AthR": [0.86, 0.9]}}}
    add(root, "baselines", *summarise(run), "baselines")
    return root


def test_the_page_holds_this_runs_figures(root, tmp_path):
    figures = write_results(root, NAMES, tmp_path / "results.md", force=False)
    page = (tmp_path / "results.md").read_text("utf-8")
    assert "| imdb | real | accuracy | 0.500 | 0.800 | 0.912 | 0.892 to 0.932 | better |" in page
    assert "| prices | your own | RMSE | 0.700 | - | 0.500 |" in page
    assert "| NBSVM-bi | 88.00 ± 2.83 |" in page
    assert "| within the paper's gap | 1 of 1 |" in page
    assert "| NBSVM-bi on AthR | 87.66 | 88.00 | reproduced |" in page
    assert "| nsmc (invented sample) | 0.020 |" in page and "are not results" in page
    assert figures == ["imdb-calibration.png", "prices-residuals.png"]
    assert sorted(path.name for path in (tmp_path / "figures").iterdir()) == figures
    write_results(root, NAMES, tmp_path / "results.md", force=False)
    assert (tmp_path / "results.md").read_text("utf-8") == page


def test_better_results_are_replaced_only_by_force(root, tmp_path):
    path = tmp_path / "results.md"
    write_results(root, NAMES, path, force=False)
    path.write_text(real := path.read_text("utf-8").replace("nsmc=made", "nsmc=real"), "utf-8")
    (tmp_path / "figures/mine.png").touch()
    with pytest.raises(WordlabError, match=r"imdb \(was real, now absent\), nsmc \(was real, now made\)"):
        write_results(root, NAMES[1:], path, force=False)
    assert path.read_text("utf-8") == real
    write_results(root, NAMES[1:], path, force=True)
    assert sorted(path.name for path in (tmp_path / "figures").iterdir()) == ["mine.png", "prices-residuals.png"]


def test_a_page_that_someone_wrote_is_kept(root, tmp_path):
    (tmp_path / "results.md").write_text("# My notes")
    with pytest.raises(WordlabError, match="not written by this command"):
        write_results(root, NAMES, tmp_path / "results.md", force=False)


def test_a_study_that_has_not_run_is_named(root, tmp_path):
    with pytest.raises(WordlabError, match="Study books has no results yet"):
        write_results(root, ["books"], tmp_path / "results.md", force=False)


def test_cells_stay_text():
    assert table(["a"], [["x | <b>\n*y* _z_ a_b"]]).endswith(r"| x \| \<b\> \*y\* \_z\_ a_b |")
