"""The benchmarks are too slow to run here, but a renamed module or function must not break them unseen."""

import sys
from importlib import import_module
from pathlib import Path
from unittest.mock import MagicMock

import pytest

MODULES = sorted(file.stem for file in (Path(__file__).parents[1] / "benchmarks").glob("[a-z]*.py"))
PEERS = ("bertopic", "fasttext", "polars", "sentence_transformers", "tomotopy")  # from the extra `bench`


@pytest.mark.parametrize("name", MODULES)
def test_a_benchmark_finds_all_that_it_imports(name, monkeypatch):
    for peer in PEERS:
        monkeypatch.setitem(sys.modules, peer, MagicMock())
    assert import_module(f"benchmarks.{name}").__doc__


def test_a_part_of_a_benchmark_replaces_only_its_own_rows(tmp_path, monkeypatch):
    main = import_module("benchmarks.__main__")
    monkeypatch.setattr(main, "DOCS", tmp_path)
    head = "<!-- python -m benchmarks some -->\n| Work | Time |\n| --- | --: |\n"
    (page := tmp_path / "page.md").write_text(f"{head}| a | 1 |\n| b | 2 |\n\nMore.\n")
    main.write_table("some", "| Work | Time |\n| --- | --: |\n| a | 5 |\n| c | 6 |", naming_cells=1)
    assert page.read_text() == f"{head}| a | 5 |\n| b | 2 |\n| c | 6 |\n\nMore.\n"
