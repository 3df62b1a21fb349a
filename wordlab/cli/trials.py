"""wordlab try"""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, echo

from wordlab.params.changes import OURS, touched_systems, usual_recipe
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import corpus_folder
from wordlab.runtime.terminal import remark

if TYPE_CHECKING:
    from wordlab.pipeline.stored_study import StoredStudy
    from wordlab.tasks.study import Study
    from wordlab.tasks.supervised.selection.trials import Trials
    from wordlab.tasks.supervised.selection.variants import Variant


def _values(pairs: list[str], path_of: Callable[[str], str]) -> dict[str, list[Any]]:
    """From KEY=V1,V2. Values are read as params.yaml would read them, so one may be a list: [1,2],[1,3]."""
    from ruamel.yaml import YAML, YAMLError

    values: dict[str, list[Any]] = {}
    for pair in pairs:
        key, _, listed = pair.partition("=")
        try:
            parsed = YAML(typ="safe").load(f"[{listed}]")
        except YAMLError:
            parsed = None
        if not (key and parsed and isinstance(parsed, list)):
            raise WordlabError(f"'{pair}' is not a key with values. Write it with no spaces, as in: min_df=1,2,5")
        known = values.setdefault(path_of(key), [])
        known += [value for number, value in enumerate(parsed) if value not in (*known, *parsed[:number])]
    return values


def _systems(study: dict[str, Any], keys: Iterable[str], recipe: str | None) -> list[str]:
    """The system to rank by, and then those to show beside it. A recipe is always shown beside our model."""
    systems = [*([recipe] if recipe else []), *touched_systems(study, keys)]
    if systems[0] == OURS and (usual := usual_recipe(study.get("recipes") or ())):
        systems.append(usual)
    return list(dict.fromkeys(systems))


def _with_current_views(stored: "StoredStudy[Any]") -> "Study[Any]":
    """The counts that the pipeline made spare the trials their own, unless a setting or the data has changed since."""
    from wordlab.pipeline.freshness import Workspace
    from wordlab.tasks.study import Study

    workspace, counts = Workspace(stored.root), stored.paths.counts.relative_to(stored.root)
    is_current = workspace.holds(f"vectorize@{stored.name}", counts) and not workspace.stale_reason(
        stored.name, "vectorize"
    )
    return Study(stored.name, stored.params, stored.corpus, stored.views if is_current else {})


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
    remark(f"Wrote {setting(changes, trials.system)} into params.yaml. Next: dvc repro evaluate@{trials.study}")


def try_values(
    study: Annotated[str, Argument(metavar="STUDY", help="A study of this project that has labels or a target.")],
    pairs: Annotated[
        list[str], Argument(metavar="KEY=V1,V2...", help="A key of model, or a path such as views.words.ngrams.")
    ],
    recipe: Annotated[
        str | None, Option(metavar="NAME", help="Try settings of this recipe. Its keys then need no path.")
    ] = None,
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
      wordlab try books --recipe published alpha=0.0001,0.001 loss=hinge,log_loss
    """
    from ruamel.yaml import YAML

    from wordlab.pipeline.home import require_project, require_run
    from wordlab.pipeline.outputs import check_output
    from wordlab.runtime.workers import cluster
    from wordlab.tasks.load import load_params
    from wordlab.tasks.supervised.params.study import SupervisedStudy
    from wordlab.tasks.supervised.selection.variants import full_path, recipe_path, variants

    if markdown and as_json:
        raise WordlabError("--md and --json are two formats. Give one of them.")
    root = require_project()
    params = load_params(root / "params.yaml")
    if not isinstance(present := params.study(study), SupervisedStudy):
        raise WordlabError(
            f"Study {study} has no labels to judge by. Its search tries the numbers listed under search."
        )
    written = YAML(typ="safe").load(root / "params.yaml")["studies"][study]
    path_of = partial(recipe_path, written, recipe) if recipe else full_path
    values = _values([pair.removeprefix(f"studies.{study}.") for pair in pairs], path_of)
    tried = variants(written, values)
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
        trials = run_trials(_with_current_views(stored), tried, params.profile, _systems(written, values, recipe))
    echo((view.as_json if as_json else view.as_markdown if markdown else view.as_text)(trials))
    if plot:
        view.draw(trials, plot)
    if keep:
        _keep(root, trials, tried)
