import pyarrow as pa
import pytest
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from wordlab.features.count_view import COUNTS
from wordlab.features.stop_words import stop_list
from wordlab.features.views import count_view
from wordlab.params.features import View, Weighting


def terms(text, **options):
    return count_view([pa.array([text])], View(**{"tokens": "unicode"} | options)).terms.to_pylist()


@pytest.mark.parametrize("view", [None, View(), View(tokens="spaces"), View(tokens="lemmas")])
def test_english_is_scikit_learns_list(view):
    assert stop_list("english", view) == stop_list("en", view) == ENGLISH_STOP_WORDS


@pytest.mark.parametrize(
    ("stop_words", "text", "expected"),
    [
        ("english", "I didn’t think it's the printer", ["printer", "think"]),
        ("french", "L’hôtel n'était pas ce qu'il promettait", ["hôtel", "promettait"]),
        ("de", "Außerdem AUSSERDEM die Heizung", ["heizung"]),
        ("turkish", "ASLINDA NASIL İÇİN yemek", ["yemek"]),
        ("hindi", "पानी नहीं है", ["पानी"]),
        ("english+chinese", "the brakes 我们 刹车", ["brakes", "刹车"]),
        (["english", "fr"], "the les vélos", ["vélos"]),
        (["Straße", "发动机", "french"], "STRASSE 发动机 French les", ["les"]),
    ],
)
def test_stop_words_are_spelled_as_tokens_are(stop_words, text, expected):
    assert terms(text, stop_words=stop_words) == expected


def test_a_list_follows_the_case_and_accents_of_other_tokenisers():
    assert terms("CAFÉ noir", tokens="words", strip_accents="unicode", stop_words=["Café"]) == ["noir"]


def test_a_models_stop_words_are_spelled_as_its_view_spells_them():
    view = View(tokens="unicode")
    counts = count_view([pa.array(["Die Straße ist laut"])], view)
    kept = COUNTS.fit_transform(view, counts, None, Weighting(stop_words="german", extra_stop_words=["Straße"]), None)
    assert counts.terms.take(kept.columns).to_pylist() == ["laut"]


@pytest.mark.parametrize(("value", "message"), [("tamil", "no list of stop words for Tamil"), ("englsh", "'english'")])
def test_a_language_without_a_list_is_refused(value, message):
    with pytest.raises(ValueError, match=message):
        View(stop_words=value)
