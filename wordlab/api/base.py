"""What the estimators share: the steps of `wordlab add` and `dvc repro`, run on a table in memory."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, ClassVar

from pydantic import ValidationError
from ruamel.yaml import YAML
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from wordlab.api.default_study import study_entry
from wordlab.api.inputs import Table
from wordlab.api.study_options import StudyOptions
from wordlab.corpora.own.corpus import from_table
from wordlab.corpora.own.remarks import summary
from wordlab.corpora.own.scan import CorpusScan
from wordlab.corpora.own.table_columns import own_column
from wordlab.model.model_folder import replacing_model
from wordlab.params.messages import describe
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError
from wordlab.tasks.registry import TASKS
from wordlab.tasks.study import Study

NAME = "model"  # of the study and its corpus, wherever a message names them
AUTO = "auto"
# What the command line's options are called in Python, where that is more than a change of dashes.
_PYTHON_NAMES = {"--no-encoder": "encoder=None", "--label": "y", "--target": "TextRegressor", "--log": "log_target"}


class TextEstimator(BaseEstimator):
    """A subclass names its task, says which of its parameters shape the default study, and keeps the scores."""

    __metadata_request__fit: ClassVar = {"groups": True}  # so that a grid search which routes groups passes them on
    _tasks: tuple[str, ...]  # that its settings may name; the first is the default
    _task_choices: tuple[str, ...] = ()  # its parameters that are options of `wordlab add` for this task alone
    encoder: str | Path | None
    pooling: str | None
    prefix: str | None
    language: str | None
    settings: Mapping[str, Any] | None

    def save(self, path: str | Path) -> None:
        """Write the model as the folder that `wordlab.load` and `wordlab predict` open.

        A model that is already there is replaced. Any other file in the folder is left alone.
        """
        check_is_fitted(self)
        with replacing_model(Path(path)) as folder:
            self._save(folder)

    def _save(self, folder: Path) -> None:
        raise NotImplementedError

    def _choices(self) -> dict[str, Any]:
        """Its parameters that `wordlab add` takes too, beside the encoder."""
        return {key: getattr(self, key) for key in ("pooling", "prefix", "language", *self._task_choices)}

    def _adjusted(self, settings: dict[str, Any]) -> dict[str, Any]:
        """The study, with any parameter that the command line leaves to params.yaml."""
        return settings

    def _scores(self, study: Study[Any], searched: Any, trained: Any) -> dict[str, Any]:
        raise NotImplementedError

    def _fit(self, table: Table) -> None:
        with _in_python_terms():
            spec = OwnCorpus.model_validate({"path": "the table", **table.roles})
            corpus, scan = from_table(table.columns, spec, table.label_lists)
            settings, remarks = self._default_study(spec, scan) if self.settings is None else (self._own_study(), [])
            settings = self._adjusted(settings)
            task = TASKS[settings["task"]]
            # Recipes are there to be compared with in a report. They have no part in the model.
            params = _checked(task.params, settings | {"corpus": NAME, "recipes": {}})
            _check_categories_are_read(spec, params)
            study = Study.of(NAME, params, corpus)
            searched = task.search(study)
            trained = task.train(study, searched)
            self.scores_ = self._scores(study, searched, trained)
        self.settings_, self.notes_ = settings, list(map(_reworded, [*summary(scan), *remarks]))
        self.model_ = trained.model

    def _default_study(self, spec: OwnCorpus, scan: CorpusScan) -> tuple[dict[str, Any], list[str]]:
        named = None if self.encoder in (None, AUTO) else str(self.encoder)
        options = StudyOptions(encoder=named, no_encoder=self.encoder is None, **self._choices())
        options.check(spec)
        entry, remarks = study_entry(NAME, scan, options)
        settings = YAML(typ="safe").load(entry)[NAME]
        if self.encoder == AUTO and not any("encoder" in view for view in settings["views"].values()):
            warnings.warn(_reworded(" ".join(["No pretrained encoder is used.", *remarks])), stacklevel=4)
        return {key: value for key, value in settings.items() if key != "corpus"}, remarks

    def _own_study(self) -> dict[str, Any]:
        if not isinstance(self.settings, Mapping):
            raise WordlabError("settings must be a dict, like a study in params.yaml or a fitted model's settings_.")
        defaults = type(self)().get_params()
        for key in ("encoder", *self._choices()):
            if getattr(self, key) != defaults[key]:
                raise WordlabError(f"settings is a whole study, so {key} would have no effect. Set it in settings.")
        settings = {"task": self._tasks[0]} | deepcopy(dict(self.settings))
        if settings["task"] not in self._tasks:
            raise WordlabError(
                f"settings.task is {settings['task']}, but a {type(self).__name__} does {self._tasks[0]}."
            )
        return settings

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array = tags.input_tags.string = tags.input_tags.allow_nan = True
        return tags


def _checked(params: Any, settings: dict[str, Any]) -> Any:
    try:
        return params.model_validate(settings)
    except ValidationError as error:
        place, message = describe(error, params)[0]
        raise WordlabError(f"{'.'.join(map(str, ['settings', *place]))}: {message}") from None


def _check_categories_are_read(spec: OwnCorpus, params: Any) -> None:
    viewed = {view.column for view in params.views.values()}
    for column in map(own_column, spec.categories):
        if column not in viewed:
            view = {"tokens": "whole", "column": column}
            raise WordlabError(f"No view of settings reads the category {column}. Add one, such as {view}.")


@contextmanager
def _in_python_terms() -> Iterator[None]:
    """The checks are those of `wordlab add`, whose messages name its options."""
    try:
        yield
    except WordlabError as error:
        raise WordlabError(_reworded(str(error))) from None


def _reworded(message: str) -> str:
    """Options become parameters, and advice about labelling in a project goes."""
    message = re.sub(r" To label [a-z ]+, give --classes\.", "", message)

    def parameter(option: re.Match[str]) -> str:
        return "`" + _PYTHON_NAMES.get(option[0], option[0][2:].replace("-", "_")) + "`"

    return re.sub(r"(?<![\w'-])--[a-z][a-z-]+", parameter, message).replace(f"studies.{NAME}.", "settings.")
