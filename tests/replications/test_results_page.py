import re

import pytest

from tests.support import outcomes
from wordlab.corpora.table import CorpusInfo
from wordlab.replications.results_page.markup import Table
from wordlab.replications.results_page.page import write_results
from wordlab.replications.wang_manning.table import summarise
from wordlab.report.publish import publish
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import StudyPaths

pytestmark = pytest.mark.slow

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
    assert re.search(r"\| imdb \| real \| accuracy of answers \(answered 0\.\d+\) \| - \| - \| 0\.960 \|", page)
    assert "| imdb without its rule | real | accuracy | 0.500 | 0.800 | 0.912 | 0.892 to 0.932 | better |" in page
    assert "| prices | your own | RMSE | 0.700 | - | 0.500 |" in page
    assert "| NBSVM-bi | 88.00 ± 2.83 |" in page
    assert "| within the paper's gap | 1 of 1 |" in page
    assert "| NBSVM-bi on AthR | 87.66 | 88.00 | reproduced |" in page
    assert "| nsmc (invented sample) | 0.020 |" in page and "are not results" in page
    assert figures == ["figures/imdb-calibration.png", "figures/prices-residuals.png"]
    assert sorted(f"figures/{path.name}" for path in (tmp_path / "figures").iterdir()) == figures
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
    assert Table(["a"], [["x | <b>\n*y* _z_ a_b"]]).markdown().endswith(r"| x \| \<b\> \*y\* \_z\_ a_b |")
    latex = Table(["95%", "n"], [[r"[a_b] & \input{x}", 1.5]]).latex().splitlines()
    assert latex[0] == r"\begin{tabular}{lr}" and latex[2] == r"95\% & n \\"
    assert latex[4] == r"{[}a\_b{]} \& \textbackslash{}input\{x\} & 1.5 \\"


def test_a_paper_gets_a_file_for_each_table_and_every_figure_as_pdf(root, tmp_path):
    files = write_results(root, NAMES, tmp_path / "results.tex", force=False, figure_format="pdf")
    document = (tmp_path / "results.tex").read_text("utf-8")
    assert all(f"{{{name}}}" in document for name in files)
    assert (tmp_path / "figures/nsmc-calibration.pdf").read_bytes().startswith(b"%PDF")
    headlines = (tmp_path / "tables/headlines.tex").read_text("utf-8")
    assert r"imdb without its rule & real & accuracy & 0.500 & 0.800 & 0.912 & 0.892 to 0.932 & better \\" in headlines
    assert "ours & 0.912 (0.892 to 0.932)" in (tmp_path / "tables/imdb-scores.tex").read_text("utf-8")
    assert r"88.00 $\pm$ 2.83" in (tmp_path / "tables/baselines-table.tex").read_text("utf-8")


def test_what_a_paper_wrote_or_uses_is_kept(root, tmp_path):
    (tmp_path / "tables").mkdir()
    (mine := tmp_path / "tables/data.tex").write_text("my own table")
    with pytest.raises(WordlabError, match="data.tex was not written by this command"):
        write_results(root, ["imdb"], tmp_path / "results.tex", force=False)
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [mine]

    mine.unlink()
    write_results(root, ["imdb", "prices"], tmp_path / "results.tex", force=False)
    (tmp_path / "paper.tex").write_text(r"\input{tables/prices-scores}")
    write_results(root, ["imdb"], tmp_path / "results.tex", force=True)
    assert (tmp_path / "tables/prices-scores.tex").exists() and not (tmp_path / "figures/prices-residuals.png").exists()
