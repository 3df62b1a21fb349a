"""The entries that `wordlab add` writes, from the templates beside this file."""

import json
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from ruamel.yaml import YAML

from wordlab.api.study_options import StudyOptions
from wordlab.corpora.own.scan import CorpusScan
from wordlab.corpora.own.table_columns import own_column
from wordlab.features.encoders.defaults import Chosen, default_encoder, named_encoder, with_layers
from wordlab.features.language import find_languages, parse_languages, with_stop_words
from wordlab.features.words import words_and_pairs
from wordlab.metrics.imbalance import headline_for
from wordlab.metrics.table import METRICS
from wordlab.runtime.errors import WordlabError


def _yaml(value: Any) -> str:
    """A value on one line, in quotes only where YAML would read it as something else."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_yaml(item)}' for key, item in value.items())}}}"
    plain = isinstance(value, str) and re.fullmatch(r"[A-Za-z/][\w./+-]*", value)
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


def corpus_entry(name: str, scan: CorpusScan) -> str:
    given = scan.spec.model_dump(exclude_defaults=True)
    settings = {"path": scan.spec.path, "text": scan.spec.text} | given
    settings["clean"] = given.get("clean", {}) | {"steps": ()}  # always there, for `dvc exp run -S` to find
    return _render("corpus", name=name, settings=settings)


def study_entry(name: str, scan: CorpusScan, options: StudyOptions) -> tuple[str, list[str]]:
    """Defaults that suit the corpus's size, language and classes; and what to tell the user about them."""
    spec, rows = scan.spec, len(scan)
    if options.log_target and scan.target_range and (lowest := scan.target_range[0]) < 0:
        raise WordlabError(f"--log needs targets of 0 or more, but one is {lowest:g}. Leave it out.")
    decision = options.decision(scan)
    languages = parse_languages(options.language) if options.language else find_languages(scan.sample)
    remarks = [f"Language: {' and '.join(map(str.title, languages)) or 'not recognised'} (--language names another)."]
    words = _word_view(scan.sample, languages)
    stop_words = with_stop_words(languages or ["english"])
    metric = None if scan.multilabel or spec.classes or not spec.label else headline_for(scan.classes().values())
    encoder, about_encoder = _encoder_view(scan, options, languages)
    remarks += about_encoder
    facts = {
        "corpus": name,
        "rows": rows,
        "labelled_rows": rows - scan.unlabelled,
        "mean_characters": scan.characters / rows,
        "words": words,
        "content_words": words | ({"stop_words": "+".join(stop_words)} if stop_words else {}) | {"min_df": 2},
        "encoder": with_layers(encoder, rows) if encoder and spec.label else encoder,
        "classes": len(scan.class_names),
        "multilabel": scan.multilabel,
        "metric": metric,
        "decision": decision.model_dump(),  # every key, for `dvc exp run -S` to find
        "log_target": options.log_target,
        "categories": _category_views(spec.categories),
    }
    if metric:
        remarks.append(f"One class is rare, so the headline is {METRICS[metric].display_name}, not accuracy.")
    if spec.has_classes or spec.target:
        task = "regress" if spec.target else "classify"
    else:
        task = "topics"
        if not stop_words:
            remarks.append("No stop words are known for it. To leave common words out, list them as extra_stop_words.")
    return _render(task, name=name, **facts), remarks


def _word_view(sample: list[str], languages: list[str]) -> dict[str, str]:
    """Texts of emoji or other signs have no words, so the signs are counted."""
    tokens = "unicode" if any(map(words_and_pairs, sample)) else "unicode_punctuation"
    return {"tokens": tokens} | ({"language": "+".join(languages)} if languages else {})


def _encoder_view(scan: CorpusScan, options: StudyOptions, languages: list[str]) -> Chosen:
    rows, supervised = len(scan), bool(scan.spec.has_classes or scan.spec.target)
    if options.no_encoder:
        return None, []
    if not (name := options.encoder):
        return default_encoder(languages, rows, scan.sample, supervised)
    # Stages look for a folder from the project's root, which may not be where it was typed.
    typed_elsewhere = Path(name).is_dir() and not Path("params.yaml").is_file()
    name = Path(name).resolve().as_posix() if typed_elsewhere else name
    return named_encoder(name, rows, scan.sample, pooling=options.pooling, prefix=options.prefix)


def _category_views(columns: tuple[str, ...]) -> dict[str, str]:
    """A view's name for each categorical column, with that column's name in the corpus table."""
    plain = [re.sub(r"\W+", "_", column, flags=re.ASCII).strip("_") for column in columns]
    return {
        f"by_{name if name and plain.count(name) == 1 else number}": own_column(column)
        for number, (name, column) in enumerate(zip(plain, columns, strict=True), 1)
    }
