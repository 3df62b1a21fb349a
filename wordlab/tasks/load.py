"""Reads params.yaml as DVC reads it (YAML 1.2), and checks all of it."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError

from wordlab.params.messages import describe
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.schema import Params

FAULTS_SHOWN = 5


def load_params(path: Path = Path("params.yaml")) -> Params:
    if not path.is_file():
        raise WordlabError(f"There is no {path}. Run this in a wordlab project, or make one: wordlab init DIR")
    try:
        return check_params(YAML(typ="safe").load(path.read_bytes()), path)
    except YAMLError as error:
        raise WordlabError(f"{path} is not valid YAML. Mend it at the place shown.\n{error}") from None


def check_params(values: Any, path: Path = Path("params.yaml")) -> Params:
    try:
        return Params.model_validate(values)
    except ValidationError as error:
        faults = describe(error, Params)[:FAULTS_SHOWN]
        lines = [f"{path}: {'.'.join(map(str, place)) or 'top level'}: {message}" for place, message in faults]
        raise WordlabError("\n".join(lines)) from None
