"""What every study declares, whatever its task."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from wordlab.features.view_kinds import view_type
from wordlab.params.base import Name, Section
from wordlab.params.features import View, Weighting
from wordlab.params.messages import ParamError, validate_nested
from wordlab.params.view import ViewParams
from wordlab.runtime.errors import choices


def _view(settings: Any) -> ViewParams:
    return settings if isinstance(settings, ViewParams) else validate_nested(view_type(settings), settings)


class StudyParams(Section):
    title: str = ""
    task: str
    corpus: Name
    views: dict[Name, Annotated[SerializeAsAny[ViewParams], BeforeValidator(_view)]]

    @property
    def similarity(self) -> Weighting | None:
        """The weighting by which the study itself compares texts, if it does."""
        return None


def check_weighting(weighting: Weighting, views: Mapping[str, ViewParams]) -> None:
    """Raises `ParamError` unless the study has the weighting's views, and they allow its filters."""
    for name in weighting.views:
        if name not in views:
            raise ParamError(("view",), f"The study has no view '{name}'. {choices(name, views)}")
        layers = views[name].layer_choices
        if weighting.layer and layers and weighting.layer not in layers:
            raise ParamError(("layer",), f"View '{name}' has only the layers {list(layers)}. Add it to those.")
        if not isinstance(view := views[name], View):
            continue
        if weighting.max_ngram and not view.counts_words:
            raise ParamError(("max_ngram",), f"It counts words, and view '{name}' does not. Remove it.")
        longest = min(view.ngrams[1], weighting.max_ngram or view.ngrams[1])
        if longest > 1 and (weighting.stop_words or weighting.extra_stop_words):
            raise ParamError(
                ("stop_words",),
                "Stop words must go before n-grams are formed. Set max_ngram: 1, or set stop_words on a view.",
            )
