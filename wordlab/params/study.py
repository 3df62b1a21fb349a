"""What every study declares, whatever its task."""

from wordlab.params.base import Name, Section
from wordlab.params.features import View


class StudyParams(Section):
    title: str = ""
    corpus: Name
    views: dict[Name, View]
