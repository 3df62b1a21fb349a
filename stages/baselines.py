"""Fit every cell of Wang and Manning's table."""

from wordlab.replications.wang_manning.run import run_baselines
from wordlab.runtime.errors import WordlabError, plain_errors
from wordlab.runtime.files import atomic_folder, write_json
from wordlab.runtime.layout import StudyPaths
from wordlab.tasks.load import load_params


def main() -> None:
    params = load_params()
    if (table := params.standalone.get("baselines")) is None:
        raise WordlabError("params.yaml has no baselines section. Restore it, or remove its stages from dvc.yaml.")
    with atomic_folder(StudyPaths("baselines").predictions) as out:
        write_json(out / "scores.json", run_baselines(table, params.profile))


if __name__ == "__main__":
    with plain_errors():
        main()
