from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.font_manager import findfont
from matplotlib.text import Text
from PIL import Image

from tests.support import outcomes
from wordlab.report.figures.catalogue import FIGURES, draw
from wordlab.report.figures.lettering import fit, inches
from wordlab.report.figures.sheet import Subject, style

SUBJECT = Subject("mail", "accuracy", made=True, classes=["ham", "spam"])
MANY = [f"card_payment_was_not_recognised_{number}" for number in range(77)]


def tables_of(*results):
    return {name: table for one in results for name, table in (one.tables | one.word_tables).items()}


TABLES = tables_of(
    outcomes.regressed(), outcomes.topics(), outcomes.clusters(), outcomes.baselines(), outcomes.classified()
)


def drawn_texts(name, table):
    """Each text that the figure draws with its box, and the figure's own box."""
    with style():
        figure = FIGURES[name](table, SUBJECT).figure
        FigureCanvasAgg(figure).draw()
        texts: list[Text] = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
        return [(text.get_text(), text.get_window_extent()) for text in texts if text.get_text()], figure.bbox


def assert_readable(texts, sheet):
    assert [text for text, box in texts if not (sheet.contains(*box.min) and sheet.contains(*box.max))] == []
    boxes = [(text, box.padded(-1.5).extents) for text, box in texts]
    overlaps = [
        (a, b)
        for (a, p), (b, q) in combinations(boxes, 2)
        if p[0] < q[2] and q[0] < p[2] and p[1] < q[3] and q[1] < p[3]
    ]
    assert overlaps == []


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_is_marked_as_made_and_its_texts_keep_apart(name):
    texts, sheet = drawn_texts(name, TABLES[name])
    assert "invented sample" in [text for text, _ in texts]
    assert_readable(texts, sheet)


@pytest.mark.parametrize("name", ["confusion", "classes", "labels", "words"])
def test_77_long_labels_all_show_and_keep_apart(name):
    texts, sheet = drawn_texts(name, tables_of(outcomes.classified(MANY))[name])
    assert len({text for text, _ in texts if text.startswith("card_")}) == 77
    assert_readable(texts, sheet)


@pytest.mark.parametrize("name", FIGURES)
def test_a_table_of_one_row_can_be_drawn(name, tmp_path):
    assert draw(name, TABLES[name].head(1), SUBJECT, tmp_path).stat().st_size > 1000


def test_labels_beyond_the_bundled_font_are_left_as_text_for_the_viewer(tmp_path):
    labels = ["좋다", "体育", "<b>\x00&"]
    path = draw("confusion", outcomes.classified(labels).tables["confusion"], SUBJECT, tmp_path)
    texts = {element.text for element in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")}
    assert {"좋다", "体育", "<b> &"} <= texts


def test_dollar_signs_are_not_mathematics(tmp_path):
    table = outcomes.classified([r"$\nonsense{$", "Россия"]).tables["labels"]
    assert draw("labels", table, SUBJECT, tmp_path).suffix == ".png"


def test_only_the_fonts_that_ship_with_matplotlib_are_used():
    with style():
        fonts = [Path(findfont(Text(weight=weight).get_fontproperties())) for weight in ("normal", "bold")]
    assert all(font.is_relative_to(Path(matplotlib.get_data_path()).resolve()) for font in fonts)


def test_a_figure_is_small_on_white_paper(tmp_path):
    path = draw("learning_curve", TABLES["learning_curve"], SUBJECT, tmp_path)
    assert path.stat().st_size < 30_000
    assert np.array(Image.open(path).convert("RGB"))[0, 0].tolist() == [255, 255, 255]


def test_a_long_label_loses_its_middle():
    short = fit("comp.sys." + "x" * 10_000 + ".hardware", 9, 1.5)
    assert short.startswith("comp.sys") and short.endswith("hardware") and "…" in short
    assert 1.35 < inches(short, 9) <= 1.5
