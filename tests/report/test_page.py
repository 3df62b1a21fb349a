import json
import re

import pytest

from tests.support import outcomes
from tests.support.browser import CHROMIUM, browser
from wordlab.corpora.table import CorpusInfo
from wordlab.report.page.render import render_page
from wordlab.report.page.shading import Piece, shade
from wordlab.report.publish import publish
from wordlab.report.results import Results
from wordlab.runtime.layout import StudyPaths

MARKUP = "<script>document.title='ran'</script><img src=absent.png>"
CLAIM = {"study": "films", "claim": "a", "published": "0.9", "ours": "0.8", "verdict": "differs", "note": MARKUP}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    quoting = outcomes.classified(("<b>좋다", '"><i>差'), "<script>", f"so {MARKUP} {'long' * 60}")
    rude = outcomes.classified(term="numbskull", text="you numbskull")
    studies = {
        "films": ("classify", quoting, CorpusInfo(MARKUP, notes=[MARKUP], private=True)),
        "rude": ("classify", rude, CorpusInfo(origin="made", offensive=True)),
        "prices": ("regress", outcomes.regressed(), CorpusInfo()),
        "themes": ("topics", outcomes.topics("<script>", MARKUP), CorpusInfo()),
        "opinions": ("clusters", outcomes.clusters("<script>"), CorpusInfo()),
        "baselines": ("baselines", outcomes.baselines(), CorpusInfo(origin="subset")),
    }
    for name, (task, outcome, about) in studies.items():
        publish(StudyPaths(name, root), outcome, about, MARKUP if name == "films" else name, task)
    path = root / "report.html"
    path.write_text(render_page([Results(StudyPaths(name, root)) for name in studies], {"claims": [CLAIM]}), "utf-8")
    return path


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("needs Chromium")
    with browser(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


def section(page, name):
    return re.search(rf'<section id="{name}">.*?</section>', page.read_text("utf-8"), re.S)[0]


def test_the_summary_gives_recipe_ours_and_interval_and_flags_made_samples(page):
    summary = section(page, "summary")
    assert "Invented samples: rude." in summary
    assert re.search(r"0\.800.*0\.900.*0\.880 to 0\.920.*better", summary, re.S)
    assert re.search(r"themes.*NMI.*0\.300.*0\.550.*0\.540 to 0\.560", summary, re.S)
    assert "invented sample" in section(page, "study-rude")
    assert "invented sample" not in section(page, "study-films")


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("films", ["learning curve", "search effects", "confusion", "calibration", "Telling words", "<mark>",
                   "Confident mistakes", 'class="shade4"', "Likely wrong labels", "Leakage audit", "Every group"]),
        ("prices", ["RMSE", "residuals", "the mean"]),
        ("themes", ["Topic 1", "60.0% of documents", "Typical document", "sweep"]),
        ("opinions", ["opinions: map", "Cluster 1", "Members", "similarity"]),
        ("baselines", ["NBSVM-bi", "82.0"]),
    ],
)  # fmt: skip
def test_each_task_has_its_sections(page, name, parts):
    text = section(page, f"study-{name}")
    assert [part for part in parts if part not in text] == []


def test_markup_from_a_corpus_is_escaped(page):
    text = page.read_text("utf-8")
    assert "&lt;script&gt;" in text
    assert not re.search("<script|<img src=absent|<b>좋다|<i>差", text)


def test_a_page_without_studies_says_how_to_add_one():
    assert "wordlab add" in render_page([], {})


def test_overlapping_spans_add_up_and_the_text_survives():
    pieces = shade("not 😀 good at all", json.dumps([[0, 10, -2.0], [6, 10, 1.0], [11, 13, 0.01], [14, 99, 0.5]]))
    assert pieces == [
        Piece("not 😀 ", -2.0, -4),
        Piece("good", -1.0, -2),
        Piece(" ", 0.0, 0),
        Piece("at", 0.01, 0),
        Piece(" ", 0.0, 0),
        Piece("all", 0.5, 1),
    ]
    assert shade("", None) == []


def test_in_a_browser_nothing_is_fetched_logged_or_run(tab, page):
    tab.open(page)
    assert tab.evaluate("[document.title, document.scripts.length]") == ["wordlab report", 0]
    assert MARKUP in tab.evaluate("document.querySelector('#study-films blockquote').innerText")
    assert tab.evaluate("document.images.length > 30 && [...document.images].every(i => i.naturalWidth)")
    assert tab.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    assert tab.requests == [page.as_uri()]
    assert tab.complaints == []


def test_the_browser_check_notices_unescaped_markup(tab, tmp_path):
    (tmp_path / "raw.html").write_text(f"<!doctype html>{MARKUP}")
    tab.open(tmp_path / "raw.html")
    assert tab.evaluate("document.title") == "ran"
    assert (tmp_path / "absent.png").as_uri() in tab.requests
    assert tab.complaints


def test_offensive_words_show_only_after_a_click(tab, page):
    tab.open(page)
    quoted = "/numbskull(?! \\d)/.test(document.body.innerText)"  # the groups are named "numbskull 1", ...
    assert not tab.evaluate(quoted)
    tab.evaluate("document.querySelector('.offensive > summary').click() || true")
    assert tab.evaluate(quoted)


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_never_scrolls_sideways(tab, page, width):
    tab.open(page, width)
    tab.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true) || true")
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
