"""wordlab predict"""

import sys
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


# Text under one of these names would not open, and may well replace the user's own workbook.
NOT_WRITTEN = {".xlsx", ".xls", ".ods", ".parquet", ".tsv", ".json", ".gz", ".bz2", ".xz", ".zst", ".zip"}


def _format_of(output: Path | None) -> Format:
    suffix = output.suffix.lower() if output else ""
    if suffix in NOT_WRITTEN:
        raise WordlabError(f"The output is CSV or JSON Lines, not {suffix}. Give --output a .csv or .jsonl name.")
    return Format.jsonl if suffix in (".jsonl", ".ndjson") else Format.csv


def predict(
    study: options.Model,
    path: Annotated[
        Path,
        Argument(metavar="[PATH]", help="A table, a text file or a folder of them. Default: - (standard input)."),
    ] = Path("-"),
    text: Annotated[
        list[str] | None,
        Option(metavar="COL", help="The column of text; repeatable. Default: as in training, else text."),
    ] = None,
    id_column: options.Id = None,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Write here, not to standard output.")
    ] = None,
    form: Annotated[Format | None, Option("--format", help="Default: csv, or jsonl for a .jsonl FILE.")] = None,
    encoding: options.Encoding = None,
    sheet: options.Sheet = None,
    lines: options.Lines = False,
    quotes: options.Quotes = None,
    allow_code: AllowCode = False,
) -> None:
    """Label new texts: a row of id, label and probabilities for each.

    \b
    Examples:
      wordlab predict reviews new.csv > labelled.csv
      echo "A fine film" | wordlab predict data/models/reviews --format jsonl
    """
    from wordlab.corpora.own.columns import Request
    from wordlab.corpora.own.source import STANDARD_INPUT, open_source
    from wordlab.project.answers import csv_blocks, json_blocks, wanted_columns
    from wordlab.project.home import open_model
    from wordlab.project.outputs import check_output

    if path == STANDARD_INPUT and sys.stdin.isatty():
        raise WordlabError("There is nothing to label. Give a PATH, or pipe texts in.")
    if output:
        check_output(output, inputs=[path])
    as_json = (form or _format_of(output)) is Format.jsonl
    model = open_model(study, allow_code)
    columns = wanted_columns(model, text)
    request = Request(columns, id_column, encoding, sheet, lines, quotes, headerless=not text, usual_id=model.id_column)
    with open_source(path, request) as source:
        for note in source.notes:
            remark(note)
        blocks = (json_blocks if as_json else csv_blocks)(model, source)
        if output:
            with atomic(output.resolve()) as partial, partial.open("wb") as file:
                file.writelines(block.encode() for block in blocks)
        else:
            for block in map(printable, blocks) if sys.stdout.isatty() else blocks:
                sys.stdout.buffer.write(block.encode())
                sys.stdout.buffer.flush()
    if source.encodings - {"utf-8"}:
        remark(f"Read with encoding {', '.join(sorted(source.encodings))}.")
