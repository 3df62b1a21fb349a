import json
import re

import pytest

from tests.support import outcomes
from tests.support.browser import CHROMIUM, browser
from wordlab.corpora.table import CorpusInfo
from wordlab.report.page.render import render_page, write_page
from wordlab.report.page.shading import Piece, shade
from wordlab.report.parts import REPORT_PARTS, ReportParts
from wordlab.report.publish import publish
from wordlab.report.results import Results
from wordlab.runtime.layout import StudyPaths
from wordlab.tasks.outcome import Outcome

pytestmark = pytest.mark.slow

MARKUP = "<script>document.title='ran'</script><img src=absent.png>"
CLAIM = {"study": "films", "claim": "a", "published": "0.9", "ours": "0.8", "verdict": "differs", "note": MARKUP}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    quoting = outcomes.classified(("<b>좋다", '"><i>差'), "<script>", f"so {MARKUP} {'long' * 60}")
    rude = outcomes.classified(term="numbskull", text="you numbskull")
    many = outcomes.classified([f"intent_number_{number}" for number in range(40)])
    many.tables = {name: many.tables[name] for name in ("classes", "confusion")}
    many.word_tables, many.metrics["errors"]["suspects"] = {}, 0
    del many.details["suspects"]
    studies = {
        "intents": ("classify", many, CorpusInfo()),
        "other": ("unheard_of", Outcome({"fit": 0.5}, tables=outcomes.profile_tables()), CorpusInfo()),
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
    assert re.search(r"0\.960.*0\.940 to 0\.980.*goal kept.*be 0\.900, and the recipe&#39;s is 0\.800", summary, re.S)
    assert re.search(r"themes.*NMI.*0\.300.*0\.550.*0\.540 to 0\.560", summary, re.S)
    assert "invented sample" in section(page, "study-rude")
    assert "invented sample" not in section(page, "study-films")


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("films", ["learning curve", "search effects", "confusion", "calibration", "Informative words", "<mark>",
                   "Confident mistakes", 'class="shade4"', "Likely wrong labels", "Leakage audit", "Every group",
                   "Decision rule", "two in five", "0.940 to 0.980", "films: coverage",
                   "Most confused pairs", "13 mistakes", "10 of 100", "3 of 100",
                   "Scores by class", "films/likely_wrong_labels.csv",
                   "The share of texts whose answer is wholly right."]),
        ("intents", ['href="#intents.scores-by-class"', "Likely wrong labels", "None: no label"]),
        ("other", ["other: lengths"]),
        ("prices", ["RMSE", "residuals", "the mean"]),
        ("themes", ["1 theme, made of 2 topics", "Topic 1, 4 texts", "How much the grouping says", "sweep"]),
        ("opinions", ["opinions: map", "Cluster 1", "Members", "a quiet room", "similarity"]),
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
    assert MARKUP in tab.evaluate("document.querySelector('#study-films article:not(.pair) blockquote').innerText")
    assert tab.evaluate("document.images.length > 30 && [...document.images].every(i => i.naturalWidth)")
    assert tab.evaluate("[...document.links].every(link => document.getElementById(link.hash.slice(1)))")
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


def test_picking_a_class_shows_only_its_row(tab, page):
    tab.open(page)
    shown = "[...document.querySelectorAll('#study-intents .classes tbody th')].filter(th => th.offsetHeight)"
    assert tab.evaluate(f"{shown}.length") == 40
    tab.evaluate("[...document.querySelectorAll('option')].find(o => o.text == 'intent_number_7').selected = true")
    assert tab.evaluate(f"{shown}.map(th => th.innerText)") == ["intent_number_7"]


def test_on_a_phone_figures_fit_and_wide_tables_keep_their_row_names_in_view(tab, page):
    tab.open(page, 360)
    assert tab.evaluate("[...document.querySelectorAll('figure')].filter(f => f.scrollWidth > f.clientWidth)") == []
    scrolled = tab.evaluate("""[...document.querySelectorAll('.scroll')]
        .filter(box => box.scrollWidth > box.clientWidth)
        .map(box => {
            box.scrollLeft = box.scrollWidth;
            const lefts = [...box.querySelectorAll('th[scope=row]')].map(name => name.getBoundingClientRect().left);
            return [box.parentElement.className, Math.min(...lefts) >= box.getBoundingClientRect().left - 1];
        })""")
    assert ["matrix", True] in scrolled and len(scrolled) > 2 and all(in_view for _, in_view in scrolled)


def test_a_wide_matrix_is_a_figure_on_a_desktop_and_a_table_of_the_same_counts_on_a_phone(tab, page):
    shown = "[...document.querySelectorAll('#study-intents :is(.has-table, .matrix)')].map(it => it.offsetHeight > 0)"
    tab.open(page)
    assert tab.evaluate(shown) == [True, False]
    tab.open(page, 360)
    assert tab.evaluate(shown) == [False, True]
    table = Results(StudyPaths("intents", page.parent)).table("confusion")
    counts = [str(row["count"] or "") for row in table if row["actual"] == "intent_number_0"]
    cells = "[...document.querySelector('#study-intents .matrix tbody tr').cells].map(cell => cell.innerText)"
    assert tab.evaluate(cells) == ["intent_number_0", *counts]


def test_a_row_is_quoted_once_and_the_page_says_what_better_means(page):
    assert section(page, "study-rude").count("id&nbsp;<bdi>7</bdi>") == 1
    assert "are against the recipe on the same rows" in page.read_text("utf-8")


def test_no_weight_spills_into_its_passage(tab, page):
    tab.open(page)
    cells = "[...document.querySelectorAll('#study-prices .passages .number')]"
    assert set(tab.evaluate(f"{cells}.map(td => td.innerText + ' ' + (td.scrollWidth - td.clientWidth))")) == {
        "12,345,679 0"
    }


@pytest.mark.parametrize(("scheme", "paper", "inverted"), [("light", 255, False), ("dark", 26, True)])
def test_the_page_and_its_figures_follow_dark_mode(tab, page, scheme, paper, inverted):
    tab.open(page, scheme=scheme)
    assert tab.evaluate("getComputedStyle(document.body).backgroundColor") == f"rgb({paper}, {paper}, {paper})"
    assert ("invert" in tab.evaluate("getComputedStyle(document.images[0]).filter")) == inverted


def test_a_plug_in_adds_a_name_a_figure_and_a_section(tmp_path):
    def draw_moods(canvas, table):
        canvas.start("Moods")
        canvas.axes("day").plot(table["mood"])

    (tmp_path / "tasks").mkdir()
    (tmp_path / "tasks/diary.html").write_text("{{ greeting }} {{ macros.figure(study, 'moods') }}")
    parts = ReportParts("toy", {"joy": "JOY"}, lambda: {"moods": draw_moods}, tmp_path, lambda *_: {"greeting": "Hail"})
    paths, outcome = StudyPaths("days", tmp_path), Outcome({"joy": 1}, tables={"moods": outcomes.frame("mood", [1, 2])})
    REPORT_PARTS.register(parts)
    try:
        publish(paths, outcome, CorpusInfo(), "Days", "diary")
        write_page([Results(paths)], tmp_path / "page.html", tmp_path)
    finally:
        REPORT_PARTS.unregister("toy")
    assert re.search('JOY.*Hail.*alt="days: moods"', (tmp_path / "page.html").read_text("utf-8"), re.S)
