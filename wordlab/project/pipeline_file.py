"""A project's dvc.yaml, made from the release's. An upgrade renews wordlab's stages and keeps the user's own lines."""

import re
from collections.abc import Collection
from typing import Any

from ruamel.yaml import YAML, YAMLError

from wordlab.project import yaml_editor
from wordlab.project.migrations import FORMER_HEADING, FORMERLY_LISTED
from wordlab.project.scaffold import seed
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import SUMMARY

FIRST_STAGE = "fingerprint"
OUR_COMMAND = "-m wordlab.stages."
_COMMENT = re.compile(r"(?:^|\s)(#.*\n)", re.MULTILINE)


def released_pipeline(without: Collection[str] = ()) -> str:
    """The release's dvc.yaml, less the stages named, with commands that run the installed code."""
    text = seed("dvc.yaml").read_text("utf-8").replace("-m stages.", OUR_COMMAND)
    return yaml_editor.remove(text, ["stages"], without)


def upgraded_pipeline(text: str) -> tuple[str, list[str]]:
    """The new text, and the names of the stages that changed or went. A stage that the user removed stays away."""
    try:
        pipeline = _parse(text)
        ours = {name: stage for name, stage in pipeline["stages"].items() if _is_ours(name, stage)}
    except (YAMLError, KeyError, AttributeError, TypeError) as error:
        raise WordlabError(f"dvc.yaml cannot be read ({error}). Mend it, then run this again.") from None
    if FIRST_STAGE not in ours:
        raise WordlabError(f"dvc.yaml lacks wordlab's stage `{FIRST_STAGE}`. Restore it from git, then run this again.")

    release, changed = released_pipeline(), []
    released = _parse(release)["stages"]
    for name, stage in ours.items():
        keys = ("stages", name)
        renewed = _with_additions(yaml_editor.source(release, keys), name, stage) if name in released else ""
        if _parse(renewed) != {name: stage}:
            comments = [each for each in _COMMENT.findall(yaml_editor.source(text, keys)) if each not in renewed]
            text = yaml_editor.replace(text, keys, "".join(comments) + renewed)
            changed.append(name)
    text = FORMER_HEADING.sub(lambda _: release[: release.index("stages:\n")], text, count=1)
    return _with_summary(text, pipeline), changed


def _with_additions(released: str, name: str, old: dict[str, Any]) -> str:
    """The text of the release's stage, with the keys and the items of lists that the user added to the old one."""

    def add(stage: dict[str, Any]) -> None:
        body = _body(stage)
        for key, value in _body(old).items():
            if not isinstance(value, list):
                body.setdefault(key, value)
                continue
            listed = set(map(_path, body.get(key, [])))
            own = [item for item in value if _path(item) not in listed and not FORMERLY_LISTED.fullmatch(_path(item))]
            if own:
                body.setdefault(key, []).extend(own)

    return yaml_editor.edit(released, (name,), add)


def _with_summary(text: str, pipeline: dict[str, Any]) -> str:
    if SUMMARY.as_posix() in (listed := pipeline.get("metrics") or []):
        return text
    if listed:
        return yaml_editor.edit(text, ("metrics",), lambda metrics: metrics.insert(0, SUMMARY.as_posix()))
    return yaml_editor.assign(text, ("metrics",), [SUMMARY.as_posix()])


def _parse(text: str) -> Any:
    return YAML(typ="safe").load(text)


def _is_ours(name: str, stage: dict[str, Any]) -> bool:
    return f"{OUR_COMMAND}{name} " in f"{_body(stage).get('cmd')} "


def _body(stage: dict[str, Any]) -> dict[str, Any]:
    """A stage that runs once for each corpus or study keeps its command and paths under `do`."""
    return stage.get("do", stage)


def _path(item: Any) -> str:
    """An item of `deps` or `outs` is a path, or a mapping from a path to its options."""
    return next(iter(item)) if isinstance(item, dict) else str(item)
