"""wordlab results: the current run as a page of the manual."""

from pathlib import Path
from typing import Annotated

from typer import Option

from wordlab.runtime.errors import WordlabError


def results(
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Default: docs/results.md.")] = None,
    force: Annotated[bool, Option("--force", help="Replace the page even if it holds better results.")] = False,
) -> None:
    """Write the last run's results as Markdown, with figures in a folder beside it.

    The page quotes no document. Results on real data are not replaced by a quick run's without --force.

    \b
    Example:
      dvc repro && wordlab results
    """
    from wordlab.pipeline.home import require_project, require_run
    from wordlab.pipeline.outputs import check_output
    from wordlab.replications.results_page.page import write_results
    from wordlab.runtime.layout import StudyPaths
    from wordlab.runtime.terminal import printable
    from wordlab.tasks.load import load_params

    root = require_project()
    params = load_params(root / "params.yaml")
    names = params.study_names
    if not names:
        raise WordlabError("There are no studies yet. Add one with: wordlab add NAME PATH --text COL --label COL")
    path = output or root / "docs/results.md"
    if path.suffix.lower() != ".md":
        raise WordlabError(f"{path} is not the name of a Markdown page. Give a file name that ends in .md.")
    check_output(path, private=False)
    for name in params.studies:
        paths = StudyPaths(name, root)
        require_run(root, f"evaluate@{name}", paths.results, paths.plots)
    figures = write_results(root, names, path, force)
    print(printable(f"Wrote {path}" + (f", with figures in {path.parent / 'figures'}" if figures else "")))
