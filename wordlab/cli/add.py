"""wordlab add"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from wordlab.cli import options
from wordlab.runtime.terminal import printable


def _column(help: str, *flags: str) -> Any:
    return Option(*flags, metavar="COL", help=help, show_default=False)


def _share(help: str) -> Any:
    return Option(metavar="SHARE", help=help, show_default=False)


@options.with_file_options
def add(
    name: Annotated[str, Argument(metavar="NAME", help="A name for the corpus and its study.")],
    path: Annotated[
        Path, Argument(metavar="PATH", help="A table (CSV, Excel, JSON, Parquet), an .mbox, or a folder of files.")
    ],
    text: Annotated[list[str] | None, _column("The column of text; repeat to join several. Default: text.")] = None,
    label: Annotated[list[str] | None, _column("The column of classes; repeat for several labels a row.")] = None,
    label_separator: Annotated[
        str | None, Option(metavar="CHAR", help="What divides the labels in a cell, such as ';' or space.")
    ] = None,
    classes: Annotated[
        str | None, Option(metavar="A,B,C", help="The classes, if rows have yet to be labelled with wordlab label.")
    ] = None,
    multi_label: Annotated[bool, Option("--multi-label", help="A row may have several classes, or none.")] = False,
    target: Annotated[str | None, _column("A column of numbers to predict, instead of classes.")] = None,
    log: Annotated[bool, Option("--log", help="Fit log(1 + target), as suits prices and counts.")] = False,
    category: Annotated[list[str] | None, _column("A categorical column to learn from too; repeatable.")] = None,
    group: Annotated[str | None, _column("Rows that share this value, such as an author, stay together.")] = None,
    split: Annotated[str | None, _column("A column that says train or test.")] = None,
    test: Annotated[Path | None, Option(metavar="PATH", help="A second file or folder to test on.")] = None,
    no_labels: Annotated[
        bool, Option("--no-labels", help="Do not take subfolders or fastText's labels as classes.")
    ] = False,
    id_column: options.Id = None,
    decimal: Annotated[str | None, Option(metavar="MARK", help="The target's decimal mark: '.' or ','.")] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The texts' language, such as fr. Default: detected.")
    ] = None,
    encoder: Annotated[
        str | None, Option(metavar="NAME", help="A pretrained encoder to learn from too, by name or folder.")
    ] = None,
    pooling: Annotated[
        Literal["mean", "cls"] | None, Option(help="How the --encoder pools its tokens, if its files do not say.")
    ] = None,
    prefix: Annotated[
        str | None, Option(metavar="TEXT", help="What the --encoder expects before each text, such as 'query: '.")
    ] = None,
    no_encoder: Annotated[bool, Option("--no-encoder", help="Use no pretrained encoder.")] = False,
    min_accuracy: Annotated[float | None, _share("Answer only the rows on which this accuracy can be kept.")] = None,
    positive: Annotated[
        str | None, Option(metavar="LABEL", help="The class that --min-precision or --min-recall is about.")
    ] = None,
    min_precision: Annotated[float | None, _share("Keep this precision for the --positive class.")] = None,
    min_recall: Annotated[float | None, _share("Catch this share of the --positive class.")] = None,
    *,
    file_options: options.FileOptions,
) -> None:
    """Add your own texts, and a study of them, to params.yaml.

    Without --label, --classes or --target, it adds a study of their topics.

    \b
    Examples:
      wordlab add reviews reviews.csv --text review --label stars
      wordlab add tickets tickets.xlsx --text message --classes billing,delivery,login
      wordlab add letters ~/letters      (a subfolder for each class)
      wordlab add shelf ~/books --metadata books.xlsx --label genre --group author
    """
    from wordlab.api.study_options import StudyOptions
    from wordlab.corpora.own.opening import implied_columns
    from wordlab.pipeline.home import require_project
    from wordlab.project.add import add_corpus

    root = require_project()
    plain = no_labels or file_options.metadata or file_options.lines or file_options.no_header
    roles = [] if plain else implied_columns(path.expanduser())
    settings = {
        "path": path,
        "test": test,
        "text": text or ["text"],
        "label": label or (["label"] if "label" in roles and not target else []),
        "label_separator": label_separator,
        "classes": [] if classes is None else [name.strip() for name in classes.split(",")],
        "multi_label": multi_label,
        "target": target,
        "categories": category or [],
        "id": id_column,
        "group": group,
        "split": split or ("split" if "split" in roles else None),
        "decimal": decimal,
        **asdict(file_options),
    }
    study_options = StudyOptions(
        log_target=log,
        language=language,
        encoder=encoder,
        pooling=pooling,
        prefix=prefix,
        no_encoder=no_encoder,
        min_accuracy=min_accuracy,
        positive=positive,
        min_precision=min_precision,
        min_recall=min_recall,
    )
    remarks = add_corpus(root, name, settings, study_options)
    print(printable("\n".join(remarks)))
    print(f"Added {name} to params.yaml. Next:")
    if classes:
        print(f"  wordlab label {name}")
    print(f"  dvc repro evaluate@{name}")
