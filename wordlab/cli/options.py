"""Arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

Model = Annotated[str, Argument(metavar="STUDY", help="A study of this project, or a model's folder.")]
Id = Annotated[str | None, Option("--id", metavar="COL", help="The column of ids. Default: id, else the row number.")]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The file's encoding. Default: UTF-8, UTF-16 or cp1252, as found.")
]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="The sheet of a workbook. Default: the first with the columns.")
]
Lines = Annotated[bool, Option("--lines", help="The file has no header, and each line is one text.")]
Quotes = Annotated[
    bool | None,
    Option("--quotes/--no-quotes", help="Whether double quotes enclose cells, or are part of the text."),
]
