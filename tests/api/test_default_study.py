"""What `wordlab add` chooses for a study."""

import subprocess
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.support.encoders import tiny_encoder
from tests.support.own_project import wordlab, write_table
from wordlab import WordlabError
from wordlab.tasks.load import check_params, load_params

FRENCH = ["Le colis est arrivé en retard et la lampe était cassée", "Je suis très content de cette belle lampe"]
CHINESE = ["这个灯很亮，我非常喜欢它的样子", "包裹到得太晚了，而且灯已经坏了"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    (tmp_path / "params.yaml").write_text("own_corpora: {}\nstudies: {}\n")
    rows = [[f"{FRENCH[n % 2]} {n}", "Spam" if n < 12 else "ham", ["a", "b", "a;b"][n % 3], n] for n in range(300)]
    write_table(tmp_path / "mail.csv", rows, ["text", "kind", "tags", "price"])
    return tmp_path


def add(*options):
    output = wordlab("add", "mail", "mail.csv", "--no-encoder", *options).output
    return load_params().studies["mail"], output


@pytest.mark.slow
def test_stop_words_follow_the_language_that_is_found_or_given(project):
    study, output = add()
    assert study.views["words"].stop_words == "french" and "Language: French" in output
    write_table(project / "both.csv", [[f"{text} {n}"] for text in FRENCH + CHINESE for n in range(20)], ["text"])
    wordlab("add", "both", "both.csv", "--no-encoder")
    wordlab("add", "told", "both.csv", "--no-encoder", "--language", "de")
    studies = load_params().studies
    assert set(studies["both"].views["words"].stop_words.split("+")) == {"french", "chinese"}
    assert studies["told"].views["words"].stop_words == "german"


def test_a_rare_class_gets_a_headline_that_shows_it_and_its_rule():
    study, output = add("--label", "kind", "--positive", "spam", "--min-recall", "0.9")
    assert study.search.metric == "average_precision" and "not accuracy" in output
    assert (study.decision.positive, study.decision.min_recall) == ("Spam", 0.9)


@pytest.mark.parametrize(
    ("options", "key"),
    [("--label kind", "C"), ("--label tags --label-separator ;", "C"), ("--target price", "alpha")],
)
def test_the_models_strength_moves_every_candidate_that_reads_it(project, options, key):
    study, _ = add(*options.split())
    values = YAML(typ="safe").load(project / "params.yaml")
    values["studies"]["mail"]["model"][key] *= 10
    pairs = zip(study.candidates(), check_params(values).studies["mail"].candidates(), strict=True)
    ratios = [getattr(new, key) / getattr(old, key) for old, new in pairs if old.reads(key)]
    assert ratios and ratios == pytest.approx([10] * len(ratios))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--min-accuracy 0.9", "--min-accuracy needs --label"),
        ("--label kind --min-accuracy 98", "--min-accuracy: Give a share"),
        ("--label kind --min-recall 0.9", "Name that class as --positive"),
        ("--label kind --positive spma --min-recall 0.9", "Did you mean 'Spam'"),
        ("--label tags --label-separator ; --min-accuracy 0.9", "one class for each text"),
        ("--language Elvish", "Elvish"),
        ("--encoder some/model", "not both"),
    ],
)
def test_an_option_that_does_not_suit_is_refused_and_nothing_is_written(options, message):
    with pytest.raises(WordlabError, match=message):
        add(*options.split())
    assert not load_params().studies


@pytest.mark.slow
@pytest.mark.parametrize("options", ["--label kind", "--label tags --label-separator ;", "--target price"])
def test_an_encoder_joins_the_grid_pinned(project, options):
    tiny_encoder(project / "tiny")
    output = wordlab("add", "mail", "mail.csv", "--text", "text", "--encoder", "tiny", *options.split()).output
    study = load_params().studies["mail"]
    assert study.views["meaning"].encoder == "tiny" and study.views["meaning"].checksum and "Encoder: tiny" in output
    assert any(candidate.views == ["meaning"] for candidate in study.candidates())


def test_what_an_encoders_files_do_not_say_can_be_given(project):
    (tiny_encoder(project / "e5-small") / "1_Pooling/config.json").unlink()
    options = "--encoder", "e5-small", "--pooling", "cls", "--prefix", "query: "
    wordlab("add", "mail", "mail.csv", "--text", "text", "--label", "kind", *options)
    view = load_params().studies["mail"].views["meaning"]
    assert (view.pooling, view.prefix) == ("cls", "query: ")


@pytest.mark.slow
def test_without_the_hub_the_entry_has_no_encoder():
    output = wordlab("add", "mail", "mail.csv", "--text", "text", "--label", "kind").output
    assert "multilingual" in output and "written without an encoder" in output
    assert "meaning" not in load_params().studies["mail"].views


@pytest.mark.parametrize(("classes", "candidates"), [(200, 15), (201, 5)])
def test_hundreds_of_small_classes_get_a_smaller_grid(project, classes, candidates):
    rows = (f"about thing{number % classes} number {number},class{number % classes}\n" for number in range(6 * classes))
    Path("many.csv").write_text("text,label\n" + "".join(rows), "utf-8")
    wordlab("add", "many", "many.csv", "--label", "label", "--no-encoder")
    assert len(load_params().studies["many"].candidates()) == candidates
