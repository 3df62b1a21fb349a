"""Write the baselines' metrics and figure. Apart from the fitting, so that redrawing fits nothing."""

from wordlab.pipeline.headlines import add_headline
from wordlab.replications.wang_manning.table import summarise
from wordlab.report.publish import publish
from wordlab.runtime.errors import plain_errors
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import StudyPaths
from wordlab.tasks.load import load_params


def main() -> None:
    paths = StudyPaths("baselines")
    outcome, about = summarise(read_json(paths.predictions / "scores.json"))
    publish(paths, outcome, about, "Wang and Manning's baselines", "baselines")
    add_headline(paths.name, load_params().study_names)


if __name__ == "__main__":
    with plain_errors():
        main()
