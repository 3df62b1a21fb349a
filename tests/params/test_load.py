from pathlib import Path

import pytest
from ruamel.yaml import YAML

from wordlab import WordlabError
from wordlab.tasks.load import check_params, load_params

SHIPPED = Path(__file__).parents[2] / "params.yaml"


def changed(path, value):
    values = node = YAML(typ="safe").load(SHIPPED)
    *parents, last = path.split(".")
    for key in parents:
        node = node[key]
    node[last] = value
    return values


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "value", "parts"),
    [
        ("profile", "ful", ["profile:", "Allowed: quick, full", "Did you mean 'full'"]),
        ("mirorr", "x", ["mirorr: Unknown key", "Did you mean 'mirror'"]),
        ("studies.books.search.fold", 5, ["studies.books.search.fold: Unknown key", "Did you mean 'folds'"]),
        ("studies.books.search.folds", 1, ["studies.books.search.folds:", "greater than or equal to 3; got 1"]),
        ("studies.books.task", "clasify", ["studies.books.task:", "Did you mean 'classify'"]),
        ("studies.books.corpus", "book", ["studies.books.corpus:", "Did you mean 'books'"]),
        ("studies.books.views.words.token", "x", ["studies.books.views.words.token:", "Did you mean 'tokens'"]),
        ("studies.books.recipes.default.kind", "svn", ["studies.books.recipes.default.kind:", "Did you mean 'svm'"]),
        ("studies.books.recipes.default.view", "word", ["recipes.default.view:", "Did you mean 'words'"]),
        ("studies.books.search.grid", [{"mindf": [1]}], ["studies.books.search.grid.0.mindf:", "'min_df'"]),
        ("studies.books.search.grid", [{"C": [1, -1]}], ["studies.books.search.grid.0.C:", "got -1"]),
        ("studies.books.search.grid", [{"C": []}], ["grid.0.C: The list is empty"]),
        ("studies.books.search.grid", [dict.fromkeys("abcdefghi", list(range(30)))], ["the limit is 5,000"]),
        ("studies.books.recipes.default.alpha", 0.1, ["no effect on sgd", "options: {alpha: ...}"]),
        ("studies.toxic.search.grid", [{"word_vectors": 50}], ["grid.0.word_vectors:", "only with kind: svm"]),
        ("studies.books.model.options", {"loss": "hinge"}, ["studies.books.model.options:", "solver: sklearn"]),
        ("studies.books.search.grid", [{"kind": "sgd", "alpha": 1}, {"kind": "nbsvm"}], ["grid.0.alpha: This has no"]),
        ("studies.books.search.metric", "rmse", ["studies.books.search.metric:", "Allowed: accuracy"]),
        ("studies.books.search", None, ["studies.books.search: Expected keys"]),
        ("studies.toxic.model.stop_words", "english", ["before n-grams are formed"]),
        ("studies.20", {}, ["studies.20:", "Start with a letter"]),
        ("corpora.books.source.full.reader", "gutenburg", ["corpora.books.source.full.reader:", "'gutenberg'"]),
        ("corpora.books.source.full.sed", 1, ["corpora.books.source.full.sed:", "Did you mean 'seed'"]),
    ],
)
def test_a_fault_names_its_path_and_the_remedy(path, value, parts):
    with pytest.raises(WordlabError) as caught:
        check_params(changed(path, value))
    assert all(part in str(caught.value) for part in parts), caught.value


def test_a_value_that_the_grid_always_overrides_is_refused():
    values = changed("studies.books.search.grid", [{"C": [1, 2]}])
    values["studies"]["books"]["model"]["C"] = 5
    with pytest.raises(WordlabError, match="studies.books.model.C: This has no effect"):
        check_params(values)


def test_a_grid_is_the_union_of_its_blocks_over_the_model():
    values = changed("studies.books.search.grid", [{"C": [1, 2]}, {"C": 2}, {"kind": "sgd"}])
    values["studies"]["books"]["model"] = {"min_df": 7}
    found = check_params(values).studies["books"].candidates()
    assert [(each.kind, each.C, each.min_df) for each in found] == [("svm", 1, 7), ("svm", 2, 7), ("sgd", 1, 7)]


def test_values_are_read_as_dvc_reads_them_and_their_type_carries_no_meaning(tmp_path):
    values = changed("studies.lexicons.model", "MODEL")
    YAML().dump(values, file := tmp_path / "params.yaml")
    file.write_text(
        file.read_text().replace("MODEL", "{tol: 1e-3, max_df: 1, max_features: 2.0, extra_stop_words: [no]}")
    )
    model = load_params(file).studies["lexicons"].model
    assert (model.tol, model.max_df, model.max_features, model.extra_stop_words) == (0.001, 1.0, 2, ("no",))


@pytest.mark.parametrize(
    ("text", "message"), [("a: [1\n", "not valid YAML"), ("", "top level"), (None, "wordlab init")]
)
def test_a_broken_or_missing_file_is_explained(tmp_path, text, message):
    if text is not None:
        (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(WordlabError, match=message):
        load_params(tmp_path / "params.yaml")


@pytest.mark.parametrize(("release", "toxic"), [("0.1", 7), ("0.2", 8)])
def test_the_params_file_of_each_release_still_opens(release, toxic):
    studies = load_params(Path(__file__).with_name(f"params-{release}.yaml")).studies
    assert [len(studies[name].candidates()) for name in ("books", "toxic")] == [26, toxic]


def test_a_multiple_in_the_grid_follows_the_model():
    values = changed("studies.books.search.grid", [{"C": ["0.1x", "2x", 7]}])
    values["studies"]["books"]["model"] = {"C": 0.3}
    assert [each.C for each in check_params(values).studies["books"].candidates()] == [0.03, 0.6, 7]
