import pytest
from openpyxl import load_workbook

from tests.support.own_project import run_stages, wordlab
from tests.support.supervised import made_rows, trained
from wordlab.runtime.errors import WordlabError

PARAMS = """
own_corpora:
  made: {path: made.csv, text: [text]}
studies:
  made:
    task: classify
    corpus: made
    views: {words: {}}
    model: {kind: multinomial_nb}
    evaluate: {resamples: 100, curve: {points: 2, repeats: 1}}
"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    trained(tmp_path, made_rows(40), views={"words": {}}, model={"kind": "multinomial_nb"}, search={})
    (tmp_path / "params.yaml").write_text(PARAMS)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.slow
def test_the_workbook_goes_under_data_and_keeps_a_file_that_is_there(project):
    wordlab("workbook", "made", "--text", "cat1")
    path = project / "data/workbooks/made.xlsx"
    assert load_workbook(path, read_only=True)["Classify"]["B2"].value == "cat1"
    for arguments, message in [
        (["made"], "Pass --force"),
        (["mad"], "Did you mean 'made'"),
        (["made", "-o", "params.yaml", "--force"], "ends in .xlsx"),
    ]:
        with pytest.raises(WordlabError, match=message):
            wordlab("workbook", *arguments)
    wordlab("workbook", "made", "--text", "dog1", "--force")
    assert load_workbook(path, read_only=True)["Classify"]["B2"].value == "dog1"


@pytest.mark.slow
def test_results_needs_a_run_and_then_writes_the_page(project):
    with pytest.raises(WordlabError, match="Run: dvc repro"):
        wordlab("results")
    run_stages("made", ["evaluate"])
    wordlab("results")
    assert "| made | real | accuracy |" in (project / "docs/results.md").read_text("utf-8")
