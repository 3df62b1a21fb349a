from dataclasses import replace

import pytest
from ruamel.yaml import YAML

from wordlab.api.default_study import study_entry
from wordlab.api.study_options import StudyOptions
from wordlab.corpora.own.corpus import from_table
from wordlab.params.own import OwnCorpus


@pytest.mark.parametrize(("characters", "view"), [(29_000_000, "words+chars"), (31_000_000, "words")])
def test_a_large_regression_does_without_character_ngrams(characters, view):
    rows = range(10_000)
    columns = {"text": [f"a lamp of {row} watts" for row in rows], "price": [str(row) for row in rows]}
    _, scan = from_table(columns, OwnCorpus(path="prices", text=("text",), target="price"))
    entry, _ = study_entry("prices", replace(scan, characters=characters), StudyOptions(no_encoder=True))
    study = YAML(typ="safe").load(entry)["prices"]
    assert study["model"]["view"] == "+".join(study["views"]) == view
    assert study["views"]["words"]["ngrams"] == [1, 2]
