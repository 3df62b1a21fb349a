"""The documents of any study's corpus that are nearest to one of them, or to a new text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc

from wordlab.corpora.clean import cleaner
from wordlab.estimators.neighbours import nearest
from wordlab.features.view_kinds import Matrix, Transform, kind_of
from wordlab.params.features import Weighting
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.study import Study


@dataclass
class Finder:
    """Cosines over one view: its tf-idf, or its vectors. Both searches give row numbers with cosines, nearest first."""

    study: Study[Any]
    view: str | None = None

    def like_document(self, id_: str, count: int) -> list[tuple[int, float]]:
        ids = self.study.corpus.rows["id"]
        if (row := pc.index(ids, id_).as_py()) < 0:
            examples = ", ".join(ids[:3].to_pylist())
            raise WordlabError(f"No document has the id '{id_}'. Ids look like: {examples}. For a text, use --text.")
        return self._nearest(self._documents[row : row + 1], count, np.array([row]))

    def like_text(self, text: str, count: int) -> list[tuple[int, float]]:
        name = self._weighting.view
        view = self.study.params.views[name]
        encoder, (transform,) = kind_of(view).pack(view, self.study.encoded(name), [self._transform])
        encoded = encoder.encode([cleaner(self.study.corpus.about.cleaning)(text)])
        return self._nearest(transform.transform(encoded), count, None)

    def _nearest(self, query: Matrix, count: int, skip: np.ndarray | None) -> list[tuple[int, float]]:
        cosines = nearest(query, self._documents, count, skip)
        return list(zip(cosines.indices.tolist(), cosines.data.tolist(), strict=True))

    @cached_property
    def _weighting(self) -> Weighting:
        study, views = self.study, self.study.params.views
        counted = [name for name in views if study.counted(name)]
        if not counted:
            raise WordlabError(f"Study {study.name} has not been counted yet. Run: dvc repro vectorize@{study.name}")
        if self.view is not None and self.view not in counted:
            raise WordlabError(f"Study {study.name} has counted no view '{self.view}'. {choices(self.view, counted)}")
        if self.view is None and (own := study.params.similarity) and own.view in counted:
            return own
        # An encoder finds texts that say the same in other words.
        dense = (name for name in sorted(counted) if not kind_of(views[name]).sparse and views[name].column == "text")
        return Weighting(view=self.view or next(dense, study.main_view))

    @cached_property
    def _transform(self) -> Transform:
        name = self._weighting.view
        view, encoded = self.study.params.views[name], self.study.encoded(name)
        if encoded.matrix.shape[0] != len(self.study.corpus.rows):
            raise WordlabError(f"The corpus changed after it was counted. Run: dvc repro vectorize@{self.study.name}")
        return kind_of(view).fit_transform(view, encoded, None, self._weighting, None)

    @cached_property
    def _documents(self) -> Matrix:
        return self._transform.transform(self.study.encoded(self._weighting.view).matrix)
