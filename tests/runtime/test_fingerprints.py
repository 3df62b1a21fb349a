import pytest

from wordlab.runtime import fingerprints, stat_cache
from wordlab.runtime.fingerprints import code_digest, fingerprint
from wordlab.runtime.imports import closure

MODULES = {
    "kit/__init__.py": "import kit.plain",
    "kit/plain.py": "import json, numpy.linalg",
    "kit/start.py": """
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    import kit.typed
def helper():
    from . import sibling
def search():
    helper()
def draw():
    from kit.figures import paint
""",
    "kit/sibling.py": "",
    "kit/figures.py": "import matplotlib",
    "kit/typed.py": "",
}


@pytest.fixture
def kit(tmp_path, monkeypatch):
    (tmp_path / "kit").mkdir()
    for name, code in MODULES.items():
        (tmp_path / name).write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(stat_cache, "CLOCK_TICK_NS", 0)
    return tmp_path / "kit"


def test_a_closure_follows_every_import_that_can_run(kit):
    whole, part = closure(["kit.start"]), closure(["kit.start:search"])
    assert (set(part.files), part.libraries) == ({"kit", "kit.plain", "kit.start", "kit.sibling"}, {"numpy"})
    assert (whole.files.keys() - part.files.keys(), whole.libraries) == ({"kit.figures"}, {"numpy", "matplotlib"})


def test_a_table_that_names_its_implementations_brings_their_code(kit):
    (kit / "table.py").write_text("KINDS = {'a': 'kit.figures:paint', 'b': 'http:nothing', 'c': 'mailto:someone'}")
    named = closure(["kit.table"])
    assert "kit.figures" in named.files and named.libraries == {"numpy", "matplotlib"}


def test_only_an_edit_inside_the_closure_changes_the_fingerprint(kit):
    before = fingerprint("kit.start:search")
    (kit / "figures.py").write_text("# edited")
    (kit / "start.py").write_bytes(MODULES["kit/start.py"].replace("\n", "\r\n").encode())
    assert fingerprint("kit.start:search") == before
    (kit / "sibling.py").write_text("import kit.typed")
    after = fingerprint("kit.start:search")
    (kit / "typed.py").write_text("# now it runs")
    assert len({before, after, fingerprint("kit.start:search")}) == 3


def test_a_librarys_version_counts(kit, monkeypatch):
    before = code_digest(closure(["kit.plain"]))
    monkeypatch.setattr(fingerprints, "library_version", lambda name: "99")
    assert code_digest(closure(["kit.plain"])) != before


def test_an_answer_is_remembered_until_its_file_changes(kit, tmp_path):
    answers = iter(range(9))

    def ask():
        return stat_cache.remembered(tmp_path / "cache", "question", [kit], lambda: next(answers))

    assert [ask(), ask()] == [0, 0]
    (kit / "new.py").touch()
    assert [ask(), ask()] == [1, 1]
