"""wordlab add"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from wordlab.cli import options
from wordlab.runtime.terminal import printable


def _column(help: str, *flags: str) -> Any:
    return Option(*flags, metavar="COL", help=help, show_default=False)


@options.with_file_options
def add(
    name: Annotated[str, Argument(metavar="NAME", help="A name for the corpus and its study.")],
    path: Annotated[
        Path, Argument(metavar="PATH", help="CSV, TSV, JSON Lines, Parquet, .xlsx, or a folder of text files.")
    ],
    text: Annotated[list[str] | None, _column("The column of text; repeat to join several. Default: text.")] = None,
    label: Annotated[list[str] | None, _column("The column of classes; repeat for several labels a row.")] = None,
    label_separator: Annotated[
        str | None, Option(metavar="CHAR", help="What divides the labels in a cell, such as ';'.")
    ] = None,
    target: Annotated[str | None, _column("A column of numbers to predict, instead of classes.")] = None,
    log: Annotated[bool, Option("--log", help="Fit log(1 + target), as suits prices and counts.")] = False,
    category: Annotated[list[str] | None, _column("A categorical column to learn from too; repeatable.")] = None,
    group: Annotated[str | None, _column("Rows that share this value, such as an author, stay together.")] = None,
    split: Annotated[str | None, _column("A column that says train or test.")] = None,
    test: Annotated[Path | None, Option(metavar="PATH", help="A second file or folder to test on.")] = None,
    no_labels: Annotated[bool, Option("--no-labels", help="Do not take subfolders as classes.")] = False,
    id_column: options.Id = None,
    decimal: Annotated[str | None, Option(metavar="MARK", help="The target's decimal mark: '.' or ','.")] = None,
    *,
    file_options: options.FileOptions,
) -> None:
    """Add your own texts, and a study of them, to params.yaml.

    With neither --label nor --target, it adds a study of topics and one of clusters.

    \b
    Examples:
      wordlab add reviews reviews.csv --text review --label stars
      wordlab add letters ~/letters      (a subfolder for each class)
    """
    from wordlab.project.add import add_corpus, folder_roles
    from wordlab.project.home import require_project

    root = require_project()
    roles = [] if no_labels else folder_roles(path)
    settings = {
        "path": path,
        "test": test,
        "text": text or ["text"],
        "label": label or (["label"] if "label" in roles and not target else []),
        "label_separator": label_separator,
        "target": target,
        "categories": category or [],
        "id": id_column,
        "group": group,
        "split": split or ("split" if "split" in roles else None),
        "decimal": decimal,
        **asdict(file_options),
    }
    added = add_corpus(root, name, settings, log)
    print(printable("\n".join(added.remarks)))
    print(f"Added {' and '.join(added.studies)} to params.yaml. Next:")
    print("  dvc repro", *(f"evaluate@{study}" for study in added.studies))
