import pyarrow.parquet as pq
import pytest

from wordlab.corpora.own.corpus import build
from wordlab.corpora.own.opening import open_table
from wordlab.corpora.own.options import ReadOptions
from wordlab.corpora.own.remarks import summary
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
        with open_table(path, ReadOptions([columns or ["text", "label"]], **options)) as table:
            rows = [list(row) for batch in table for row in zip(*map(batch.labels, table.columns), strict=True)]
        return rows, " ".join([*table.log.all_notes(), *table.log.details])

    return run


@pytest.fixture
def built(tmp_path, save):
    def run(files, **settings):
        files = files if isinstance(files, dict) else {"t.csv": files}
        for name, content in files.items():
            save(name, content)
        out = tmp_path / "out"
        out.mkdir(exist_ok=True)
        scan = build(OwnCorpus(**{"path": next(iter(files))} | settings), tmp_path, out)
        return pq.read_table(out / "table.parquet").to_pydict(), StoredCorpus(out).about, summary(scan)

    return run
