"""Each setting comes from the model's files or from the view, or the model is refused."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from tests.support.encoders import VOCABULARY, tiny_encoder, write
from wordlab.features.encoders import catalogue
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.usefixtures("no_cache")


def encoder(folder, **settings):
    return ENCODER.encoder(EncoderView(encoder=str(folder), **settings))


def edit(path, change):
    write(path, change(json.loads(path.read_text("utf-8"))))


def keep_case(folder):
    edit(folder / "tokenizer.json", lambda old: old | {"normalizer": old["normalizer"] | {"lowercase": False}})


@pytest.mark.parametrize(
    ("file", "content", "folded"),
    [
        ("sentence_bert_config.json", {"do_lower_case": False}, False),
        ("sentence_bert_config.json", {"do_lower_case": True}, True),
        ("sentence_distilbert_config.json", {"do_lower_case": True}, True),
        ("tokenizer_config.json", {"do_lower_case": True, "tokenizer_class": "BertTokenizer"}, True),
        ("tokenizer_config.json", {"do_lower_case": True, "tokenizer_class": "PreTrainedTokenizerFast"}, False),
    ],
)
def test_texts_are_put_in_lower_case_where_the_files_say_so(folder, file, content, folded):
    keep_case(folder)
    write(folder / file, content)
    assert np.array_equal(*encoder(folder).encode(["GOOD Film", "good film"])) == folded


def test_the_window_is_the_sentence_models_limit_or_else_the_tokenisers(folder):
    write(folder / "tokenizer_config.json", {"model_max_length": 1e30})  # what transformers writes for "no limit"
    assert encoder(folder).settings.window == 48
    write(folder / "tokenizer_config.json", {"model_max_length": 20})
    assert encoder(folder).settings.window == 20
    write(folder / "sentence_bert_config.json", {"max_seq_length": 30})
    assert encoder(folder).settings.window == 30


def test_pooling_is_not_guessed(folder):
    expected = encoder(folder, pooling="cls").encode(["good"])
    shutil.rmtree(folder / "1_Pooling")  # as transformers' save_pretrained leaves a sentence encoder
    with pytest.raises(WordlabError, match="set pooling to mean or cls"):
        encoder(folder)
    assert np.array_equal(encoder(folder, pooling="cls").encode(["good"]), expected)


def test_a_plain_language_model_has_no_pooling_of_its_own_and_gets_the_mean(tmp_path):
    folder = tiny_encoder(tmp_path / "bert", architectures=["BertForMaskedLM"])
    shutil.rmtree(folder / "1_Pooling")
    assert encoder(folder).settings.pooling == "mean"


def test_a_folders_name_does_not_decide_the_prefix(folder, monkeypatch):
    checksum = encoder(folder).settings.checksum
    named_like_e5 = shutil.copytree(folder, folder.parent / "my-e5-small")
    with pytest.raises(WordlabError, match="set prefix"):
        encoder(named_like_e5)
    assert encoder(named_like_e5, prefix="").settings.prefix == ""
    monkeypatch.setitem(catalogue.BY_CHECKSUM, checksum, replace(catalogue.E5_SMALL, checksum=checksum))
    assert encoder(folder).settings.prefix == "query: "


def test_a_prefix_that_should_be_left_out_of_the_pooling_is_refused(folder):
    write(folder / "1_Pooling/config.json", {"pooling_mode": "mean", "include_prompt": False})
    with pytest.raises(WordlabError, match="out of the pooling"):
        encoder(folder, prefix="query: ")


def test_the_space_after_a_prefix_joins_the_first_word_as_it_would_in_one_string(folder):
    def marking_spaces(tokenizer):
        tokenizer["model"]["vocab"]["▁good"] = tokenizer["model"]["vocab"].pop("bad")
        spaces = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never", "split": True}
        return tokenizer | {"normalizer": None, "pre_tokenizer": spaces}

    edit(folder / "tokenizer.json", marking_spaces)
    (window,) = encoder(folder, prefix="query ").runner().cutter.windows("good")
    assert window == [VOCABULARY.index(token) for token in ("[CLS]", "query", "bad", "[SEP]")]
