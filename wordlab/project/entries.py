"""The entries that `wordlab add` writes, from the templates beside this file."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from ruamel.yaml import YAML

from wordlab.corpora.own.rows import Reading, category_column

# Thai, Lao, Myanmar, Khmer, kana and Chinese characters: scripts written without spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


@dataclass(frozen=True)
class StudyOptions:
    """What `wordlab add` was told about the study, as against the file."""

    log_target: bool = False
    language: str | None = None
    encoder: str | None = None
    no_encoder: bool = False
    min_accuracy: float | None = None
    positive: str | None = None
    min_precision: float | None = None
    min_recall: float | None = None


def _yaml(value: Any) -> str:
    """A value on one line, in quotes only where YAML would read it as something else."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_yaml(item)}' for key, item in value.items())}}}"
    plain = isinstance(value, str) and re.fullmatch(r"[A-Za-z/][\w./-]*", value)
    # YAML 1.1, which other tools read, takes even more words for values: yes, no, on and off.
    if plain and YAML(typ="safe").load(f"%YAML 1.1\n---\n{value}") == value:
        return str(value)
    return json.dumps(value, ensure_ascii=isinstance(value, str) and not value.isprintable())


def _render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["yaml"] = _yaml
    return environment.get_template(f"{template}.yaml.j2").render(values)


def corpus_entry(name: str, reading: Reading) -> str:
    given = reading.spec.model_dump(exclude_defaults=True)
    settings = {"path": reading.spec.path, "text": reading.spec.text} | given
    settings["clean"] = given.get("clean", {}) | {"steps": ()}  # always there, for `dvc exp run -S` to find
    return _render("corpus", name=name, settings=settings)


def _lacks_words(texts: list[str]) -> bool:
    """Whether characters must be counted: the script has no spaces, or the texts are emoji or other signs."""
    joined = "".join(texts)
    return len(_UNSPACED.findall(joined)) > 0.1 * len(joined) or not any(re.search(r"\w\w", text) for text in texts)


def study_entries(name: str, reading: Reading, log_target: bool) -> dict[str, str]:
    """Defaults that suit the corpus: how long its texts are, and whether they have spaces."""
    spec, rows = reading.spec, reading.splits.total()
    views = [re.sub(r"\W+", "_", column, flags=re.ASCII).strip("_") for column in spec.categories]
    facts = {
        "corpus": name,
        "rows": rows,
        "mean_characters": reading.counts["characters"] / rows,
        "unspaced": _lacks_words(reading.sample),
        "class_sizes": sorted(reading.classes.values()),
        "multilabel": reading.labeller.multilabel,
        "log_target": log_target,
        "categories": {
            f"by_{view if view and views.count(view) == 1 else number}": category_column(column)
            for number, (view, column) in enumerate(zip(views, spec.categories, strict=True), 1)
        },
    }
    if spec.label or spec.target:
        tasks = {name: "regress" if spec.target else "classify"}
    else:
        tasks = {name: "topics", f"{name}_clusters": "clusters"}
    return {study: _render(task, name=study, **facts) for study, task in tasks.items()}
