"""The documents of any study's corpus that are nearest to one of them, or to a new text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_matrix

from wordlab.corpora.clean import cleaner
from wordlab.estimators.neighbours import nearest
from wordlab.features.weighting import TermWeighter
from wordlab.params.features import Weighting
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.study import Study
from wordlab.tasks.unsupervised.params.clusters import ClustersStudy


@dataclass
class Finder:
    """Cosines over the tf-idf of one view. Both searches give row numbers with cosines, nearest first."""

    study: Study[Any]
    view: str | None = None

    def like_document(self, id_: str, count: int) -> list[tuple[int, float]]:
        ids = self.study.corpus.rows["id"]
        if (row := pc.index(ids, id_).as_py()) < 0:
            examples = ", ".join(ids[:3].to_pylist())
            raise WordlabError(f"No document has the id '{id_}'. Ids look like: {examples}. For a text, use --text.")
        return self._nearest(self._documents[row], count, np.array([row]))

    def like_text(self, text: str, count: int) -> list[tuple[int, float]]:
        from wordlab.features.views import ViewCounter

        name = self._weighting.view
        counter = ViewCounter(self.study.params.views[name], self.study.counts(name).terms)
        counts = counter.count([cleaner(self.study.corpus.about.cleaning)(text)])
        return self._nearest(self._weigher.transform(counts), count, None)

    def _nearest(self, query: csr_matrix, count: int, skip: np.ndarray | None) -> list[tuple[int, float]]:
        found = nearest(query, self._documents, count, skip)
        return list(zip(found.indices.tolist(), found.data.tolist(), strict=True))

    @cached_property
    def _weighting(self) -> Weighting:
        study, views = self.study, self.study.params.views
        counted = [name for name in views if study.counted(name)]
        if not counted:
            raise WordlabError(f"Study {study.name} has not been counted yet. Run: dvc repro vectorize@{study.name}")
        if self.view is not None and self.view not in counted:
            raise WordlabError(f"Study {study.name} has counted no view '{self.view}'. {choices(self.view, counted)}")
        if self.view is None and isinstance(study.params, ClustersStudy) and study.params.model.view in counted:
            return study.params.model.model_copy(update={"norm": "l2"})  # as in its own tables
        return Weighting(view=self.view or study.main_view)

    @cached_property
    def _weigher(self) -> TermWeighter:
        counts = self.study.counts(self._weighting.view)
        if counts.matrix.shape[0] != len(self.study.corpus.rows):
            raise WordlabError(f"The corpus changed after it was counted. Run: dvc repro vectorize@{self.study.name}")
        return TermWeighter.fit(counts, None, self._weighting)

    @cached_property
    def _documents(self) -> csr_matrix:
        return self._weigher.transform(self.study.counts(self._weighting.view).matrix)
