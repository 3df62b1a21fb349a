import pytest

from wordlab.project import yaml_editor
from wordlab.runtime.errors import WordlabError

TEXT = """\
profile: quick   # or full
studies:  # all of them
    # About a.
    a:
        model: {C: 1,   tol: 1e-3}  # odd spaces

    # About b.
    b:
        grid:
            - x  # first

    c: {}

# About the rest.
rest: null
"""
ABOUT_A = "    # About a.\n    a:\n        model: {C: 1,   tol: 1e-3}  # odd spaces\n\n"
ABOUT_B = "    # About b.\n    b:\n        grid:\n            - x  # first\n\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a: {}  # none\n# next\nb: 1", "a:  # none\n  x: 1\n# next\nb: 1\n"),
        ("a:\n    y: 2\n\n# next\nb: 1\n", "a:\n    y: 2\n\n    x: 1\n\n# next\nb: 1\n"),
        ("b: 1\na:\n", "b: 1\na:\n  x: 1\n"),
        ("a: null\n", "a:\n  x: 1\n"),
        ("b: 1\n", "b: 1\n\na:\n  x: 1\n"),
    ],
)
def test_an_entry_joins_the_end_of_its_section(before, after):
    assert yaml_editor.append(before, ["a"], "x: 1\n") == after


@pytest.mark.parametrize(
    ("names", "gone"), [("a", ABOUT_A), ("b", ABOUT_B), ("c", "    c: {}\n\n"), ("ab", ABOUT_A + ABOUT_B), ("", "")]
)
def test_a_removed_entry_takes_its_own_comments_and_no_others(names, gone):
    assert yaml_editor.remove(TEXT, ["studies"], list(names)) == TEXT.replace(gone, "")


def test_an_emptied_section_is_still_a_mapping():
    emptied = yaml_editor.remove(TEXT, ["studies"], ["a", "b", "c"])
    assert emptied == "profile: quick   # or full\nstudies: {}  # all of them\n\n# About the rest.\nrest: null\n"


def test_an_edit_touches_no_other_entry():
    edited = yaml_editor.edit(TEXT, ["studies", "b", "grid"], lambda grid: grid.append("y"))
    assert edited.replace("          - x    # first\n          - y\n", "            - x  # first\n") == TEXT


def test_a_value_is_set_beside_its_comment_also_inside_braces():
    assert yaml_editor.assign(TEXT, ["profile"], "full").startswith("profile: full    # or full\nstudies:")
    assert "model: {C: 2, tol: 1e-3}" in yaml_editor.assign(TEXT, ["studies", "a", "model", "C"], 2)
    assert yaml_editor.assign(TEXT, ["mirror"], None) == f"{TEXT}\nmirror: null\n"


def test_what_cannot_be_edited_safely_is_refused():
    with pytest.raises(WordlabError, match="YAML anchor"):
        yaml_editor.edit("a: &shared {x: 1}\nb:\n  y: *shared\n", ["b"], dict.clear)
    with pytest.raises(WordlabError, match="a.x is missing or written in braces"):
        yaml_editor.append("a: {x: 1}\n", ["a"], "y: 2\n")
