"""wordlab score"""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from wordlab.cli import options
from wordlab.cli.predict import TextColumns
from wordlab.cli.trust import AllowCode
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.rounding import rounded


@options.with_file_options
def score(
    study: options.Model,
    path: Annotated[Path, Argument(metavar="FILE", help="New texts, with or without labels; - for standard input.")],
    text: TextColumns = None,
    label: Annotated[
        list[str] | None,
        Option("--label", "--target", metavar="COL", help="The column of right answers. Default: as in training."),
    ] = None,
    label_separator: Annotated[
        str | None, Option(metavar="CHAR", help="What divides several labels in a cell. Default: as in training.")
    ] = None,
    decimal: Annotated[Literal[".", ","] | None, Option(help="The targets' decimal mark.")] = None,
    group: Annotated[
        str | None, Option(metavar="COL", help="Rows that go together, such as one author's. Default: as in training.")
    ] = None,
    against: Annotated[
        str | None, Option(metavar="COL", help="A column of another system's answers, to test the model against.")
    ] = None,
    no_labels: Annotated[bool, Option("--no-labels", help="Ignore any labels, and measure only drift.")] = False,
    as_json: Annotated[bool, Option("--json", help="Every figure, as JSON.")] = False,
    allow_code: AllowCode = False,
    *,
    file_options: options.FileOptions,
) -> None:
    """Measure a trained model on a new file, and say whether the texts have drifted.

    \b
    Examples:
      wordlab score tickets march.csv
      wordlab score tickets march.csv --against llm_answer
    """
    from wordlab.batch.scoring import ColumnOverrides, read_new_rows, reference_scores
    from wordlab.cli.score_view import as_text
    from wordlab.corpora.own.opening import STANDARD_INPUT
    from wordlab.model.text_model import TextModel
    from wordlab.pipeline.home import open_model, project_cache

    if path == STANDARD_INPUT and sys.stdin.isatty():
        raise WordlabError("There is nothing to score. Give a FILE, or pipe texts in.")
    model = open_model(study, allow_code)
    if not isinstance(model, TextModel):
        raise WordlabError(
            f"{study} was not trained on labels or a target, so there are no right answers to score it by. "
            "To place new texts in its topics or clusters, use: wordlab predict"
        )
    given = ColumnOverrides(text, label, no_labels, label_separator, decimal, group, against)
    with project_cache(study):
        new_rows, notes = read_new_rows(model, path, given, asdict(file_options))
        trained = reference_scores(model, study)
        report = new_rows.report(trained["metric"] if trained else None)
    report = rounded(report | {"trained": trained, "notes": [*notes, *report["notes"]]})
    print(json.dumps(report, indent=2) if as_json else as_text(report))
