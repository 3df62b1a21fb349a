"""Measure a study, and write its metrics, plot data and figures."""

import sys
from contextlib import nullcontext

from wordlab.pipeline.closing_line import SinceLastCommit
from wordlab.pipeline.headlines import add_headline
from wordlab.pipeline.stored_answers import versioned_answers
from wordlab.pipeline.stored_study import StoredStudy
from wordlab.pipeline.visible_results import show_to_dvc
from wordlab.report.figures.draw import load_matplotlib
from wordlab.report.publish import publish
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.helper_processes import helper_processes
from wordlab.runtime.terminal import printable
from wordlab.runtime.workers import cluster
from wordlab.tasks.load import load_params


def main(name: str, own_process: bool = False) -> None:
    params = load_params()
    study = StoredStudy(name, params.studies[name])
    # Loading matplotlib and drawing are a third of a small study's time, so other processes do both.
    with helper_processes(load_matplotlib) if own_process else nullcontext(map) as spread:
        with cluster(params.cluster):
            outcome = study.evaluate()
        with study.cache():
            if study.params.task == "classify" and (answers := versioned_answers(study.params.corpus)):
                from wordlab.labelling.outcome import add_progress

                add_progress(outcome, study, answers)
            publish(study.paths, outcome, study.corpus.about, study.params.title or name, study.params.task, spread)
    show_to_dvc(study.paths.results)
    add_headline(name, params.study_names)
    print(SinceLastCommit().closing_line(name))
    for note in outcome.metrics.get("notes", []):
        print(f"  {printable(note)}")


if __name__ == "__main__":
    with plain_errors():
        main(sys.argv[1], own_process=True)
