"""wordlab similar"""

import csv
import sys
from typing import Annotated

from typer import Argument, Option

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.spreadsheet import safe_cell
from wordlab.runtime.terminal import printable, remark

OPENING = 80


def similar(
    study: Annotated[str, Argument(metavar="STUDY", help="Any study of this project.")],
    id_: Annotated[str | None, Option("--id", metavar="ID", help="A document of the study's corpus.")] = None,
    text: Annotated[str | None, Option(metavar="TEXT", help="A new text; - reads it from standard input.")] = None,
    top: Annotated[int, Option("--top", "-k", min=1, metavar="N", help="How many documents to list.")] = 10,
    view: Annotated[str | None, Option(metavar="NAME", help="Whose terms to compare. Default: the main view.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="Of standard input. Default: detected.")] = None,
) -> None:
    """List the nearest documents by cosine, as CSV: id, cosine, label and how the text opens.

    \b
    Examples:
      wordlab similar opinions --text "the battery lasts for weeks"
      wordlab similar reviews --id 1042 --top 3
    """
    from wordlab.corpora.own.decoding import read_document
    from wordlab.pipeline.freshness import Change, Workspace
    from wordlab.pipeline.home import require_project, require_run
    from wordlab.pipeline.stored_study import StoredStudy
    from wordlab.runtime.surrogates import without_surrogates
    from wordlab.tasks.load import load_params
    from wordlab.tasks.similar import Finder

    if (id_ is None) == (text is None):
        raise WordlabError("Give either --id for a document of the corpus, or --text for a new text.")
    root = require_project()
    chosen = StoredStudy(study, load_params(root / "params.yaml").study(study), root)
    require_run(root, f"vectorize@{study}", chosen.corpus.folder, chosen.paths.counts)
    if text is not None and Workspace(root).stale_reason(study, "vectorize") is Change.SETTINGS:
        raise WordlabError(f"A new text would not be read as the corpus was. Run: dvc repro vectorize@{study}")
    finder = Finder(chosen, view)
    if text == "-":
        nearest = finder.like_text(read_document(sys.stdin.buffer, "standard input", encoding), top)
    elif text is not None:
        nearest = finder.like_text(without_surrogates(text), top)
    elif id_ is not None:
        nearest = finder.like_document(id_, top)
    if not nearest:
        remark("No other document shares a term with it.")

    corpus, writer = finder.study.corpus, csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["id", "cosine", "label", "text"])
    for (row, cosine), whole in zip(nearest, corpus.texts(row for row, _ in nearest), strict=True):
        opening = " ".join(whole.split(maxsplit=OPENING)[:OPENING])[:OPENING]
        cells = corpus.rows["id"][row].as_py(), f"{cosine:.3f}", ";".join(corpus.rows["labels"][row].as_py() or ())
        writer.writerow(safe_cell(printable(cell)) for cell in (*cells, opening))
