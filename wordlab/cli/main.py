"""The wordlab command. Each subcommand is a module that imports its heavy libraries only when it runs."""

from typing import Annotated

import typer

from wordlab import __version__
from wordlab.cli.add import add
from wordlab.cli.compare import compare
from wordlab.cli.explain import explain
from wordlab.cli.init import init
from wordlab.cli.label import label
from wordlab.cli.predict import predict
from wordlab.cli.remove import remove
from wordlab.cli.results import results
from wordlab.cli.score import score
from wordlab.cli.similar import similar
from wordlab.cli.sources import sources
from wordlab.cli.trials import try_values
from wordlab.cli.upgrade import upgrade
from wordlab.cli.workbook import workbook
from wordlab.runtime.errors import WordlabError, plain_errors
from wordlab.runtime.terminal import printable

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"wordlab {__version__}")
        raise typer.Exit


@app.callback()
def wordlab(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Reproducible text mining on DVC and scikit-learn.

    \b
    Example:
      wordlab add reviews reviews.csv --text review --label stars
      dvc repro evaluate@reviews
      wordlab predict reviews new.csv
    """


# One line a command, in the order of --help.
app.command()(init)
app.command()(add)
app.command()(label)
app.command()(remove)
app.command()(predict)
app.command()(score)
app.command()(explain)
app.command()(similar)
app.command("try")(try_values)
app.command()(compare)
app.command()(workbook)
app.command()(results)
app.command()(sources)
app.command()(upgrade)


def main() -> None:
    with plain_errors():
        try:
            app()
        except WordlabError as error:
            raise WordlabError(printable(str(error))) from None  # it may quote the user's file
