import pytest

from tests.support.tables import ROWS, delimited
from wordlab.runtime.errors import WordlabError

SENTENCES = {
    "cp1250": "Przesyłka dotarła późno, a pudełko było całkowicie zgniecione i brudne",
    "cp1251": "Посылка пришла поздно, а коробка была совсем мятая и грязная",
    "cp1252": "Le colis est arrivé très tard, et la boîte était complètement écrasée",
    "cp1253": "Το δέμα έφτασε αργά και το κουτί ήταν εντελώς χαλασμένο",
    "cp1254": "Kargo çok geç ulaştı ve kutu tamamen ezilmiş, ıslanmış durumdaydı",
    "mac_roman": "Le colis est arrivé très tard, et la boîte était complètement écrasée",
    "gbk": "包裹到得很晚，而且盒子已经完全被压坏了，我们很不满意",
    "shift_jis": "荷物が届くのが遅くて、箱も完全につぶれていました",
    "cp949": "택배가 너무 늦게 도착했고 상자도 완전히 찌그러져 있었습니다",
}


@pytest.mark.parametrize("english_rows", [0, 500])
@pytest.mark.parametrize("encoding", SENTENCES)
def test_a_code_page_is_found_also_after_many_english_rows(opened, encoding, english_rows):
    rows = ROWS[:1] * english_rows + [[SENTENCES[encoding], "bad"]] * 3
    assert opened("t.csv", delimited([["text", "label"], *rows]).encode(encoding))[0] == rows


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_wide_encodings_need_no_accent(opened, encoding):
    assert opened("t.csv", delimited([["text", "label"], *ROWS]).encode(encoding))[0] == ROWS


def test_a_damaged_line_far_down_a_utf8_file_is_named(opened):
    content = delimited([["text", "label"], *[[SENTENCES["cp1252"], "bad"]] * 900]).encode() + b"caf\xe9,good\n"
    with pytest.raises(WordlabError, match="line 902 is not valid utf-8"):
        opened("t.csv", content)


@pytest.mark.parametrize("text", ["it’s fine", "Müller", "naïve – ok"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_the_training_files_code_page_settles_a_file_that_says_too_little(opened, text, encoding):
    content = delimited([["text", "label"], [text, "a"]]).encode(encoding)
    assert opened("t.csv", content, usual_encodings=["cp1252"])[0] == [[text, "a"]]
