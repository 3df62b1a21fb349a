from dataclasses import replace
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.font_manager import findfont
from matplotlib.text import Text
from PIL import Image

from tests.support import outcomes
from wordlab.report.figures.canvas import Canvas, our_settings
from wordlab.report.figures.catalogue import drawings
from wordlab.report.figures.draw import draw_figures
from wordlab.report.figures.style import Subject
from wordlab.report.figures.text_size import shorten, text_width
from wordlab.report.figures.trials import save_trials
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.slow

FIGURES = drawings()
SUBJECT = Subject("mail", "accuracy", invented=True, classes=["ham", "spam"])
MANY = [f"card_payment_was_not_recognised_{number}" for number in range(77)]


def tables_of(*results):
    return {name: table for one in results for name, table in (one.tables | one.word_tables).items()}


TABLES = tables_of(
    outcomes.regressed(), outcomes.topics(), outcomes.clusters(), outcomes.baselines(), outcomes.classified()
)
TABLES["labelling"] = outcomes.frame(
    "labels value low high metric", [(size, 0.9 - 9 / size, 0.5, 0.95, "accuracy") for size in (40, 80, 120)]
)


def draw(name, table, subject, folder):
    return draw_figures({name: table}, subject, folder)[name]


def drawn(name, table, subject=SUBJECT):
    with our_settings():
        canvas = Canvas(subject)
        FIGURES[name](canvas, table)
        canvas.encode(".png")
    return canvas.figure


def drawn_texts(name, table):
    """Each text that the figure draws with its box, ticks and legend too, and the figure's own box."""
    figure = drawn(name, table)
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.texts)]
    with our_settings():
        for axes in figure.axes:
            texts += [*axes.texts, axes.xaxis.label, axes.yaxis.label]
            for side, axis in enumerate((axes.xaxis, axes.yaxis)):
                low, high = sorted(axis.get_view_interval())
                texts += [tick for tick in axis.get_ticklabels() if low <= tick.get_position()[side] <= high]
        return [(text.get_text(), text.get_window_extent()) for text in texts if text.get_text()], figure.bbox


def assert_readable(texts, paper):
    assert [text for text, box in texts if not (paper.contains(*box.min) and paper.contains(*box.max))] == []
    boxes = [(text, box.padded(-1.5).extents) for text, box in texts]
    overlaps = [
        (a, b)
        for (a, p), (b, q) in combinations(boxes, 2)
        if p[0] < q[2] and q[0] < p[2] and p[1] < q[3] and q[1] < p[3]
    ]
    assert overlaps == []


@pytest.mark.parametrize("name", FIGURES)
def test_every_figure_is_marked_as_invented_and_its_texts_keep_apart(name):
    texts, paper = drawn_texts(name, TABLES[name])
    assert "invented sample" in [text for text, _ in texts]
    assert_readable(texts, paper)


@pytest.mark.parametrize("name", ["confusion", "classes", "labels", "words"])
def test_77_long_labels_all_show_and_keep_apart(name):
    texts, paper = drawn_texts(name, tables_of(outcomes.classified(MANY))[name])
    assert len({text for text, _ in texts if text.startswith("card_")}) == 77
    assert_readable(texts, paper)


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
    with our_settings():
        fonts = [Path(findfont(Text(weight=weight).get_fontproperties())) for weight in ("normal", "bold")]
    assert all(font.is_relative_to(Path(matplotlib.get_data_path()).resolve()) for font in fonts)


def test_a_figure_is_small_on_white_paper(tmp_path):
    path = draw("learning_curve", TABLES["learning_curve"], SUBJECT, tmp_path)
    assert path.stat().st_size < 30_000
    assert np.array(Image.open(path).convert("RGB"))[0, 0].tolist() == [255, 255, 255]


def test_a_long_label_loses_its_middle():
    short = shorten("comp.sys." + "x" * 10_000 + ".hardware", 9, 1.5)
    assert short.startswith("comp.sys") and short.endswith("hardware") and "…" in short
    assert 1.35 < text_width(short, 9) <= 1.5


def test_huge_weights_and_long_legends_keep_apart():
    assert_readable(*drawn_texts("words", TABLES["words"].assign(weight=12_345_678.9)))
    long_books = outcomes.frame("low high count", [(n * 12_345, (n + 1) * 12_345, n) for n in range(25)])
    assert_readable(*drawn_texts("lengths", long_books))
    assert_readable(*drawn_texts("roc", outcomes.classified(MANY[:7]).tables["roc"]))


def test_of_150_classes_the_most_confused_are_drawn():
    table = outcomes.classified([f"c{number}" for number in range(150)]).tables["confusion"]
    table.loc[(table["actual"] == "c149") & (table["predicted"] == "c120"), ["count", "share"]] = 7, 0.07
    texts, paper = drawn_texts("confusion", table)
    names = [text for text, _ in texts if text[0] == "c" and text[1:].isdigit()]
    assert names[:2] == ["c149", "c120"] and len(set(names)) == 30
    assert_readable(texts, paper)


@pytest.mark.parametrize("name", ["map", "topic_sizes"])
def test_256_groups_fit_on_a_page(name):
    table = outcomes.frame("cluster topic share x y", [(n, n, 1 / 256, n, n % 7) for n in range(256)])
    assert drawn(name, table).get_figheight() < 8


def test_a_length_bar_is_as_tall_as_its_count():
    table = outcomes.frame("low high count", [(1, 2, 5), (2, 10, 40), (10, 500, 7)])
    (axes,) = drawn("lengths", table).axes
    assert axes.patches[0].get_data().values.tolist() == [5, 40, 7]
    assert {label.get_position()[0]: label.get_text() for label in axes.get_xticklabels()} == {
        0: "1",
        1: "2–9",
        2: "10–499",
    }


@pytest.mark.parametrize(("lower_is_better", "first"), [(False, 0.9), (True, 0.2)])
def test_the_best_candidate_comes_first(lower_is_better, first):
    table = outcomes.frame("score std weight", [(0.5, 0, 0), (0.2, 0, 0), (0.9, 0, 0)])
    (axes,) = drawn("search", table, replace(SUBJECT, lower_is_better=lower_is_better)).axes
    assert axes.lines[0].get_xydata()[0].tolist() == [1, first]


TRIALS = [("C=3", 0.02, 0.01, 0.03), ("C=0.3", -0.01, None, None), ("C=9", float("nan"), None, None)]


@pytest.mark.parametrize(("name", "start"), [("t.png", b"\x89PNG"), ("t.svg", b"<?xml"), ("t.PDF", b"%PDF")])
def test_trials_are_saved_in_each_format_with_the_same_bytes_every_time(tmp_path, name, start):
    for folder in "ab":
        save_trials(TRIALS, "accuracy", tmp_path / folder / name)
    content = (tmp_path / "a" / name).read_bytes()
    assert content.startswith(start) and b"Date" not in content and content == (tmp_path / "b" / name).read_bytes()


def test_trials_of_an_error_rank_the_lowest_first(tmp_path):
    save_trials(TRIALS, "rmse", tmp_path / "t.svg")
    text = (tmp_path / "t.svg").read_text("utf-8")
    assert text.index("C=0.3") < text.index("C=3") and "C=9" not in text and "RMSE (lower is better)" in text


@pytest.mark.parametrize(("name", "label", "remedy"), [("t.jpg", "a", r"\.png, \.svg or"), ("t.png", "的", r"t\.svg")])
def test_trials_that_cannot_be_drawn_say_what_to_ask_for(tmp_path, name, label, remedy):
    with pytest.raises(WordlabError, match=remedy):
        save_trials([(label, 0.1, 0, 0.2)], "accuracy", tmp_path / name)
    assert not list(tmp_path.iterdir())
