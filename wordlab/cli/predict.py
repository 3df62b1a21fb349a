"""wordlab predict"""

import gc
import sys
from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordlab.cli import options
from wordlab.cli.trust import AllowCode
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import atomic
from wordlab.runtime.terminal import printable, remark


class Format(StrEnum):
    csv = "csv"
    jsonl = "jsonl"
    xlsx = "xlsx"


TextColumns = Annotated[
    list[str] | None,
    Option("--text", metavar="COL", help="The column of text; repeatable. Default: as in training, else text."),
]
BY_SUFFIX = {".jsonl": Format.jsonl, ".ndjson": Format.jsonl, ".xlsx": Format.xlsx}
# Text under one of these names would not open, and may well replace the user's own workbook.
NOT_WRITTEN = {".xls", ".xlsm", ".ods", ".parquet", ".tsv", ".json", ".gz", ".bz2", ".xz", ".zst", ".zip"}
# A batch of rows holds no cycles, yet at Python's usual threshold a third of the time goes on looking for them.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


def _format_of(output: Path | None, asked: Format | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    if asked is None and suffix in NOT_WRITTEN:
        raise WordlabError(f"The output cannot be {suffix}. Give --output a .csv, .jsonl or .xlsx name.")
    if asked and (asked is Format.xlsx) != (suffix == ".xlsx"):
        raise WordlabError("A workbook, and nothing else, goes to an --output name that ends in .xlsx. Change one.")
    return asked or BY_SUFFIX.get(suffix, Format.csv)


def _write_text(blocks: Iterator[str], output: Path | None) -> None:
    if output:
        with atomic(output.resolve()) as partial, partial.open("wb") as file:
            file.writelines(block.encode(errors="replace") for block in blocks)
        return
    for block in map(printable, blocks) if sys.stdout.isatty() else blocks:
        sys.stdout.buffer.write(block.encode(errors="replace"))
        sys.stdout.buffer.flush()


@options.with_file_options
def predict(
    study: options.Model,
    path: Annotated[
        Path,
        Argument(metavar="[PATH]", help="A table, a text file or a folder of them. Default: - (standard input)."),
    ] = Path("-"),
    text: TextColumns = None,
    id_column: options.Id = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    form: Annotated[Format | None, Option("--format", help="Default: by the FILE's name, else csv.")] = None,
    keep_columns: Annotated[
        bool, Option("--keep-columns", help="Give your own rows back, with the answers beside them.")
    ] = False,
    top: Annotated[
        int | None, Option(min=1, metavar="N", help="The N likeliest classes, not a column for every class.")
    ] = None,
    allow_code: AllowCode = False,
    *,
    file_options: options.FileOptions,
) -> None:
    """Label new texts: a row of id, label and probabilities for each.

    \b
    Examples:
      wordlab predict reviews new.csv > labelled.csv
      wordlab predict tickets new.xlsx --keep-columns --top 3 --output routed.xlsx
      echo "A fine film" | wordlab predict data/models/reviews --format jsonl
    """
    from wordlab.batch.answer_text import csv_blocks, json_blocks
    from wordlab.batch.answers import AnswerTable
    from wordlab.batch.new_rows import check_text_is_whole, reading_notes, usual_encodings, wanted_columns
    from wordlab.corpora.own.opening import STANDARD_INPUT, open_table
    from wordlab.corpora.own.options import ReadOptions
    from wordlab.model.prediction import Predictor
    from wordlab.pipeline.home import open_model, project_cache
    from wordlab.pipeline.outputs import check_output

    if path == STANDARD_INPUT and sys.stdin.isatty():
        raise WordlabError("There is nothing to label. Give a PATH, or pipe texts in.")
    form = _format_of(output, form)
    if output:
        check_output(output, inputs=filter(None, [path, file_options.metadata]))
    model = open_model(study, allow_code)
    if not isinstance(model, Predictor):
        raise WordlabError(f"The model of {study} cannot label new texts. Name a study of another task.")
    for caveat in model.caveats:
        remark(caveat)
    read_options = ReadOptions(
        wanted_columns(model, text),
        id_column,
        plain_text=not text,
        usual_id=model.id_column,
        usual_encodings=usual_encodings(model),
        whole_rows=keep_columns,
        keep_doubtful=True,
        **asdict(file_options),
    )
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    with project_cache(study), open_table(path, read_options) as source:
        if not text:
            check_text_is_whole(model, source)
        # An endless stream never reaches the notes at the end.
        for note in (first_notes := list(source.log.notes)):
            remark(note)
        table = AnswerTable(model, source, keep_columns, top, detailed=keep_columns or bool(top) or form is Format.xlsx)
        if output and form is Format.xlsx:
            from wordlab.batch.answer_sheet import write_workbook

            with atomic(output.resolve()) as partial:
                write_workbook(table, partial)
        else:
            _write_text((json_blocks if form is Format.jsonl else csv_blocks)(table), output)
    for note in (*reading_notes(source.log), *table.notes()):
        if note not in first_notes:
            remark(note)
