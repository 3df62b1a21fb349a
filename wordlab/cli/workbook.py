"""wordlab workbook: a naive Bayes model as a spreadsheet."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wordlab.runtime.errors import WordlabError


def workbook(
    study: Annotated[str, Argument(metavar="STUDY", help="A trained study of this project.")],
    recipe: Annotated[
        str | None,
        Option(metavar="NAME", help="Default: the study's model if it is naive Bayes, else its first such recipe."),
    ] = None,
    text: Annotated[str, Option(help="The text that the workbook opens with.")] = "",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Default: data/workbooks/STUDY.xlsx.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Export a naive Bayes model as an .xlsx workbook with live formulas.

    It holds the token counts, their log probabilities, and a sheet where you type a text and see its
    class. Its tokens come from the corpus, so the default folder is one that git ignores.

    \b
    Example:
      wordlab workbook tweets --text "Sending mail through the Mandrill API"
    """
    from wordlab.pipeline.home import require_project, require_run
    from wordlab.pipeline.outputs import check_output
    from wordlab.pipeline.stored_study import StoredStudy
    from wordlab.replications.spreadsheet.workbook.bayes import read_bayes
    from wordlab.replications.spreadsheet.workbook.sheets import export
    from wordlab.runtime.files import atomic
    from wordlab.runtime.terminal import printable
    from wordlab.tasks.load import load_params
    from wordlab.tasks.supervised.params.study import SupervisedStudy

    root = require_project()
    params = load_params(root / "params.yaml").study(study)
    if not isinstance(params, SupervisedStudy) or params.task != "classify":
        raise WordlabError(f"Study {study} has task: {params.task}. A workbook needs a study that classifies.")
    path = output or root / "data/workbooks" / f"{study}.xlsx"
    if path.suffix.lower() != ".xlsx" or path.is_dir():
        raise WordlabError(f"{path} is not the name of a workbook. Give a file name that ends in .xlsx.")
    check_output(path)
    if path.exists() and not force:
        raise WordlabError(f"{path} exists, and may hold your edits. Pass --force, or another --output.")
    chosen = StoredStudy(study, params, root)
    opened = chosen.corpus.folder, chosen.paths.counts, chosen.paths.model, chosen.paths.predictions
    require_run(root, f"train@{study}", *opened)
    bayes = read_bayes(chosen, chosen.paths, recipe)
    with atomic(path) as partial:
        export(bayes, text, partial)
    print(printable("\n".join([f"{bayes.title}, {len(bayes.terms):,} tokens", *bayes.remarks, f"Wrote {path}"])))
