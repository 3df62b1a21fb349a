"""Tokenisers that plug in, and those that a library runs."""

import pickle
import sys

import pyarrow as pa
import pytest

from tests.support.texts import plain_rows, rows_of
from wordlab import WordlabError
from wordlab.features.tokenizers import morphemes
from wordlab.features.views import ViewCounter, count_view, term_spans
from wordlab.params.features import View
from wordlab.params.tokenizers import TOKENIZERS, Tokenizer

OWN_CODE = """
def split(text):
    return ["be" if word == "were" else word.removesuffix("ing") for word in text.split(" ")]

def one_string(text):
    return text

def pairs(text):
    return [(text, 1)]

def broken(text):
    return text[99]
"""


def counted(text, **options):
    view = View(**options)
    counts = count_view([pa.array([text])], view)
    rows = rows_of(counts.matrix, counts.terms.to_pylist())
    assert rows == plain_rows([text], view)
    return rows[0]


@pytest.fixture
def own_code(tmp_path, monkeypatch):
    (tmp_path / "own_tokens.py").write_text(OWN_CODE)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("own_tokens", None)


@pytest.mark.parametrize(("unit", "expected"), [("word", {"a b": 1, "b c": 1}), ("character", {"ab": 1, "bc": 1})])
def test_a_registered_tokeniser_needs_no_edit_to_the_core(unit, expected):
    def every_other(texts, options):
        return [[(text[at], at, at + 1) for at in range(0, len(text), 2)] for text in texts]

    TOKENIZERS.register(Tokenizer("every_other", every_other, unit))
    try:
        assert counted("A1B2C", tokens="every_other", ngrams=(2, 2)) == expected
        assert View(tokens="every_other").counts_words == (unit == "word")
    finally:
        TOKENIZERS.unregister("every_other")


def test_an_unknown_tokeniser_is_refused():
    with pytest.raises(ValueError, match="Did you mean 'unicode'"):
        View(tokens="unicod")


def test_a_function_is_named_by_its_dotted_name_and_imported_only_to_count(own_code):
    view, text = View(tokens="own_tokens.split"), "Dogs were  barking loudly"
    counter = pickle.loads(pickle.dumps(ViewCounter(view, pa.array(["bark"]))))
    assert view.counts_words and "own_tokens" not in sys.modules
    assert counter.count([text, ""]).toarray().tolist() == [[1], [0]]
    places = {term: text[start:end] for term, start, end in term_spans(text, view)}
    assert places == {"dogs": "Dogs", "be": "were", "bark": "bark", "loudly": "loudly"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("one_string", "must return a list of strings; it returned str"),
        ("pairs", "a list that holds tuple"),
        ("broken", r"IndexError.*own_tokens.py, line 12"),
        ("spilt", "Did you mean 'split'"),
    ],
)
def test_a_faulty_function_is_named(own_code, name, message):
    with pytest.raises(WordlabError, match=message):
        counted("some text", tokens=f"own_tokens.{name}")


def test_lemmas_follow_the_language():
    row = counted("Les chevaux n’aiment pas l’hôtel…", tokens="lemmas", language="fr", stop_words="fr")
    assert row == {"cheval": 1, "aimer": 1, "hôtel": 1}


def test_lemmas_of_a_language_without_a_dictionary_are_refused():
    with pytest.raises(WordlabError, match="no dictionary of lemmas for Thai. Use tokens: unicode"):
        counted("ดี", tokens="lemmas", language="thai")


def test_morphemes_without_the_korean_extra_give_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)
    monkeypatch.setattr(morphemes, "_kiwi", morphemes._kiwi.__wrapped__)
    with pytest.raises(WordlabError, match=r"pip install kiwipiepy.*\.\[korean\]"):
        counted("영화", tokens="morphemes")
