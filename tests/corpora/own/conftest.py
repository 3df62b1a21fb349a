import pyarrow.parquet as pq
import pytest

from wordlab.corpora.own.columns import Request
from wordlab.corpora.own.corpus import build, summary
from wordlab.corpora.own.source import open_source
from wordlab.corpora.table import StoredCorpus
from wordlab.params.own import OwnCorpus


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def opened(save):
    """The wanted cells of each row, without the id, and the reader's notes as one text."""

    def run(name, content, *columns, **options):
        path = name if content is None else save(name, content)
        with open_source(path, Request([columns or ["text", "label"]], **options)) as source:
            return [cells[:-1] for _, cells in source.rows], " ".join([*source.all_notes(), *source.details])

    return run


@pytest.fixture
def built(tmp_path, save):
    def run(files, **settings):
        files = files if isinstance(files, dict) else {"t.csv": files}
        for name, content in files.items():
            save(name, content)
        out = tmp_path / "out"
        out.mkdir(exist_ok=True)
        reading = build(OwnCorpus(**{"path": next(iter(files))} | settings), tmp_path, out)
        return pq.read_table(out / "table.parquet").to_pydict(), StoredCorpus(out).about, summary(reading)

    return run
