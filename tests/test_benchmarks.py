"""The benchmarks are too slow to run here, but a renamed module or function must not break them unseen."""

import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock

import pytest

MODULES = sorted(file.stem for file in (Path(__file__).parents[1] / "benchmarks").glob("[a-z]*.py"))
PEERS = ("fasttext", "polars", "sentence_transformers", "tomotopy")  # from the extra `bench`


@pytest.mark.parametrize("name", MODULES)
def test_a_benchmark_finds_all_that_it_imports(name, monkeypatch):
    for peer in PEERS:
        monkeypatch.setitem(sys.modules, peer, MagicMock())
    assert import_module(f"benchmarks.{name}").__doc__
