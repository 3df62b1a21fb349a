import os
import shutil
from pathlib import Path

import diskcache
import pytest

from wordlab.runtime import memo, store
from wordlab.runtime.workers import threads


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name in ("WORDLAB_CACHE", "DVC_ROOT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "home")
    (tmp_path / "project/notes").mkdir(parents=True)
    (tmp_path / "project/params.yaml").touch()
    monkeypatch.chdir(tmp_path / "project/notes")
    store.clear_memory()
    return tmp_path / "project"


def holders(folder, content):
    return [path for path in folder.rglob("*") if path.is_file() and content in path.read_bytes()]


def test_work_reaches_the_disk_only_for_a_corpus_or_if_it_is_public(project, tmp_path):
    memo.put("a", b"of a notebook")
    memo.put("b", b"weights", public=True)
    with store.for_corpus("tickets"):
        memo.put("c", b"of a study")
    assert memo.get("a") == b"of a notebook"
    assert not holders(tmp_path, b"of a notebook")
    assert holders(tmp_path / "home", b"weights")
    assert holders(project / ".cache", b"of a study")


def test_forgetting_a_corpus_leaves_none_of_its_bytes_and_all_of_the_others(project):
    mine = {f"mine {size}": os.urandom(size) for size in (40, 3000, 100_000)}  # the last gets a file of its own
    with store.for_corpus("tickets"):
        list(threads(lambda key: memo.put(key, mine[key]), mine))
        store.put_many(mine, kind="vectors")
    with store.for_corpus("reviews"):
        memo.put("theirs", b"kept")
    (project / ".cache/results").mkdir()
    for old in ("vectors.sqlite", f"results/{'0a' * 20}"):
        (project / ".cache" / old).write_bytes(mine["mine 40"])
    assert all(holders(project, content[:40]) for content in mine.values())
    assert store.forget("tickets", project) == 6
    assert not any(holders(project, content[:40]) for content in mine.values())
    with store.for_corpus("reviews"):
        assert memo.get("theirs") == b"kept"


def test_a_damaged_entry_is_absent(project):
    with store.for_corpus("tickets"):
        memo.put("a", bytes(100_000))
        (file,) = project.rglob("*.val")
        file.write_bytes(file.read_bytes()[:-1] + b"x")
        assert memo.get("a") is None


def test_nothing_is_unpickled(project):
    class Touches:
        def __reduce__(self):
            return Path.touch, (project / "unpickled",)

    with diskcache.Cache(project / ".cache/results.store") as cache:
        cache["a"] = Touches()
    with store.for_corpus("tickets"):
        assert memo.get("a") is None
    assert not (project / "unpickled").exists()


def test_the_oldest_entries_make_room_but_only_among_their_own_kind(project, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE_MB", "1")
    with store.for_corpus("tickets"):
        store.put_many({"vector": b"costly"}, kind="vectors")
        for number in range(400):
            memo.put(str(number), bytes(10_000))
        assert 50 < sum(memo.get(str(number)) is not None for number in range(400)) <= 100
        assert memo.get("0") is None and memo.get("399")
        assert store.get_many(["vector"], kind="vectors") == [b"costly"]


def test_memory_stays_within_its_limit_and_keeps_what_is_used(monkeypatch):
    monkeypatch.setattr(store, "MEMORY_BYTES", 100)
    for number in range(30):
        memo.put(str(number), bytes(10))
        assert memo.get("0")
    assert [number for number in range(30) if memo.get(str(number))] == [0, *range(21, 30)]


def test_the_folder_may_be_deleted_while_it_is_in_use(project):
    with store.for_corpus("tickets"):
        memo.put("a", b"first")
        shutil.rmtree(project / ".cache")
        assert memo.cached("a", lambda: b"second") == b"second"
        assert memo.get("a") == b"second"


def test_work_goes_on_past_a_broken_cache_which_is_named_once(project, capsys):
    (project / ".cache/results.store").mkdir(parents=True)
    (project / ".cache/results.store/cache.db").write_text("not a database" * 100)
    with store.for_corpus("tickets"):
        assert memo.cached("a", lambda: b"made") == b"made"
    assert capsys.readouterr().err.count(f"delete {project / '.cache/results.store'}") == 1
