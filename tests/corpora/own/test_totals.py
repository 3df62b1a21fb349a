"""Rows of totals go, and rows that merely say "total" stay."""

import random

import pytest

from tests.support.tables import ROWS, delimited, workbook
from wordlab.runtime.errors import WordlabError

PRICED = [[text, f"{10 + number}.25"] for number, (text, _) in enumerate(ROWS)]  # 24 prices that add up to 522


def read(opened, rows, **options):
    return opened("t.csv", delimited([["text", "price"], *rows], ";"), "text", "price", **options)


@pytest.mark.parametrize(
    ("rows", "left_out"),
    [
        ([*PRICED, ["Total", "522.00"]], 1),
        ([*PRICED, ["", ""], ["GRAND TOTAL:", "$522"]], 1),
        ([*PRICED, ["Alle Artikel", "522"]], 1),
        ([*PRICED, ["合计", "522"], ["Average", "21.75"], ["Max", "33.25"]], 3),
        ([*PRICED, ["Mean", "21.75"]], 1),
        ([["Total", "522"], *PRICED], 1),
        ([*PRICED[:3], ["Lamps total", "33.75"], *PRICED[3:], ["Subtotal", "488.25"], ["Total", "522"]], 3),
        ([*PRICED, ["(24 rows)", ""]], 1),
    ],
)
def test_totals_are_left_out_and_counted(opened, rows, left_out):
    assert read(opened, rows) == (PRICED, f"Rows of totals, left out (--no-totals keeps them): {left_out}.")


def test_totals_with_a_decimal_comma_and_in_a_workbook(opened):
    commas = [[text, price.replace(".", ",")] for text, price in PRICED]
    assert read(opened, [*commas, ["Summe", "522,00 €"]])[0] == commas
    content = workbook([["text", "price"], *([text, float(price)] for text, price in PRICED), ["Total", 522]])
    assert opened("t.xlsx", content, "text", "price")[0] == PRICED


def test_the_total_of_a_long_table_is_found(opened):
    rows = [["a lamp", "1.5"]] * 6100
    assert read(opened, [*rows, ["Total", "9150"]])[0] == rows


def test_a_count_below_the_labels_is_no_class(opened):
    assert opened("t.csv", delimited([["text", "label"], *ROWS, ["Total", "24"]]))[0] == ROWS


@pytest.mark.parametrize("row", [["Total", "19.99"], ["total rubbish", "900"], ["Average", "22"], ["A sofa", "2000"]])
def test_a_real_row_stays_first_or_last(opened, row):
    assert read(opened, [*PRICED, row]) == ([*PRICED, row], "")
    assert read(opened, [row, *PRICED]) == ([row, *PRICED], "")


def test_tiny_numbers_are_not_all_equal(opened):
    rows = [[text, f"{number + 1}e-14"] for number, (text, _) in enumerate(ROWS)]
    assert read(opened, rows) == (rows, "")


def test_ids_and_small_ratings_do_not_add_up_by_chance(opened):
    draw = random.Random(0)
    for size in range(8, 60):
        texts = ["fine"] * size + [draw.choice(["total", "average", "sum", "total loss", "good"])]
        rows = [[number, text, draw.randint(1, 5), draw.choice([-1, 1])] for number, text in enumerate(texts)]
        assert len(opened("t.csv", delimited([["id", "text", "label", "vote"], *rows]))[0]) == size + 1


def test_a_total_that_does_not_add_up_stops_the_reading_until_the_user_says(opened):
    rows = [*PRICED, ["Total", "700"]]
    with pytest.raises(WordlabError, match="line 26 looks like a row of totals.*--totals.*--no-totals"):
        read(opened, rows)
    assert read(opened, rows, totals=True)[0] == PRICED
    assert read(opened, rows, totals=False)[0] == rows
