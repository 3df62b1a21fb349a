"""Gather every study into the summary, the ledger of claims and the report page."""

from pathlib import Path

from wordlab.replications.claims.ledger import COLUMNS, ledger
from wordlab.report.csv_files import write_csv
from wordlab.report.dvc_plots import define_plots
from wordlab.report.page.render import render_page
from wordlab.report.results import Results
from wordlab.report.summary import summary, summary_text
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import atomic, write_json
from wordlab.runtime.layout import StudyPaths
from wordlab.tasks.load import load_params

PAGE = Path("plots/report.html")


def main() -> None:
    params = load_params()
    # The names come from params.yaml, not from the folders, where a removed study's results remain.
    names = [*params.studies, *(["baselines"] if params.baselines else [])]
    studies = [Results(StudyPaths(name)) for name in names]
    write_json(Path("metrics/summary.json"), summary(studies))
    claims = ledger(Path(), names)
    with atomic(Path("metrics/claims.csv")) as partial:
        write_csv(partial, COLUMNS, claims.itertuples(index=False))
    with atomic(PAGE) as partial:
        partial.write_text(render_page(studies, claims.to_dict("records")), "utf-8", newline="\n")
    define_plots(PAGE.parent, names)
    print(f"\n{summary_text(studies)}\n\nReport: {PAGE.resolve()}\n")


if __name__ == "__main__":
    with plain_errors():
        main()
