"""Gather every study into the report page and the ledger of claims."""

from pathlib import Path

from wordlab.pipeline.closing_line import SinceLastCommit
from wordlab.pipeline.headlines import write_headlines
from wordlab.pipeline.stage_settings import Settings
from wordlab.report.dvc_plots import define_plots
from wordlab.report.page.render import write_page
from wordlab.report.results import Results
from wordlab.report.summary import summary_text
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.layout import StudyPaths
from wordlab.tasks.load import load_params

PAGE = Path("plots/report.html")


def main() -> None:
    # The names come from params.yaml, not from the folders, where a removed study's results remain.
    names = load_params().study_names
    studies = [Results(StudyPaths(name)) for name in names]
    write_page(studies, PAGE, params=Settings(Path()).values)
    write_headlines(names)
    define_plots(PAGE.parent, names)
    print(f"\n{summary_text(studies)}\n\nReport: {PAGE.resolve()}\n")
    since = SinceLastCommit()
    if changed := [since.closing_line(name) for name in names if since.has_changed(name)]:
        print("Changed since the last commit:", *changed, sep="\n  ", end="\n\n")


if __name__ == "__main__":
    with plain_errors():
        main()
