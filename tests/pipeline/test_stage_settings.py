from pathlib import Path

import pytest

from wordlab.pipeline import stage_code
from wordlab.pipeline.stage_settings import Settings
from wordlab.runtime import fingerprints

CHECKOUT = Path(__file__).parents[2]


def all_fingerprints(profile):
    settings = Settings(CHECKOUT)
    settings.values["profile"] = profile
    of_code = {name: fingerprints.code_digest(code) for name, code in stage_code.stage_closures()}
    return of_code | {stage: settings.fingerprint(stage) for stage in settings.stages()}


@pytest.mark.slow
def test_installing_the_korean_extra_changes_only_the_stages_that_use_it(monkeypatch):
    def with_kiwi(version, profile):
        monkeypatch.setattr(fingerprints, "library_version", lambda name: version if name == "kiwipiepy" else "1")
        return all_fingerprints(profile)

    assert with_kiwi("absent", "quick") == with_kiwi("0.24", "quick")
    without, installed = with_kiwi("absent", "full"), with_kiwi("0.24", "full")
    changed = {name for name in without if without[name] != installed[name]}
    assert changed == {"vectorize@nsmc", "search@nsmc", "train@nsmc", "evaluate@nsmc"}


def test_a_corpus_changes_with_the_answers_in_the_runs_own_folder(tmp_path):
    home, copy = tmp_path / "home", tmp_path / "copy"
    for root in (home, copy):
        (root / "labels").mkdir(parents=True)
        (root / "params.yaml").write_text("own_corpora: {mood: {path: reviews.csv}}")
    (home / "reviews.csv").write_text("text\nlovely\n")
    before = Settings(copy).data_fingerprint("mood", home)
    (home / "labels/mood.answers.jsonl").write_text("{}\n")
    assert Settings(copy).data_fingerprint("mood", home) == before
    (copy / "labels/mood.answers.jsonl").write_text("{}\n")
    assert Settings(copy).data_fingerprint("mood", home) not in (before, None)
