"""A closing row of totals goes, and every other row that has a text stays."""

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
        ([*PRICED, ["Total", "700"]], 1),
        ([*PRICED, ["合计", "522"], ["Average", "21.75"], ["Max", "33.25"]], 3),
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


@pytest.mark.parametrize("row", [["Total Gym bench", "522"], ["Average", "21.75"], ["All of it", "522"], ["Total", ""]])
def test_a_real_row_stays_first_or_last(opened, row):
    assert read(opened, [*PRICED, row]) == ([*PRICED, row], "")
    assert read(opened, [row, *PRICED]) == ([row, *PRICED], "")


def test_tiny_numbers_are_not_all_equal(opened):
    rows = [[text, f"{number + 1}e-14"] for number, (text, _) in enumerate(ROWS)]
    assert read(opened, rows) == (rows, "")


@pytest.mark.parametrize("label", ["average", "Media", "total", "Sum"])
def test_no_word_in_a_label_removes_a_row(opened, label):
    rows = [[label, text, price] for text, price in [*PRICED, ["fine", "522"], ["12", "9000"]]]
    assert len(opened("t.csv", delimited([["label", "text", "price"], *rows]))[0]) == len(rows)


def test_a_product_called_total_is_data(opened):
    rows = [*PRICED[:5], ["Total", "19.99"], *PRICED[5:]]
    assert read(opened, rows) == (rows, "")


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        ([*PRICED, ["Total", "19.99"]], 26),
        ([["Total", "522"], *PRICED], 2),
        ([*PRICED[:2], ["Subtotal", "21.5"], *PRICED[2:], ["Total", "522"]], 4),
        ([*PRICED[:9], ["Subtotal", "128.25"], *PRICED[9:], ["Total", "522"]], 11),
    ],
)
def test_a_row_that_may_be_a_total_stops_the_reading_until_the_user_says(opened, rows, line):
    with pytest.raises(WordlabError, match=f"line {line} may be a row of totals.*--totals.*--no-totals"):
        read(opened, rows)
    assert read(opened, rows, totals=True)[0] == PRICED
    assert read(opened, rows, totals=False)[0] == rows
    assert rows[line - 2] in read(opened, rows, keep_doubtful=True)[0]
