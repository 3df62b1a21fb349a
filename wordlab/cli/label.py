"""wordlab label"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.terminal import printable

if TYPE_CHECKING:
    from wordlab.corpora.table import Corpus
    from wordlab.labelling.session import Session

LARGEST_SHEET = 2000


def label(
    study: Annotated[str, Argument(metavar="STUDY", help="A study that classifies a corpus of your own.")],
    count: Annotated[
        int | None, Option("--next", min=1, max=LARGEST_SHEET, metavar="N", help="Write the next N rows to --output.")
    ] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="A new .xlsx or .csv file.")] = None,
    take: Annotated[Path | None, Option(metavar="FILE", help="Take in the labels of such a sheet.")] = None,
    add_class: Annotated[list[str] | None, Option(metavar="NAME", help="Add a class; repeatable.")] = None,
    status: Annotated[bool, Option("--status", help="Show the score so far, and whether going on pays.")] = False,
    random: Annotated[
        float, Option(min=0.05, max=1, metavar="SHARE", help="The share of rows drawn at random, to measure the model.")
    ] = 0.2,
    port: Annotated[int | None, Option(min=0, max=65535, metavar="N", help="The page's port. Default: 8765.")] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
) -> None:
    """Label the rows that teach the model most, on a page in your browser or in a sheet.

    \b
    Examples:
      wordlab label tickets
      wordlab label tickets --next 50 --output batch.xlsx
      wordlab label tickets --take batch.xlsx
    """
    from wordlab.batch.label_sheets import check_new_sheet, write_sheet
    from wordlab.pipeline.home import require_project
    from wordlab.pipeline.outputs import check_output
    from wordlab.project.labelling import open_session

    if (count is None) != (output is None):
        raise WordlabError("--next and --output go together, as in: --next 50 --output batch.xlsx")
    root = require_project()
    if output:
        check_new_sheet(output)
        check_output(output)
    if take and not take.is_file():
        raise WordlabError(f"There is no file {take}. Give --take the sheet that was filled in.")
    with open_session(root, study, random) as (session, corpus):
        for name in add_class or ():
            session.add_class(name)
        if add_class:
            print(printable(f"The classes are: {', '.join(session.labels.classes)}"))
        if take:
            _take(session, corpus, take)
        if take or status:
            _show_progress(session, study)
        if count and output:
            written = write_sheet(session, corpus, count, output)
            print(f"Wrote {written:,} rows to {output}. Fill in the column 'label', then run:")
            print(f"  wordlab label {study} --take {output}")
        if not (add_class or take or status or count):
            _serve(session, corpus, study, port, no_browser)


def _take(session: "Session", corpus: "Corpus", path: Path) -> None:
    from wordlab.batch.label_sheets import take_sheet

    counts = take_sheet(session, corpus, path)
    others = {
        "changed": "Earlier answers changed",
        "same": "Already taken",
        "corrected": "Corrected since, and left so",
        "blank": "Left blank",
    }
    remarks = [f"{words}: {counts[kind]:,}." for kind, words in others.items() if counts[kind]]
    print(f"Took {counts['new']:,} new labels.", *remarks)


def _show_progress(session: "Session", study: str) -> None:
    from wordlab.labelling.progress import measure
    from wordlab.labelling.wording import progress_sentences

    left = len(session.pool.without_copies_of(session.labels.rows))
    print(f"{len(session.labels.rows):,} rows have a label, and {left:,} different texts have none.")
    print(*progress_sentences(measure(session.pool, session.labels, points=1)), sep="\n")
    if len(session.labels.rows):
        print(f"To train on them: dvc repro evaluate@{study}")


def _serve(session: "Session", corpus: "Corpus", study: str, port: int | None, no_browser: bool) -> None:
    import webbrowser
    from contextlib import suppress
    from threading import Thread

    from wordlab.labelling.desk import Desk
    from wordlab.labelling.server import listen, serve

    desk = Desk(study, session, corpus)
    with listen(port) as listener, desk.working(), suppress(KeyboardInterrupt):
        address = "http://{}:{}/".format(*listener.getsockname())
        print(f"Labelling {study} at {address}\nEach answer is saved at once. Press Ctrl+C to stop.", flush=True)
        if not no_browser:  # some browsers return only when they are closed
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        serve(desk, listener)
    print(f"\n{len(session.labels.rows):,} rows have a label. To train on them: dvc repro evaluate@{study}")
