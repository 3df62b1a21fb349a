"""The whole of params.yaml."""

from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, ConfigDict, SerializeAsAny, model_validator

from wordlab.params.base import Name, Profile, Section
from wordlab.params.corpora import CorpusParams
from wordlab.params.messages import ParamError, validate_nested
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.registry import Registry
from wordlab.runtime.user_code import import_user_module
from wordlab.tasks.params import StudyParams
from wordlab.tasks.registry import TASKS


@dataclass(frozen=True)
class StandaloneStudy:
    """A study that has stages of its own, and a top-level section of params.yaml under its name."""

    name: str
    params: type[Section]


STANDALONE_STUDIES = Registry[StandaloneStudy]("section", "wordlab.standalone_studies")


def _study(settings: Any) -> StudyParams:
    if isinstance(settings, StudyParams):
        return settings
    if not isinstance(settings, dict):
        raise ValueError(f"Expected keys with values; got {settings!r}.")
    if "task" not in settings:
        raise ParamError(("task",), "This is required. Add it.")
    if not isinstance(task := settings["task"], str) or task not in TASKS:
        raise ParamError(("task",), f"{task!r} is not allowed. {choices(task, TASKS)}")
    return validate_nested(TASKS[task].params, settings)


class Params(Section):
    model_config = ConfigDict(extra="allow")  # the sections of standalone studies

    profile: Profile = "quick"
    mirror: str | None = None
    cluster: str | None = None
    plugins: tuple[str, ...] = ()  # modules that register a metric, a kind of model or of view, or a task
    corpora: dict[Name, CorpusParams] = {}
    own_corpora: dict[Name, OwnCorpus] = {}
    studies: dict[Name, Annotated[SerializeAsAny[StudyParams], BeforeValidator(_study)]] = {}

    @property
    def sections(self) -> dict[str, Any]:
        """Those of standalone studies; None for one that is switched off."""
        return self.model_extra or {}

    @property
    def standalone(self) -> dict[str, Any]:
        """The parameters of each standalone study that is switched on."""
        return {name: section for name, section in self.sections.items() if section is not None}

    @property
    def study_names(self) -> list[str]:
        return [*self.studies, *self.standalone]

    def study(self, name: str) -> StudyParams:
        if name not in self.studies:
            raise WordlabError(f"There is no study '{name}'. {choices(name, self.studies)}")
        return self.studies[name]

    @model_validator(mode="before")
    @classmethod
    def _with_plugins(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        if isinstance(plugins := values.get("plugins"), list):
            try:
                for module in plugins:
                    import_user_module(str(module))
            except WordlabError as error:
                raise ParamError(("plugins",), str(error)) from None
        return {key: value if key in cls.model_fields else cls._section(key, value) for key, value in values.items()}

    @classmethod
    def _section(cls, key: str, value: Any) -> Section | None:
        if value is None:
            return None
        if key not in STANDALONE_STUDIES:
            raise ParamError((key,), f"Unknown key. {choices(key, [*cls.model_fields, *STANDALONE_STUDIES])}")
        return validate_nested(STANDALONE_STUDIES[key].params, value, (key,))

    @model_validator(mode="after")
    def _linked(self) -> Self:
        for name in self.own_corpora.keys() & self.corpora.keys():
            raise ParamError(("own_corpora", name), "A built-in corpus has this name. Choose another.")
        known = [*self.corpora, *self.own_corpora]
        for name, study in self.studies.items():
            if name.lower() in self.sections:
                raise ParamError(("studies", name), "A study with a section of its own has this name. Choose another.")
            if study.corpus not in known:
                message = f"There is no corpus '{study.corpus}'. {choices(study.corpus, known)}"
                raise ParamError(("studies", name, "corpus"), message)
        return self
