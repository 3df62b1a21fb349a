"""What every study declares, whatever its task."""

from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from wordlab.features.view_kinds import view_type
from wordlab.params.base import Name, Section
from wordlab.params.messages import validate_nested
from wordlab.params.view import ViewParams


def _view(settings: Any) -> ViewParams:
    return settings if isinstance(settings, ViewParams) else validate_nested(view_type(settings), settings)


class StudyParams(Section):
    title: str = ""
    task: str
    corpus: Name
    views: dict[Name, Annotated[SerializeAsAny[ViewParams], BeforeValidator(_view)]]
