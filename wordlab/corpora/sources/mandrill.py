"""The tweets of the naive Bayes workbook in Data Smart, chapter 3."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.corpora import archives
from wordlab.corpora.fetching.fetcher import File
from wordlab.corpora.sources.reader import Reader, Row, compare_size, look_up
from wordlab.params.corpora import SourceParams
from wordlab.runtime.errors import WordlabError

if TYPE_CHECKING:
    from wordlab.corpora.table import CorpusInfo

WORKBOOK = File(
    "mandrill/Mandrill.xlsx",
    "https://raw.githubusercontent.com/joechong88/DataSmart-UsingDataScience"
    "/2113db99c8df9c7a03a2eed94f0fafed15d32740/ch03/Mandrill.xlsx",
    "4143c26e8f91fe78e958d4b23fbb738baae5aa98bfc972f8883035497efe791d",
)
TRAINING_SHEETS = {"app": "AboutMandrillApp", "other": "AboutOther"}
TEST_SHEET, SUMS_SHEET = "TestTweets", "TestPredictions"
# The rows of the sums sheet that hold each class's log probability of the 20 test tweets.
SUM_ROWS = {"workbook_app": slice(24, 44), "workbook_other": slice(47, 67)}


def read(raw: Path, source: SourceParams, about: "CorpusInfo") -> Iterator[Row]:
    path = raw / WORKBOOK.name
    sheets = _first_columns(path)
    about.classes = list(TRAINING_SHEETS)
    tweets: list[Row] = [
        {"id": f"{label}-{number}", "text": str(text), "labels": [label], "split": "train"}
        for label, sheet in TRAINING_SHEETS.items()
        for number, (text, _, _) in enumerate(sheets[sheet][1:], 1)
        if text is not None
    ]
    sums = {name: {row[0]: row[2] for row in sheets.get(SUMS_SHEET, [])[rows]} for name, rows in SUM_ROWS.items()}
    for number, answer, text in sheets[TEST_SHEET][1:]:
        if text is not None:
            label = look_up(str(answer), {"APP": "app", "OTHER": "other"}, path)
            own_sums = {name: values.get(number) for name, values in sums.items()}
            tweets.append({"id": f"test-{number}", "text": str(text), "labels": [label], "split": "test", **own_sums})
    compare_size(about, len(tweets), 320, "tweets")
    return iter(tweets)


def _first_columns(path: Path) -> dict[str, list[tuple[Any, ...]]]:
    """Columns A to C of the sheets that matter, with the values that Excel last computed."""
    from openpyxl import load_workbook  # parses through defusedxml

    archives.verify(path)
    needed = [*TRAINING_SHEETS.values(), TEST_SHEET]
    try:
        # openpyxl warns of chart extensions that it would lose on saving.
        with (
            warnings.catch_warnings(action="ignore"),
            closing(load_workbook(path, read_only=True, data_only=True)) as book,
        ):
            names = [*needed, SUMS_SHEET] if SUMS_SHEET in book else needed
            return {name: list(book[name].iter_rows(max_col=3, values_only=True)) for name in names}
    except (KeyError, ValueError, SyntaxError) as error:
        raise WordlabError(
            f"{path} is not a workbook with the sheets {', '.join(needed)} ({error}). Get a new copy."
        ) from None


READER = Reader(
    "Tweets from the Mandrill workbook of John Foreman's Data Smart",
    read,
    files=(WORKBOOK,),
    columns=dict.fromkeys(SUM_ROWS, "float64"),
)
