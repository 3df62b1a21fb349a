"""A project's dvc.yaml, made from the release's. It is edited as text, so the user's own lines stay as they are."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from textwrap import dedent, indent
from typing import Any

import yaml

from wordlab.project.scaffold import seed
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.layout import FINGERPRINTS, SUMMARY

FIRST_STAGE = "fingerprint"
OUR_COMMAND = "-m wordlab.stages."
# What earlier releases listed in a stage, and this one may not. Anything else there is the user's addition.
_FORMERLY_LISTED = re.compile(
    rf"{FINGERPRINTS.as_posix()}(/.*)?|{SUMMARY.as_posix()}|profile|mirror|(own_corpora|corpora|studies)\.\$\{{key\}}.*"
)
_FORMER_HEADING = "# DVC does not follow imports, so each stage depends on a fingerprint of the code that it runs.\n"


@dataclass
class _Entry:
    """One key of a YAML mapping, as text."""

    above: str  # the blank lines and comments that lead up to it
    text: str

    @property
    def value(self) -> Any:
        return next(iter(yaml.safe_load(self.text).values()))


def _is_blank(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("#")


def _entries(text: str) -> tuple[dict[str, _Entry], str]:
    """The keys of a mapping, and the comments after the last."""
    lines, mapping = text.splitlines(keepends=True), yaml.compose(text)
    if not isinstance(mapping, yaml.MappingNode) or mapping.flow_style:
        raise yaml.YAMLError("expected a line for each key")
    starts = [key.start_mark.line for key, _ in mapping.value]
    entries, done = {}, 0
    for (key, _), start, end in zip(mapping.value, starts, [*starts[1:], len(lines)], strict=True):
        while _is_blank(lines[end - 1]):
            end -= 1
        entries[key.value], done = _Entry("".join(lines[done:start]), "".join(lines[start:end])), end
    return entries, "".join(lines[done:])


def _join(entries: dict[str, _Entry], ending: str = "") -> str:
    return "".join(entry.above + entry.text for entry in entries.values()) + ending


def _stages(sections: dict[str, _Entry]) -> dict[str, _Entry]:
    return _entries(sections["stages"].text.partition("\n")[2])[0]


def _body(stage: dict[str, Any]) -> dict[str, Any]:
    return stage.get("do", stage)


def _path(item: Any) -> str:
    return next(iter(item)) if isinstance(item, dict) else str(item)


def released_pipeline(without: Collection[str] = ()) -> str:
    sections, ending = _entries(seed("dvc.yaml").read_text("utf-8").replace("-m stages.", OUR_COMMAND))
    kept = {name: stage for name, stage in _stages(sections).items() if name not in without}
    sections["stages"].text = "stages:\n" + _join(kept)
    return _join(sections, ending)


def _renewed(name: str, old: _Entry, new: _Entry) -> _Entry:
    """The release's stage, with what the user added to the old one: keys, items of lists, and comments."""
    stage, additions = new.value, False
    body = _body(stage)
    for key, value in _body(old.value).items():
        if isinstance(value, list):
            listed = set(map(_path, body.get(key, [])))
            own = [item for item in value if _path(item) not in listed and not _FORMERLY_LISTED.fullmatch(_path(item))]
            if own:
                body[key], additions = body.get(key, []) + own, True
        elif key not in body:
            body[key], additions = value, True
    if stage == old.value:
        return old
    margin = old.text[: len(old.text) - len(old.text.lstrip(" "))]
    text = yaml.safe_dump({name: stage}, sort_keys=False, width=200) if additions else dedent(new.text)
    comments = [comment for comment in re.findall(r"(?:^|\s)(#.*\n)", old.text, re.M) if comment not in new.text]
    return _Entry(old.above + indent("".join(comments), margin), indent(text, margin))


def _with_summary(sections: dict[str, _Entry], release: dict[str, _Entry]) -> dict[str, _Entry]:
    if "metrics" not in sections:
        return sections | {"metrics": release["metrics"]}
    if SUMMARY.as_posix() not in (listed := sections["metrics"].value or []):
        comments = "".join(re.findall(r"(?:^|\s)(#.*\n)", sections["metrics"].text, re.M))
        text = yaml.safe_dump({"metrics": [SUMMARY.as_posix(), *listed]})
        return sections | {"metrics": _Entry(sections["metrics"].above + comments, text)}
    return sections


def upgraded_pipeline(text: str) -> tuple[str, list[str]]:
    """The new text, and the names of the stages that changed or went. A stage that the user removed stays away."""
    release = _entries(released_pipeline())[0]
    released = _stages(release)
    try:
        sections, ending = _entries(text.removesuffix("\n") + "\n")
        old = _stages(sections)
        ours = [name for name, entry in old.items() if OUR_COMMAND in entry.text and _is_ours(name, entry)]
    except (yaml.YAMLError, KeyError, AttributeError) as error:
        raise WordlabError(f"dvc.yaml cannot be read ({error}). Mend it, then run this again.") from None
    if FIRST_STAGE not in ours:
        raise WordlabError(f"dvc.yaml lacks wordlab's stage `{FIRST_STAGE}`. Restore it from git, then run this again.")
    stages, left_over = {}, ""
    for name, entry in old.items():
        if name in ours and name not in released:
            left_over += entry.above
            continue
        kept = _renewed(name, entry, released[name]) if name in ours else entry
        stages[name], left_over = _Entry(left_over + kept.above, kept.text), ""
    heading = sections["stages"].above.replace(_FORMER_HEADING, release["stages"].above)
    sections["stages"] = _Entry(heading, sections["stages"].text.partition("\n")[0] + "\n" + _join(stages, left_over))
    changed = [name for name in ours if name not in stages or stages[name].text != old[name].text]
    return _join(_with_summary(sections, release), ending), changed


def _is_ours(name: str, entry: _Entry) -> bool:
    return f"{OUR_COMMAND}{name} " in f"{_body(entry.value).get('cmd')} "
