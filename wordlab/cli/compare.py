"""wordlab compare"""

from typing import Annotated

import typer

from wordlab.runtime.errors import WordlabError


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
) -> None:
    """Show what changed between two runs, and whether it is better, worse or within noise.

    \b
    Example:
      wordlab compare                      HEAD against the workspace
      wordlab compare main my-experiment --md
      wordlab compare --rank imdb
    """
    if markdown and as_json:
        raise WordlabError("--md and --json are two formats. Give one of them.")
    if rank is not None and (b is not None or study is not None):
        raise WordlabError("--rank STUDY takes one run at most, the baseline. Leave out B and --study.")

    from wordlab.cli import comparison_view as view
    from wordlab.compare.comparison import compare_runs
    from wordlab.compare.ranking import rank_experiments
    from wordlab.compare.revisions import WORKSPACE, open_history

    with open_history() as history:
        result = (
            compare_runs(history.run(a or "HEAD"), history.run(b or WORKSPACE), study)
            if rank is None
            else rank_experiments(history, rank, a)
        )
    render = view.as_json if as_json else view.as_markdown if markdown else view.as_text
    typer.echo(render(result))
