"""What `wordlab add` is told about a study, as against its file."""

from dataclasses import dataclass

from pydantic import ValidationError

from wordlab.corpora.label_names import label_key
from wordlab.corpora.own.scan import CorpusScan
from wordlab.features.language import parse_languages
from wordlab.params.decision import Decision
from wordlab.params.messages import describe
from wordlab.params.own import OwnCorpus
from wordlab.runtime.errors import WordlabError, choices


@dataclass(frozen=True)
class StudyOptions:
    log_target: bool = False
    language: str | None = None
    encoder: str | None = None
    pooling: str | None = None
    prefix: str | None = None
    no_encoder: bool = False
    min_accuracy: float | None = None
    positive: str | None = None
    min_precision: float | None = None
    min_recall: float | None = None

    def check(self, spec: OwnCorpus) -> None:
        """Refuse what can be refused before the file is read."""
        if self.log_target and not spec.target:
            raise WordlabError("--log needs --target, the column of numbers.")
        if self.encoder and self.no_encoder:
            raise WordlabError("Give --encoder or --no-encoder, not both.")
        if not self.encoder and (self.pooling or self.prefix is not None):
            raise WordlabError("--pooling and --prefix need --encoder, the model that they describe.")
        if (rule := self._decision().rule) and not spec.has_classes:
            raise WordlabError(f"{_as_options(rule)} needs --label, the column of classes.")
        if self.language:
            parse_languages(self.language)

    def decision(self, scan: CorpusScan) -> Decision:
        """The rule, with its class spelt as the corpus spells it."""
        if self.min_accuracy and scan.multilabel:
            raise WordlabError(
                "--min-accuracy needs one class for each text. Give --positive with --min-precision or --min-recall."
            )
        if self.positive is None:
            return self._decision()
        spellings = {label_key(name): name for name in scan.class_names}
        if label_key(self.positive) not in spellings:
            raise WordlabError(
                f"There is no class '{self.positive}'. {choices(self.positive, sorted(scan.class_names))}"
            )
        return self._decision().model_copy(update={"positive": spellings[label_key(self.positive)]})

    def _decision(self) -> Decision:
        try:
            return Decision(**{key: getattr(self, key) for key in Decision.model_fields})
        except ValidationError as error:
            place, message = describe(error, Decision)[0]
            raise WordlabError(_as_options(f"{place[0]}: {message}")) from None


def _as_options(text: str) -> str:
    for key in Decision.model_fields:
        text = text.replace(key, f"--{key.replace('_', '-')}")
    return text
