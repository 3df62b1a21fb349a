"""The page of a topic study, as a browser shows it."""

import pytest

from tests.support.browser import CHROMIUM, browser
from tests.support.themes import themed_texts, trained
from wordlab.corpora.table import CorpusInfo
from wordlab.report.page.render import write_page
from wordlab.report.publish import publish
from wordlab.report.results import Results

BOTTOMS = "[...document.querySelectorAll('.theme')].map(theme => theme.getBoundingClientRect().bottom)"
QUOTES_SHOWN = "[...document.querySelectorAll('blockquote')].filter(quote => quote.checkVisibility()).length"


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_twenty_themes_fit_on_the_first_screen_and_open_to_topics_and_texts(tmp_path):
    study = trained(tmp_path, "topics", themed_texts(600, 50)[0], model={"method": "graph", "seeds": 1})
    publish(study.paths, study.evaluate(), CorpusInfo(private=True), "Made", "topics")
    write_page([Results(study.paths)], page := tmp_path / "page.html", tmp_path)
    with browser(tmp_path / "profile") as tab:
        for width in (1280, 390):
            tab.open(page, width)
            bottoms = tab.evaluate(BOTTOMS)
            assert len(bottoms) == 20 and max(bottoms) <= 800
            assert tab.evaluate(QUOTES_SHOWN) == 0
            tab.evaluate("['.theme', '.topic'].map(kind => document.querySelector(`${kind} > summary`).click())")
            assert tab.evaluate(QUOTES_SHOWN) == 3
            assert tab.evaluate("document.documentElement.scrollWidth") <= width and not tab.complaints
