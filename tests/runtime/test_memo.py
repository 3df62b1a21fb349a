import numpy as np
import pytest

from wordlab.runtime import memo


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("WORDLAB_CACHE", str(tmp_path))


def test_keys_tell_apart_values_that_have_the_same_bytes():
    zeros = np.zeros(4, np.int32)
    parts = [(zeros,), (zeros.reshape(2, 2),), (zeros.view(np.float32),), (b"ab", b"c"), (b"a", b"bc"), (1,), ("1",)]
    assert len({memo.key(*each) for each in parts}) == len(parts)


def test_arrays_come_back_as_they_were():
    arrays = {"coef": np.arange(6.0).reshape(2, 3).T, "size": np.array(3)}
    memo.put_arrays(memo.key("a"), arrays)
    loaded = memo.get_arrays(memo.key("a"))
    assert list(loaded) == list(arrays) and all(np.array_equal(loaded[name], arrays[name]) for name in arrays)
    assert memo.get_arrays(memo.key("b")) is None


def test_cached_makes_a_thing_once():
    assert memo.cached(memo.key("a"), lambda: b"first") == b"first"
    assert memo.cached(memo.key("a"), lambda: b"second") == b"first"


def test_arrays_are_made_again_only_for_other_inputs_or_other_code(monkeypatch):
    made = []

    def kept(*inputs):
        return memo.kept_arrays(memo.__name__, inputs, lambda: made.append(1) or {"run": np.array(len(made))})["run"]

    assert [kept("a"), kept("a"), kept("b")] == [1, 1, 2]
    monkeypatch.setattr(memo, "loaded_fingerprint", lambda module: "edited")
    assert kept("a") == 3
