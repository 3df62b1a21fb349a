"""A supervised model's files: model.json, arrays.npz and, for an encoder that has files of its own, views/<name>/."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from wordlab.features.view_kinds import kind_of, view_type
from wordlab.model.blend import PARTS, Blend
from wordlab.model.candidate import Candidate
from wordlab.model.drift_reference import ARRAYS, Reference
from wordlab.model.migrations import upgraded_arrays
from wordlab.model.model_files import FORMAT, UnsavedModel, prefixed, read_arrays, under, write_model
from wordlab.model.rule import Rule
from wordlab.model.text_model import TextModel
from wordlab.runtime.files import write_json

_PLAIN = ("cleaning", "text_columns", "id_column", "log_target")
_REFERENCE = "_reference"  # no view can have this name


def save(model: TextModel, folder: Path) -> None:
    task = "regress" if model.blend.target.numeric else "classify"
    description: dict[str, Any] = {"format": FORMAT, "task": task, "kind": model.kind}
    if unsaved := [member.candidate.kind for member in model.members if not member.savable]:
        write_json(folder / "model.json", description | {"unsaved": unsaved[0]})
        return
    description |= {"classes": model.trained_classes} | {key: getattr(model, key) for key in _PLAIN}
    description |= {"labelling": model.labelling, "decision": model.rule and asdict(model.rule)}
    # Every value is spelled out, so that the file does not depend on a later release's defaults.
    description["views"] = {name: view.model_dump(mode="json") for name, view in model.views.items()}
    description["members"] = [member.candidate.model_dump(mode="json") for member in model.members]
    arrays = prefixed("blend", {part: getattr(model.blend, part) for part in PARTS})
    for name, encoder in model.encoders.items():
        arrays |= prefixed(name, encoder.save(folder / "views" / name))
    for number, member in enumerate(model.members):
        arrays |= prefixed(str(number), member.arrays())
    if model.reference:
        description["reference"] = {name: value for name, value in vars(model.reference).items() if name not in ARRAYS}
        arrays |= prefixed(_REFERENCE, {name: getattr(model.reference, name) for name in ARRAYS})
    write_model(folder, description, arrays)


def read(folder: Path, description: dict[str, Any]) -> TextModel:
    """`wordlab.load` calls this, and reports whatever else it raises as damage."""
    if "unsaved" in description:
        raise UnsavedModel(
            f"The model in {folder} was evaluated but not saved: {description['unsaved']} is not linear, and saving it "
            "would need pickle. To predict or explain, train a linear kind."
        )
    arrays = upgraded_arrays(read_arrays(folder, description), description["format"])
    views = {name: view_type(settings).model_validate(settings) for name, settings in description["views"].items()}
    encoders = {
        name: kind_of(view).load_encoder(view, under(name, arrays), folder / "views" / name)
        for name, view in views.items()
    }
    widths = {name: encoder.width for name, encoder in encoders.items()}
    candidates = [Candidate(**settings) for settings in description["members"]]
    rule, reference = description.get("decision"), description.get("reference")
    reference_arrays: dict[str, Any] = under(_REFERENCE, arrays)
    return TextModel(
        trained_classes=description["classes"],
        labelling=description.get("labelling", {}),
        rule=rule and Rule(**rule),
        reference=reference and Reference(**reference, **reference_arrays),
        **{key: description[key] for key in _PLAIN},
        views=views,
        encoders=encoders,
        members=[
            candidate.model_kind.member().load(candidate, views, widths, under(str(number), arrays))
            for number, candidate in enumerate(candidates)
        ],
        blend=Blend.from_parts(description["kind"], under("blend", arrays)),
    )
