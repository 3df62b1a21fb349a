"""The tokenisers that are right for every script. Each case is counted by the compiled code and by the plain rules."""

import sys
import unicodedata
from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.texts import plain_rows, quick, rows_of
from wordlab.features.counting.alphabet import alphabet
from wordlab.features.folding import UnicodeNormalizer
from wordlab.features.tokenizers.rules import UnicodeRule
from wordlab.features.views import count_view, term_spans
from wordlab.features.words import word_spans
from wordlab.params.features import View

FOLDING = ["unicode", "unicode_punctuation", "unicode_char_wb"]
CHARACTERS = [chr(code) for code in range(0x20000) if unicodedata.category(chr(code)) not in ("Cn", "Cs", "Co")]
MARKS = [char for char in CHARACTERS if unicodedata.category(char).startswith("M")]


def needs_composing(texts):
    _, unsettled = alphabet(UnicodeRule(everything=True), UnicodeNormalizer(lowercase=True))._look_up(texts)
    return np.isin(np.arange(len(texts)), unsettled)


def counted(texts, **options):
    view = View(**{"tokens": "unicode"} | options)
    counts = count_view([pa.array(texts)], view)
    rows = rows_of(counts.matrix, counts.terms.to_pylist())
    assert rows == plain_rows(texts, view)
    return rows


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("पानी गंदा है। बढ़िया", "पानी गंदा है बढ़िया"),
        ("আমি ভালো আছি, நன்றாக இருக்கிறது", "আমি ভালো আছি நன்றாக இருக்கிறது"),
        ("می\u200cخواهم مَرْحَبًا جمـــيل", "می\u200cخواهم مَرْحَبًا جميل"),
        ("ශ්\u200dරී ලංකා", "ශ්\u200dරී ලංකා"),
        ("I didn’t 'like' rock'n'roll, O'Brien", "didn't like rock'n'roll o'brien"),
        ("L’hôtel qu'il aime aujourd'hui dell'arte п'ять", "hôtel qu il aime aujourd'hui dell arte п'ять"),
        ("Kühl\xadschrank\u200e ＡＢＣ ﬁne 𝐛𝐨𝐥𝐝", "kühlschrank abc fine bold"),
        ("물 좀 주세요 ㅋㅋ", "물 좀 주세요 ㅋㅋ"),
        ("我的iPhone很好用。猫", "我的 iphone 很好 好用 猫"),
        ("コーヒー ｶﾞｽ", "コー ーヒ ヒー ガス"),
        ("น้ำดีมาก ๒๕", "น้ำ ำดี ดีม มา าก ๒๕"),
        ("ខ្មែរ ລາວ မြန်မာ བོད་", "ខ្មែ មែរ ລາ າວ မြန် န်မာ བོད"),
        ("👨\u200d👩\u200d👧 ❤️ \u0301 !!", ""),
    ],
)
def test_words_of_many_scripts(text, expected):
    assert counted([text]) == [Counter(expected.split())]


def test_punctuation_emoji_and_single_letters_can_be_tokens():
    (row,) = counted(["I didn’t 'go' ❤️👍🏽!! 很好。"], tokens="unicode_punctuation")
    assert row == Counter(["i", "didn't", "'", "go", "'", "❤", "👍", "🏽", "!", "!", "很", "好", "。"])


@pytest.mark.parametrize("tokens", FOLDING)
@pytest.mark.parametrize(
    "spellings",
    [
        ("ılık sıcak iyi", "ILIK SICAK İYİ", "ILIK SICAK IYI", "ILIK SICAK İYİ".lower()),
        ("Straße", "STRASSE", "STRAẞE"),
        ("οδός καλής", "ΟΔΟΣ ΚΑΛΗΣ", "ΟΔΌΣ ΚΑΛΉΣ"),
        ("don't", "don’t", "DONʼT", "don´t", "don`t"),
        ("Việt café 한국 が কো", unicodedata.normalize("NFD", "Việt café 한국 が কো")),
        ("\u095cी", "\u0921\u093cी"),
        ("بّ\u064e", "بَ\u0651", "\ufe91\u064e\u0651"),
    ],
)
def test_spellings_of_one_text_give_the_same_terms(spellings, tokens):
    first, *others = counted(list(spellings), tokens=tokens, ngrams=(1, 2))
    assert first and all(other == first for other in others)


def test_case_can_be_kept():
    assert counted(["L’Été Straße ılık"], lowercase=False) == [Counter(["Été", "Straße", "ılık"])]


@pytest.mark.slow
@settings(quick, max_examples=200)
@given(
    st.lists(
        st.tuples(st.characters(categories=["Lu", "Ll", "Lo"]), st.text([*MARKS, "\u200c", "\u200d"], max_size=3)),
        min_size=1,
        max_size=6,
    )
)
def test_no_word_of_any_script_is_cut_at_a_combining_mark(letters):
    text = "".join(letter + marks for letter, marks in letters)
    shown = word_spans(text)
    assert "".join(word for word, _, _ in shown) == text
    cuts = {edge for _, *edges in shown for edge in edges}
    for tokens in ("unicode", "unicode_punctuation"):
        counted([text], tokens=tokens)
        cuts |= {edge for _, *edges in term_spans(text, View(tokens=tokens)) for edge in edges}
    assert not {text[cut] for cut in cuts if cut < len(text)} & {*MARKS, "\u200c", "\u200d"}


@pytest.mark.slow
def test_every_mark_stays_between_two_letters():
    rows = counted([f"कक{mark}कक" for mark in MARKS])
    assert all(row.total() == 1 for row in map(Counter, rows))


@pytest.mark.slow
def test_every_character_is_counted_as_the_plain_rules_say():
    characters = CHARACTERS + [chr(code) for code in range(0x20000, sys.maxunicode, 997)]
    # A text that must be composed goes another way, so the two kinds are kept apart.
    composed = needs_composing(characters)
    for kind in (True, False):
        chosen = [
            char for char, own in zip(characters, composed, strict=True) if own == kind and not "㐀" < char < "힣"
        ]
        counted(["a".join(chosen[at : at + 200]) for at in range(0, len(chosen), 200)], tokens="unicode_punctuation")


JOINING = [
    part
    for char in CHARACTERS
    if char < "㐀" and not unicodedata.is_normalized("NFD", char)
    for part in (char, unicodedata.normalize("NFD", char))
    if part[0] > "\u052f"
]


@pytest.mark.slow
@settings(quick, max_examples=400)
@given(
    st.lists(st.sampled_from(JOINING) | st.sampled_from(MARKS) | st.sampled_from("aｶﾞ\xad\ufe8d\ufe71가ᄀ"), max_size=4)
)
def test_a_text_that_is_not_composed_did_not_need_it(pieces):
    text, fold = "".join(pieces), UnicodeNormalizer(lowercase=True)
    assert needs_composing([text])[0] or fold.each_character(text) == fold(text)


def test_every_pair_that_unicode_joins_is_composed():
    apart = [unicodedata.normalize("NFD", char) for char in CHARACTERS]
    joined = [text for text in apart if not unicodedata.is_normalized("NFC", text)]
    assert len(joined) > 10_000 and needs_composing(joined).all()


def test_ordinary_texts_stay_in_the_compiled_path():
    texts = ["बढ़िया क्या", "ভালো যাওয়া", "நன்றாக", "น้ำดี", "été ❤️", "ㅠㅠ 한국", "مَرْحَبًا"]
    assert not needs_composing(texts).any()


def test_the_words_that_explanations_show():
    words = [word for word, _, _ in word_spans("L’hôtel didn’t!! पानी 很好 ที่ 👨\u200d👩")]
    assert words == ["L", "’", "hôtel", "didn’t", "!!", "पानी", "很", "好", "ที่", "👨\u200d👩"]
