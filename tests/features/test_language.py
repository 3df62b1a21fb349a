import pytest

from wordlab import WordlabError
from wordlab.features.language import find_languages, parse_languages, with_stop_words

SAMPLES = {
    "english": ["the parcel came two days late", "nobody answered the phone", "great value, would buy again"],
    "french": ["le colis est arrivé en retard", "personne ne répond au téléphone", "très bon rapport qualité-prix"],
    "german": ["das Paket kam zwei Tage zu spät", "niemand geht ans Telefon", "würde ich wieder kaufen"],
    "hindi": ["पार्सल दो दिन देर से आया", "कोई फोन नहीं उठाता", "बहुत अच्छा सामान है"],
    "chinese": ["包裹晚了两天才到", "没有人接电话", "质量很好下次还会买"],
    "japanese": ["荷物が二日遅れて届きました", "誰も電話に出ません", "また買いたいと思います"],
    "turkish": ["KARGO İKİ GÜN GEÇ GELDİ", "KİMSE TELEFONU AÇMIYOR", "ÇOK GÜZEL BİR ÜRÜN"],
}


@pytest.mark.parametrize("language", SAMPLES)
def test_a_few_short_texts_give_their_language_alone(language):
    assert find_languages(SAMPLES[language] * 10) == [language]


def test_a_mixed_file_gives_each_language_wherever_its_rows_are():
    texts = SAMPLES["french"] * 60 + SAMPLES["english"] * 500 + SAMPLES["chinese"] * 120 + SAMPLES["german"]
    assert find_languages(texts) == ["english", "chinese", "french"]


@pytest.mark.parametrize(
    "texts", [[], ["", "😀", "12"], ["https://example.org/der/die/das"], ["AB-12 x", "QX-7", "Z9"]]
)
def test_texts_without_words_have_no_language(texts):
    assert find_languages(texts) == []


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("French", ["french"]),
        ("pt-BR", ["portuguese"]),
        ("deu", ["german"]),
        ("nb", ["norwegian"]),
        ("bengali", ["bangla"]),
        ("en+zh_CN, english", ["english", "chinese"]),
    ],
)
def test_a_language_is_given_by_name_or_code(value, expected):
    assert parse_languages(value) == expected


@pytest.mark.parametrize(
    ("value", "message"), [("frnch", "Did you mean 'french'"), ("", "not a language"), ("qq", "code")]
)
def test_an_unknown_language_is_refused(value, message):
    with pytest.raises(WordlabError, match=message):
        parse_languages(value)


def test_some_languages_have_no_stop_words():
    assert with_stop_words(["tamil", "hindi", "english"]) == ["hindi", "english"]
