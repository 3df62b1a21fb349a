"""The saved model: model.json and arrays.npz. Neither can hold code."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from wordlab.features.weighting import TermWeighter
from wordlab.params.features import View
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.files import read_json, write_json
from wordlab.tasks.supervised.kinds.fitting import Linear
from wordlab.tasks.supervised.model.blend import PARTS, Blend
from wordlab.tasks.supervised.model.member import Member
from wordlab.tasks.supervised.model.text_model import TextModel
from wordlab.tasks.supervised.params.candidate import Candidate

FORMAT = 2
_PLAIN = ("classes", "cleaning", "text_columns", "id_column", "log_target")


def save(model: TextModel, folder: Path) -> None:
    task = "regress" if model.kind == "regression" else "classify"
    about: dict[str, Any] = {"format": FORMAT, "task": task, "kind": model.kind}
    if opaque := [member.candidate.kind for member in model.members if not isinstance(member.model, Linear)]:
        write_json(folder / "model.json", about | {"unsaved": opaque[0]})
        return
    about |= {key: getattr(model, key) for key in _PLAIN}
    # Every value is spelled out, so that the file does not depend on a later release's defaults.
    about["views"] = {name: view.model_dump(mode="json") for name, view in model.views.items()}
    about["members"] = [member.candidate.model_dump(mode="json") for member in model.members]
    arrays = {f"blend.{part}": getattr(model.blend, part) for part in PARTS}
    for name, terms in model.terms.items():
        _, offsets, letters = terms.buffers()
        arrays[f"{name}.offsets"] = ends = np.frombuffer(offsets, np.int64, len(terms) + 1)
        arrays[f"{name}.utf8"] = np.frombuffer(letters, np.uint8, ends[-1])
    for number, member in enumerate(model.members):
        for part in ("coef", "intercept", "per_token"):
            if (values := getattr(member.model, part)) is not None:
                arrays[f"{number}.{part}"] = values
        for name, weigher in member.weighers.items():
            arrays[f"{number}.{name}.columns"] = weigher.columns.astype(np.int32)
            arrays[f"{number}.{name}.idf"] = weigher.idf
    arrays["checksum"] = np.array(_checksum(about))
    write_json(folder / "model.json", about)
    np.savez(folder / "arrays.npz", allow_pickle=False, **arrays)


def load(path: str | Path) -> TextModel:
    """Open the model in a folder such as data/models/<study>."""
    folder = Path(path)
    if not (folder / "model.json").is_file():
        raise WordlabError(f"There is no model in {folder}. Name a folder that holds model.json, or run: dvc repro")
    try:
        about = read_json(folder / "model.json")
        _check_usable(about, folder)
        with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
            return _build(about, _implied(about["format"]) | dict(arrays))
    except WordlabError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, EOFError, OSError, NotImplementedError,
            RuntimeError, zipfile.BadZipFile, zlib.error, pa.ArrowException) as error:  # fmt: skip
        raise WordlabError(
            f"The model in {folder} is damaged ({str(error).splitlines()[0]}). Copy it again, or train it again."
        ) from None


def _check_usable(about: dict[str, Any], folder: Path) -> None:
    if about["format"] > FORMAT:
        raise WordlabError(
            f"The model in {folder} has format {about['format']}; this wordlab reads up to {FORMAT}. Upgrade wordlab."
        )
    if about["task"] not in ("classify", "regress"):
        raise WordlabError(f"{folder} holds {about['task']}, not a model that predicts. Name a study with labels.")
    if "unsaved" in about:
        raise WordlabError(
            f"The model in {folder} was evaluated but not saved: {about['unsaved']} is not linear, and saving it "
            "would need pickle. To predict or explain, train a linear kind."
        )


def _implied(version: int) -> dict[str, np.ndarray]:
    """The arrays that an earlier format did not store."""
    return {"blend.knots": np.linspace(0, 1, 4)} if version == 1 else {}


def _checksum(about: dict[str, Any]) -> int:
    """Ties the two files together; the zip format checks the arrays themselves."""
    return zlib.crc32(json.dumps(about, sort_keys=True).encode())


def _build(about: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> TextModel:
    if arrays["checksum"] != _checksum(about):
        raise ValueError("model.json does not belong with arrays.npz")
    terms = {}
    for name in about["views"]:
        offsets, letters = arrays[f"{name}.offsets"].astype(np.int64), arrays[f"{name}.utf8"]
        terms[name] = pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(letters))
        terms[name].validate(full=True)
    members = []
    for number, settings in enumerate(about["members"]):
        candidate, weighers = Candidate(**settings), {}
        for name in candidate.views:
            columns, idf = arrays[f"{number}.{name}.columns"], arrays[f"{number}.{name}.idf"]
            if columns.shape != idf.shape or columns.min() < 0 or columns.max() >= len(terms[name]):
                raise ValueError("its columns do not match its terms")
            weighers[name] = TermWeighter(candidate.weighting, len(terms[name]), columns, idf)
        linear = Linear(arrays[f"{number}.coef"], arrays[f"{number}.intercept"], arrays.get(f"{number}.per_token"))
        if linear.coef.shape != (sum(len(each.columns) for each in weighers.values()), len(linear.intercept)):
            raise ValueError("its weights do not match its terms")
        members.append(Member(candidate, weighers, linear))
    return TextModel(
        **{key: about[key] for key in _PLAIN},
        views={name: View(**settings) for name, settings in about["views"].items()},
        terms=terms,
        members=members,
        blend=Blend(about["kind"], *(arrays[f"blend.{part}"] for part in PARTS)),
    )
