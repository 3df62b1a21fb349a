"""wordlab try"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, echo

from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import corpus_folder
from wordlab.runtime.terminal import remark

if TYPE_CHECKING:
    from wordlab.tasks.supervised.selection.trials import Trials
    from wordlab.tasks.supervised.selection.variants import Variant


def _values(pairs: list[str]) -> dict[str, list[Any]]:
    """From KEY=V1,V2. Values are read as params.yaml would read them, so one may be a list: [1,2],[1,3]."""
    from ruamel.yaml import YAML, YAMLError

    from wordlab.tasks.supervised.selection.variants import full_path

    values: dict[str, list[Any]] = {}
    for pair in pairs:
        key, _, listed = pair.partition("=")
        try:
            parsed = YAML(typ="safe").load(f"[{listed}]")
        except YAMLError:
            parsed = None
        if not (key and parsed and isinstance(parsed, list)):
            raise WordlabError(f"'{pair}' is not a key with values. Write it with no spaces, as in: min_df=1,2,5")
        known = values.setdefault(full_path(key), [])
        known += [value for number, value in enumerate(parsed) if value not in (*known, *parsed[:number])]
    return values


def _keep(root: Path, trials: "Trials", tried: "list[Variant]") -> None:
    from wordlab.cli.trials_view import setting
    from wordlab.project import yaml_editor
    from wordlab.project.params_file import edit_params
    from wordlab.tasks.supervised.selection.variants import apply_changes

    if not (changes := trials.winner.changes):
        remark("Nothing beat the present setting, so params.yaml stays as it is.")
        return
    keys = ("studies", trials.study)
    edit_params(root, lambda text: yaml_editor.edit(text, keys, lambda study: apply_changes(study, changes)))
    if removed := next(variant.removed for variant in tried if variant.changes == changes):
        remark(f"Removed, as in the trial: {'; '.join(removed)}.")
    remark(f"Wrote {setting(changes)} into params.yaml. Next: dvc repro evaluate@{trials.study}")


def try_values(
    study: Annotated[str, Argument(metavar="STUDY", help="A study of this project that has labels or a target.")],
    pairs: Annotated[
        list[str], Argument(metavar="KEY=V1,V2...", help="A key of model, or a path such as views.words.ngrams.")
    ],
    keep: Annotated[bool, Option("--keep", help="Write the winner into params.yaml.")] = False,
    markdown: Annotated[bool, Option("--md", help="Write Markdown.")] = False,
    as_json: Annotated[bool, Option("--json", help="Write JSON.")] = False,
    plot: Annotated[Path | None, Option(metavar="FILE", help="Also draw it, as .png, .svg or .pdf.")] = None,
) -> None:
    """Score every combination of some values by cross-validation, and rank them against the present setting.

    It scores no test row and, without --keep, changes nothing.

    \b
    Examples:
      wordlab try reviews min_df=1,2,5 C=0.3,3
      wordlab try reviews 'views.words.ngrams=[1,1],[1,3]' --keep
    """
    from ruamel.yaml import YAML

    from wordlab.pipeline.home import require_project, require_run
    from wordlab.pipeline.outputs import check_output
    from wordlab.runtime.workers import cluster
    from wordlab.tasks.load import load_params
    from wordlab.tasks.supervised.params.study import SupervisedStudy
    from wordlab.tasks.supervised.selection.variants import variants

    if markdown and as_json:
        raise WordlabError("--md and --json are two formats. Give one of them.")
    root = require_project()
    params = load_params(root / "params.yaml")
    if not isinstance(present := params.study(study), SupervisedStudy):
        raise WordlabError(
            f"Study {study} has no labels to judge by. Its search tries the numbers listed under search."
        )
    written = YAML(typ="safe").load(root / "params.yaml")["studies"][study]
    tried = variants(written, _values([pair.removeprefix(f"studies.{study}.") for pair in pairs]))
    if plot:
        from wordlab.report.figures.trials import check_figure_path

        check_figure_path(plot)
        check_output(plot, option="--plot", private=False)
    require_run(root, f"vectorize@{study}", corpus_folder(present.corpus, root))

    from wordlab.cli import trials_view as view
    from wordlab.pipeline.stored_study import StoredStudy
    from wordlab.tasks.supervised.selection.trials import run_trials

    stored = StoredStudy(study, present, root)
    with stored.cache(), cluster(params.cluster):
        trials = run_trials(stored, tried, params.profile)
    echo((view.as_json if as_json else view.as_markdown if markdown else view.as_text)(trials))
    if plot:
        view.draw(trials, plot)
    if keep:
        _keep(root, trials, tried)
