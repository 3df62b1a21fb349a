import shutil
import subprocess

import numpy as np
import pytest
from openpyxl import load_workbook

from tests.support.supervised import made_rows, trained
from wordlab.corpora.table import CorpusInfo
from wordlab.features.views import ViewCounter
from wordlab.model.saved import load
from wordlab.replications.spreadsheet.workbook import bayes, sheets
from wordlab.replications.spreadsheet.workbook.alphabet import ALONE, BREAK, JOIN, alphabet_of
from wordlab.replications.spreadsheet.workbook.bayes import read_bayes
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow

AWKWARD = ["=1+1", "=cmd|'/c'!A1", "cat*", "c?t1", "~cat", "#N/A", "0007", "7.000", "TRUE", "_x0041_", "be\x07ll",
           '"so"', "straße", "strasse", "😀😀", "고양이다"]  # fmt: skip
TEXT = f"The Cat1 cat1 CAT1, w3 of w4. dog2: e.g. never-seen? a {' '.join(AWKWARD)} 😀 *******\nbird3 cat0 w7!"
RAW = {"tf": "count", "idf": "none", "norm": "none"}
VIEWS = {
    "sheet": {"tokens": "spreadsheet"},
    "words": {"ngrams": [1, 2], "stop_words": "english"},
    "marks": {"tokens": "punctuation", "ngrams": [1, 3]},
    "cased": {"tokens": "spaces", "lowercase": False},
    "letters": {"tokens": "letters"},
    "chars": {"tokens": "char_wb", "ngrams": [2, 2]},
    "start": {"excerpt": 20},
    "plain": {"strip_accents": "unicode"},
}
RECIPES = {
    "svm": {"kind": "svm"},
    "sheet": {"kind": "spreadsheet_nb", "view": "sheet", **RAW},
    "tfidf": {"kind": "multinomial_nb", "alpha": 0.3, "min_df": 2, "contrast": 0.5},
    "marks": {"kind": "complement_nb", "view": "marks", "tf": "binary", "norm": "l1", "max_ngram": 2},
    "cased": {"kind": "multinomial_nb", "view": "cased", **RAW},
    "chars": {"kind": "multinomial_nb", "view": "chars"},
    "plain": {"kind": "multinomial_nb", "view": "plain"},
    "start": {"kind": "multinomial_nb", "view": "start"},
    "joined": {"kind": "multinomial_nb", "view": "words+cased"},
}
CASES = {
    "sheet": (3, "sheet", TEXT),
    "tfidf": (3, "tfidf", TEXT),
    "marks": (3, "marks", TEXT),
    "cased": (3, "cased", TEXT),
    "calibrated": (2, None, TEXT),
    "empty": (3, "tfidf", ""),
}


def rows(classes):
    made = made_rows(61, classes, test_share=0.2)
    for number, word in enumerate(AWKWARD):
        made[number]["text"] += f" {word}" * (1 + number % 3)
    made[0]["text"] += f" {TEXT}"
    return made


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    settings = {"views": VIEWS, "search": {}}
    return {
        3: trained(tmp_path_factory.mktemp("three"), rows(("cat", "dog", "=bird")), recipes=RECIPES, **settings),
        2: trained(
            tmp_path_factory.mktemp("two"),
            rows(("cat", "dog")),
            CorpusInfo(origin="made"),
            model={"kind": "complement_nb", "view": "letters"},
            **settings,
        ),
    }


@pytest.fixture(scope="module")
def recalculated(studies, tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    folder = tmp_path_factory.mktemp("workbooks")
    for name, (classes, recipe, text) in (CASES | {"long": (3, "sheet", "word " * 601)}).items():
        sheets.export(read_bayes(studies[classes], studies[classes].paths, recipe), text, folder / f"{name}.xlsx")
    edited = load_workbook(folder / "empty.xlsx")
    edited["Classify"]["B2"] = "dog1 dog2"
    edited.save(folder / "typed.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True, timeout=600)
    return lambda name: load_workbook(folder / "out" / f"{name}.xlsx", read_only=True, data_only=True)


@pytest.mark.parametrize("case", CASES)
def test_libreoffice_gets_our_scores(studies, recalculated, case):
    classes, recipe, text = CASES[case]
    paths = studies[classes].paths
    model = load(paths.predictions / "recipes" / recipe if recipe else paths.model)
    sheet = recalculated(case)["Classify"]
    scores = np.array([sheet.cell(sheets.FIRST_SCORE_ROW + n, 4).value for n in range(classes)])
    expected = np.log(model.predict_proba([text])[0])
    np.testing.assert_allclose(scores - scores.max(), expected - expected.max(), atol=1e-4)
    assert sheet["B3"].value == model.predict([text])[0]
    assert sheet["B4"].value == ("yes" if np.diff(np.sort(expected))[-1] < 1 else "no")


def test_libreoffice_gets_the_workbook_sums(studies, recalculated):
    found = read_bayes(studies[3], studies[3].paths, "sheet")
    model = load(studies[3].paths.predictions / "recipes/sheet")
    known = ViewCounter(found.view, model.encoders["sheet"].terms).count([TEXT]).toarray()[0]
    totals = found.counts.sum(axis=0) + (found.counts > 0).sum(axis=0)
    sheet = recalculated("sheet")["Classify"]
    sums = [sheet.cell(sheets.FIRST_SCORE_ROW + n, 2).value for n in range(3)]
    np.testing.assert_allclose(sums, known @ np.log((found.counts + 1) / totals), atol=1e-9, rtol=0)


def test_typing_changes_the_class_and_a_long_text_is_refused(recalculated):
    assert recalculated("typed")["Classify"]["B3"].value == "dog"
    assert recalculated("long")["Classify"]["B3"].value == sheets.TOO_LONG


def test_words_stay_text_and_the_bytes_repeat(studies, tmp_path):
    for name in ("a", "b"):
        sheets.export(read_bayes(studies[3], studies[3].paths, "cased"), "=SUM(1,1)", tmp_path / f"{name}.xlsx")
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()
    book = load_workbook(tmp_path / "a.xlsx", read_only=True)
    tokens = list(book["Tokens"].iter_rows(min_row=2))
    assert {row[0].data_type for row in tokens} == {"s"}
    assert {"=1+1", "#N/A", "0007"} <= {row[0].value for row in tokens}
    assert {row[-1].data_type for row in tokens} == {"f"}
    assert book["Classify"]["B2"].data_type == book["Classes"]["A2"].data_type == "s"


def test_the_default_is_the_studys_model_and_else_its_first_bayes_recipe(studies):
    assert read_bayes(studies[3], studies[3].paths, None).candidate.kind == "spreadsheet_nb"
    own = read_bayes(studies[2], studies[2].paths, None)
    assert own.candidate.kind == "complement_nb"
    assert "invented sample" in own.remarks[0]


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("svm", "not a single naive Bayes.*view: sheet}"),
        ("chars", "tokens: char_wb"),
        ("plain", "strips accents"),
        ("start", "an excerpt"),
        ("joined", "several views"),
        ("shet", "Did you mean 'sheet'"),
    ],
)
def test_what_a_sheet_cannot_do_is_refused(studies, recipe, message):
    with pytest.raises(WordlabError, match=message):
        read_bayes(studies[3], studies[3].paths, recipe)


def test_too_many_terms_are_refused(studies, monkeypatch):
    monkeypatch.setattr(bayes, "MAX_COUNTS", 30)
    with pytest.raises(WordlabError, match="takes 10. Set max_features"):
        read_bayes(studies[3], studies[3].paths, "sheet")


def test_the_alphabet_tells_letters_spaces_and_marks_apart():
    alphabet = alphabet_of("punctuation")
    roles = [alphabet.roles[np.searchsorted(alphabet.starts, ord(mark), "right") - 1] for mark in "é !\\"]
    assert roles == [JOIN, BREAK, ALONE, JOIN]
    assert [alphabet_of(tokens).shortest for tokens in ("spaces", "words", "spreadsheet")] == [1, 2, 4]
