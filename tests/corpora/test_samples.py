"""The invented samples, through the stages and the parameters that the quick profile uses."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from wordlab.corpora import archives
from wordlab.corpora.sources import READERS
from wordlab.corpora.table import StoredCorpus
from wordlab.params import corpora
from wordlab.tasks.load import load_params

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "data/samples"


def run(*arguments, check=True, **options):
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(
        [sys.executable, *arguments], env=environment, capture_output=True, text=True, check=check, **options
    )


def contents(folder):
    def content(path):
        if path.suffix not in archives.ZIP_SUFFIXES + archives.TAR_SUFFIXES:
            return path.read_bytes()
        # A workbook's XML depends on which XML library is installed.
        return {name.string: path.suffix == ".xlsx" or member for name, member in archives.members(path, "")}

    return {path.relative_to(folder): content(path) for path in folder.rglob("*.*")}


def test_the_committed_samples_are_what_the_maker_writes(workspace):
    run("-m", "data.samples.maker", "made")
    made = {folder.name: contents(folder) for folder in Path("made").iterdir()}
    assert len(made) == 5 and made == {name: contents(SAMPLES / name) for name in made}


@pytest.mark.parametrize("name", ["books", "toxic", "tweets", "nsmc", "opinions"])
def test_a_sample_is_marked_as_made_and_has_enough_of_each_class(build, name):
    source = load_params(ROOT / "params.yaml").corpora[name].source.quick
    rows, about = build(**source.model_dump() | {"sample": str(ROOT / source.sample)})
    assert about.origin == "made" and "invented" in about.notes[0]
    assert len({row["id"] for row in rows}) == len(rows)
    for split in {row["split"] for row in rows} - {"score"}:
        counts = Counter(label for row in rows if row["split"] == split for label in row["labels"])
        assert min(counts[label] for label in about.classes) >= 5


@pytest.fixture
def project(workspace):
    shutil.copytree(SAMPLES / "books", "data/samples/books")
    source = "{reader: gutenberg, sample: data/samples/books}"
    Path("params.yaml").write_text("corpora: {books: {clean: {}, source: {quick: %s, full: %s}}}".replace("%s", source))


def test_the_stages_import_nothing_heavy(project):
    for stage in ("download", "preprocess"):
        lines = run("-X", "importtime", "-m", f"stages.{stage}", "books").stderr.splitlines()
        imported = {line.rpartition("|")[2].strip() for line in lines}
        assert "pydantic" in imported and not imported & {"sklearn", "numba", "scipy", "requests"}
    assert StoredCorpus(Path("data/corpora/books")).rows.num_rows == 70


def test_a_full_disk_gives_a_message_and_leaves_no_output(project):
    resource = pytest.importorskip("resource")

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    for stage, folder in (("download", "data/raw"), ("preprocess", "data/corpora")):
        failed = run("-B", "-m", f"stages.{stage}", "books", check=False, preexec_fn=fill_disk)
        assert failed.returncode == 1 and "disk space" in failed.stderr and "Traceback" not in failed.stderr
        assert not list(Path(folder).iterdir())
        run("-m", f"stages.{stage}", "books")
    assert StoredCorpus(Path("data/corpora/books")).rows.num_rows == 70


def test_every_reader_has_parameters():
    sources = get_args(get_args(corpora.AnySource)[0])
    assert {name for source in sources for name in get_args(source.model_fields["reader"].annotation)} == set(READERS)
