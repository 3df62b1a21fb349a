"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

Model = Annotated[str, Argument(metavar="STUDY", help="A study of this project, or a model's folder.")]
Id = Annotated[str | None, Option("--id", metavar="COL", help="The column of ids. Default: id, else the row number.")]


def _reading(*flags: str, **settings: Any) -> Any:
    return Option(*flags, show_default=False, **settings)


Encoding = Annotated[str | None, _reading(metavar="NAME", help="The file's encoding. Default: detected.")]
Sheet = Annotated[
    str | None, _reading(metavar="NAME", help="The sheet of a workbook. Default: the first with the columns.")
]
Lines = Annotated[bool, _reading("--lines", help="The file has no header, and each line is one text.")]
Quotes = Annotated[
    bool | None, _reading("--quotes/--no-quotes", help="Whether double quotes enclose cells, or are part of the text.")
]


@dataclass(frozen=True)
class FileOptions:
    """How a user's file is read. `ReadOptions` and `OwnCorpus` have fields of the same names."""

    encoding: Encoding = None
    sheet: Sheet = None
    lines: Lines = False
    quotes: Quotes = None
    no_header: Annotated[
        bool, _reading("--no-header", help="The table has no header. Give columns by number, from 1.")
    ] = False
    header_rows: Annotated[
        int | None, _reading(metavar="N", min=1, help="The header has N rows, and the first names the columns.")
    ] = None
    separator: Annotated[
        str | None, _reading(metavar="CHAR", help="What divides the columns. Default: a comma, tab, ';' or '|'.")
    ] = None
    records: Annotated[str | None, _reading(metavar="KEY", help="The key of a JSON file that holds the rows.")] = None
    totals: Annotated[
        bool | None, _reading("--totals/--no-totals", help="Whether rows that say Total are left out, or are data.")
    ] = None
    metadata: Annotated[
        Path | None, _reading(metavar="FILE", help="For a folder of texts: a table with a row for each file.")
    ] = None
    file_column: Annotated[
        str | None, _reading(metavar="COL", help="The column of --metadata that names the files. Default: file.")
    ] = None


def with_file_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show each field of FileOptions as an option, and hand them to the command as its `file_options`."""
    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "file_options"]
    shared = inspect.signature(FileOptions).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        file_options = FileOptions(**{name: given.pop(name) for name in shared})
        command(**given, file_options=file_options)

    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *shared.values())]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
