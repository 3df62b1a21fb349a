import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import _twenty_newsgroups as reference

from wordlab.corpora.clean import cleaner
from wordlab.runtime.errors import WordlabError

BOOK = cleaner({"licence": True, "credits": True, "illustrations": True})
STORY = "CHAPTER I\n\nShe scanned it, on a pretext [or two].\n\nThe press of Gutenberg was\nproduced by patience."
LICENCE = "Terms of the Project Gutenberg licence.\n\nYou may copy this."
SMALL_PRINT = f"***START**THE SMALL PRINT!**FOR ETEXTS**START***\n{LICENCE}\n*END*THE SMALL PRINT! FOR ETEXTS*END*"
START, END = "*** START OF THE PROJECT GUTENBERG EBOOK X ***", "*** END OF THE PROJECT GUTENBERG EBOOK X ***"
FRAMES = {
    "current": (f"\ufeffOriginal publication: United States\n\n{START}", f"{END}\n\n{LICENCE}"),
    "closing line": (
        START.replace("THE", "THIS"),
        f"End of the Project Gutenberg EBook of X, by\nY\n\n{END}\n{LICENCE}",
    ),
    "no space": ("***START OF THE PROJECT GUTENBERG EBOOK X***", "***END OF THE PROJECT GUTENBERG EBOOK X***\nMore"),
    "wrapped": ("  *** Start of the Project\nGutenberg eBook A VERY\nLONG TITLE ***", f"  {END.lower()}\nMore"),
    "copyrighted": ("*** START OF THE COPYRIGHTED EBOOK X ***", "*** END OF THE COPYRIGHTED EBOOK X ***\nMore"),
    "small print": (SMALL_PRINT, "End of Project Gutenberg's Etext of X"),
    "small print twice": (f"{SMALL_PRINT}\n\n{SMALL_PRINT.replace('END*THE', 'END THE')}", ""),
    "small print last": ("", f"End of this Project Gutenberg Etext\n\n{SMALL_PRINT}"),
    "german": (START, f"Ende dieses Projekt Gutenberg Etextes\n\n{LICENCE}"),
    "french": (START, f"Fin de Project Gutenberg Etext\n\n{LICENCE}"),
    "credits": (f"{START}\n\nProduced by A. Volunteer and\nfriends\n\nSee http://scans.example", END),
    "transcriber": (
        f"{START}\n\n[Transcriber's Note: one [1]\n\nmisprint]",
        f"Transcriber's notes\n\nPage 3.\n\n{END}",
    ),
    "illustrations": (f"{START}\n\n[Illustration]\n\n[Illustration: A gate [p. 3]\n\nby night]\n\n[Picture: X]", END),
}


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("length", [1, 1_000])
def test_only_the_story_is_left_of_a_book(frame, newline, length):
    story = "\n\n".join([STORY] * length)
    assert BOOK("\n\n".join([FRAMES[frame][0], story, FRAMES[frame][1]]).replace("\n", newline)) == story


@pytest.mark.parametrize(
    "insert",
    [
        "<<THIS ELECTRONIC VERSION OF THE WORKS\nIS NOT FOR ANY\nSERVICE THAT CHARGES FOR DOWNLOAD TIME.>>",
        "End of the Project Gutenberg Etext of Part One",
        "[In this etext, italics are capitals.]",
    ],
)
def test_a_notice_in_the_middle_goes_and_the_rest_stays(insert):
    half = "\n\n".join([STORY] * 400)
    assert BOOK("\n\n".join([START, half, insert, half, END])).split() == half.split() * 2


def test_an_unclosed_tag_does_not_take_the_book():
    assert BOOK(f"[Illustration: {STORY * 100}") == STORY * 100


def test_each_part_is_a_parameter():
    text = f"{START}\n\nProduced by Someone\n\n[Illustration]\n\nOnce.\n\n{END}"
    assert cleaner({"licence": True})(text).split() == ["Produced", "by", "Someone", "[Illustration]", "Once."]
    assert cleaner({"credits": True})(text).split() == text.replace("Produced by Someone", "").split()
    assert cleaner({"illustrations": True})(text) == text.replace("[Illustration]", "")
    assert cleaner({"licence": False})(text) == cleaner({})(text) == text


def test_a_text_from_elsewhere_keeps_its_words():
    text = "Send me an email.\n\nI read the ebook from Project Gutenberg at http://books.example."
    assert BOOK(text) == text


LINES = [
    "",
    " ",
    "--",
    "- -",
    "text",
    "> quoted",
    "| quoted",
    " > not",
    "Ann writes:",
    "In article <1>",
    "he said: no",
    "\r",
]


@pytest.mark.slow
@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(LINES), max_size=10), st.sets(st.sampled_from(["headers", "footers", "quotes"])))
def test_posts_are_stripped_as_scikit_learn_strips_them(lines, parts):
    post = expected = " path!of!hosts\nFrom: a@example.org\nSubject: x\n\n" + "\n".join(lines)
    for part, strip in (
        ("headers", reference.strip_newsgroup_header),
        ("footers", reference.strip_newsgroup_footer),
        ("quotes", reference.strip_newsgroup_quoting),
    ):
        expected = strip(expected) if part in parts else expected
    assert cleaner(dict.fromkeys(parts, True))(post) == expected


@pytest.mark.parametrize("text", ["One line.", "Note: two\n\nparagraphs."])
def test_a_text_without_headers_loses_none(text):
    assert cleaner({"headers": True})(text) == text


def test_html_breaks_become_line_breaks():
    assert cleaner({"html_breaks": True})("a<br /><br>b <3") == "a\n\nb <3"


def test_an_unknown_step_is_named():
    with pytest.raises(WordlabError, match="Did you mean 'headers'"):
        cleaner({"header": True})


def test_entities_are_decoded_but_not_what_only_resembles_them():
    clean = cleaner({"html_entities": True})
    assert clean("didn&#x27;t &amp;quot;fit&quot; &amp; &eacute;&#39;") == "didn't \"fit\" & é'"
    assert clean("R&D; ?a=1&copy=2 &nothing;") == "R&D; ?a=1&copy=2 &nothing;"


def test_the_users_steps_run_last_survive_pickling_and_fail_by_name(tmp_path, monkeypatch):
    (tmp_path / "my_steps.py").write_text("unsign = lambda text: text.partition('--')[0]\nlost = lambda text: None\n")
    monkeypatch.syspath_prepend(tmp_path)
    clean = pickle.loads(pickle.dumps(cleaner({"steps": ["my_steps.unsign"], "tidy": True, "html_entities": True})))
    assert clean(" thanks&#45;-Sam") == "thanks"
    with pytest.raises(WordlabError, match=r"my_steps\.lost gave NoneType"):
        cleaner({"steps": ["my_steps.lost"]})("words")
    with pytest.raises(WordlabError, match=r"json\.loads failed: JSONDecodeError"):
        cleaner({"steps": ["json.loads"]})("words")
