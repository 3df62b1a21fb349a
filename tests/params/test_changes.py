import pytest

from wordlab.params.changes import ParamChange, changed_keys, touched_systems

STUDY = {
    "model": {"view": "pairs"},
    "search": {"grid": [{"C": [1, 10]}, {"view": ["chars", "cased + shared"]}]},
    "recipes": {"plain": {}, "published": {"view": "article + shared"}},
}


def test_changed_added_and_removed_keys_have_the_paths_that_dvc_takes():
    old = {"grid": [{"C": [1, 2]}, {"alpha": 1e-20}], "ngrams": [1, 1], "gone": "x", "same": 1, "unset": None}
    new = {"grid": [{"C": [1, 2, 3]}, {"alpha": 1e-21}, {"C": 5}], "ngrams": [1, 2], "new": {"a": 1}, "same": 1.0}
    assert changed_keys(old, new) == [
        ParamChange("grid.0.C", (1, 2), (1, 2, 3)),
        ParamChange("grid.1.alpha", 1e-20, 1e-21),
        ParamChange("grid.2", None, {"C": 5}),
        ParamChange("ngrams", (1, 1), (1, 2)),
        ParamChange("new", None, {"a": 1}),
        ParamChange("gone", "x", None),
    ]


@pytest.mark.parametrize(
    ("keys", "systems"),
    [
        (["recipes.published.options.alpha"], ["published"]),
        (["recipes"], ["plain", "published"]),
        (["recipes.plain.C", "search.seed", "model.C"], ["ours", "plain"]),
        (["views.article.ngrams"], ["published"]),
        (["views.words.ngrams"], ["plain"]),
        (["views.shared.min_df"], ["ours", "published"]),
        (["views.pairs"], ["ours"]),
        (["views.unused"], ["ours"]),
        (["corpora.books.clean"], ["ours"]),
        (["title", "evaluate.seed"], []),
    ],
)
def test_a_key_touches_the_systems_that_read_it(keys, systems):
    assert touched_systems(STUDY, keys) == systems
