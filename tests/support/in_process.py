"""The project's stages run in this process, and recorded in dvc.lock as DVC would record them."""

import re
from importlib import import_module
from pathlib import Path

import yaml

from wordlab.pipeline.hashes import content_hash
from wordlab.pipeline.preflight import preflight
from wordlab.pipeline.stage_settings import Settings


def _paths(stage, name, field):
    """The paths that dvc.yaml lists for one stage of a corpus or study."""
    body = yaml.safe_load(Path("dvc.yaml").read_text("utf-8"))["stages"][stage]["do"]
    item = Settings(Path()).studies.get(name, {})
    paths = [path if isinstance(path, str) else next(iter(path)) for path in body.get(field, [])]
    return [re.sub(r"\$\{(?:key|item\.(\w+))\}", lambda at: item.get(at[1], name), path) for path in paths]


def _record(stage, name):
    file = Path("dvc.lock")
    lock = yaml.load(file.read_bytes(), yaml.CSafeLoader) if file.exists() else {"schema": "2.0", "stages": {}}
    lock["stages"][f"{stage}@{name}"] = {"cmd": f"python -m wordlab.stages.{stage} {name}"} | {
        field: [
            {"path": path, "hash": "md5", "md5": content_hash(Path(path))}
            for path in _paths(stage, name, field)
            if Path(path).exists()
        ]
        for field in ("deps", "outs")
    }
    file.write_text(yaml.dump(lock, Dumper=yaml.CSafeDumper, sort_keys=False))


def run_stages(name, stages=("read", "vectorize", "search", "train")):
    if Path("dvc.yaml").exists():
        preflight(Path())
    for stage in stages:
        import_module(f"stages.{stage}").main(name)
        if Path("dvc.yaml").exists():
            _record(stage, name)
