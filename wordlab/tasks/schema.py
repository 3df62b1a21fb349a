"""The whole of params.yaml."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from wordlab.params.base import Name, Profile, Section
from wordlab.params.corpora import CorpusParams
from wordlab.params.messages import Misplaced
from wordlab.params.own import OwnCorpus
from wordlab.replications.wang_manning.params import BaselinesParams
from wordlab.runtime.errors import choices
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.unsupervised.params.clusters import ClustersStudy
from wordlab.tasks.unsupervised.params.topics import TopicsStudy

AnyStudy = SupervisedStudy | TopicsStudy | ClustersStudy


class Params(Section):
    profile: Profile = "quick"
    mirror: str | None = None
    cluster: str | None = None
    corpora: dict[Name, CorpusParams] = {}
    own_corpora: dict[Name, OwnCorpus] = {}
    studies: dict[Name, Annotated[AnyStudy, Field(discriminator="task")]] = {}
    baselines: BaselinesParams | None = None

    @model_validator(mode="after")
    def _linked(self) -> Self:
        for name in self.own_corpora.keys() & self.corpora.keys():
            raise Misplaced(("own_corpora", name), "A built-in corpus has this name. Choose another.")
        known = [*self.corpora, *self.own_corpora]
        for name, study in self.studies.items():
            if study.corpus not in known:
                message = f"There is no corpus '{study.corpus}'. {choices(study.corpus, known)}"
                raise Misplaced(("studies", name, "corpus"), message)
        return self
