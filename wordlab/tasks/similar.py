"""The documents of any study's corpus that are nearest to one of them, or to a new text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy.sparse import csr_matrix

from wordlab.corpora.clean import cleaner
from wordlab.features.view_kinds import Matrix, kind_of
from wordlab.params.features import Weighting
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.study import Study
from wordlab.tasks.unreadable import unreadable_rows


class _Space:
    """The documents in one view, as rows of unit length: their tf-idf, or their vectors."""

    def __init__(self, study: Study[Any], weighting: Weighting) -> None:
        self.view, self.encoded = study.params.views[weighting.view], study.encoded(weighting.view)
        if self.encoded.matrix.shape[0] != len(study.corpus.rows):
            raise WordlabError(f"The corpus changed after it was counted. Run: dvc repro vectorize@{study.name}")
        self.transform = kind_of(self.view).fit_transform(self.view, self.encoded, None, weighting, None)
        self.documents = self.transform.transform(self.encoded.matrix)
        if not kind_of(self.view).sparse:  # or all that the encoder cannot read would be alike
            self.documents[unreadable_rows(study, weighting.view)] = 0

    def place(self, text: str) -> Matrix:
        encoder, (transform,) = kind_of(self.view).pack(self.view, self.encoded, [self.transform])
        readable = not kind_of(self.view).unreadable(self.view, [text], encoder)
        return transform.transform(encoder.encode([text])) * readable

    def cosines(self, query: Matrix) -> np.ndarray:
        return self.documents @ csr_matrix(query).toarray()[0]


@dataclass
class Finder:
    """Both searches give row numbers with cosines, nearest first."""

    study: Study[Any]
    view: str | None = None

    def like_document(self, id_: str, count: int) -> list[tuple[int, float]]:
        ids = self.study.corpus.rows["id"]
        if (row := pc.index(ids, id_).as_py()) < 0:
            examples = ", ".join(ids[:3].to_pylist())
            raise WordlabError(f"No document has the id '{id_}'. Ids look like: {examples}. For a text, use --text.")
        cosines = np.mean([space.cosines(space.documents[row : row + 1]) for space in self._spaces], axis=0)
        cosines[row] = 0
        return _largest(cosines, count)

    def like_text(self, text: str, count: int) -> list[tuple[int, float]]:
        text = cleaner(self.study.corpus.about.cleaning)(text)
        if not text.strip():
            raise WordlabError("The text is empty, or nothing is left of it after cleaning. Give some words.")
        return _largest(np.mean([space.cosines(space.place(text)) for space in self._spaces], axis=0), count)

    @cached_property
    def _spaces(self) -> list[_Space]:
        return [_Space(self.study, weighting) for weighting in self._weightings()]

    def _weightings(self) -> list[Weighting]:
        study, views = self.study, self.study.params.views
        counted = [name for name in views if study.counted(name)]
        if not counted:
            raise WordlabError(f"Study {study.name} has not been counted yet. Run: dvc repro vectorize@{study.name}")
        if self.view is not None:
            if self.view not in counted:
                message = f"Study {study.name} has counted no view '{self.view}'. {choices(self.view, counted)}"
                raise WordlabError(message)
            return [Weighting(view=self.view)]
        if (own := study.params.similarity) and own.view in counted:
            return [own]
        # An encoder finds texts that say the same in other words, and the terms find those with the very words.
        dense = [name for name in sorted(counted) if not kind_of(views[name]).sparse and views[name].column == "text"]
        return [Weighting(view=name) for name in dict.fromkeys([study.main_view, *dense[:1]])]


def _largest(cosines: np.ndarray, count: int) -> list[tuple[int, float]]:
    alike = np.flatnonzero(cosines > 0)
    rows = alike[np.argsort(-cosines[alike], kind="stable")[:count]]
    return list(zip(rows.tolist(), cosines[rows].tolist(), strict=True))
