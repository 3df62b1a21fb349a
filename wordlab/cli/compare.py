"""wordlab compare"""

from pathlib import Path
from typing import Annotated

import typer

from wordlab.runtime.errors import WordlabError

WORSE_STATUS = 3  # 1 is an error, and 2 a wrong use of the command


def compare(
    a: Annotated[
        str | None, typer.Argument(metavar="A", help="A git revision, an experiment or 'workspace'. Default: HEAD.")
    ] = None,
    b: Annotated[
        str | None, typer.Argument(metavar="B", help="The run to judge against A. Default: workspace.")
    ] = None,
    study: Annotated[str | None, typer.Option(metavar="STUDY", help="Show only this study.")] = None,
    rank: Annotated[
        str | None, typer.Option(metavar="STUDY", help="Rank every experiment on this study against A.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--md", help="Write Markdown, for a pull request.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write a page, with the classes and the texts that moved."),
    ] = None,
    fail_if_worse: Annotated[
        bool, typer.Option("--fail-if-worse", help="Exit with status 3 if a study is worse in B, for CI.")
    ] = False,
) -> None:
    """Show what changed between two runs, and whether it is better, worse or within noise.

    \b
    Example:
      wordlab compare                      HEAD against the workspace
      wordlab compare main my-experiment --html compare.html
      wordlab compare --rank imdb
    """
    if markdown and as_json:
        raise WordlabError("--md and --json are two formats. Give one of them.")
    if rank is not None and (b is not None or study is not None):
        raise WordlabError("--rank STUDY takes one run at most, the baseline. Leave out B and --study.")
    if rank is not None and fail_if_worse:
        raise WordlabError("--fail-if-worse judges one run against another. Leave out --rank, and name the two runs.")
    if html is not None and html.suffix.lower() not in (".html", ".htm"):
        raise WordlabError(f"--html writes a web page, so its name must end in .html, which {html} does not.")

    from wordlab.cli import comparison_view as view
    from wordlab.compare.comparison import Comparison, compare_runs
    from wordlab.compare.ranking import Ranking, rank_experiments
    from wordlab.compare.revisions import WORKSPACE, History
    from wordlab.pipeline.outputs import check_output
    from wordlab.runtime.files import atomic
    from wordlab.runtime.terminal import remark

    history = History()
    result: Comparison | Ranking
    if rank is None:
        runs = history.run(a or "HEAD"), history.run(b or WORKSPACE)
        result = compare_runs(*runs, study)
    else:
        result = rank_experiments(history, rank, a)
    if html is not None:
        check_output(html, option="--html")
        page = view.comparison_page(result, *runs) if isinstance(result, Comparison) else view.ranking_page(result)
        with atomic(html) as partial:
            partial.write_text(page, "utf-8", newline="\n")

    render = view.as_json if as_json else view.as_markdown if markdown else view.as_text
    typer.echo(render(result))
    if html is not None:
        remark(f"Wrote {html}.")
    if fail_if_worse and isinstance(result, Comparison) and (failure := view.regressions(result)):
        remark(failure)
        raise typer.Exit(WORSE_STATUS)
