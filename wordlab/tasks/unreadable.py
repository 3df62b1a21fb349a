"""The rows of a corpus that a view's encoder cannot read."""

from typing import Any

import numpy as np

from wordlab.features.view_kinds import kind_of
from wordlab.runtime import memo
from wordlab.tasks.study import Study


def unreadable_rows(study: Study[Any], name: str) -> np.ndarray:
    """A mask over the corpus. Texts in a script that the encoder does not know are an example."""
    view = study.params.views[name]

    def make() -> dict[str, np.ndarray]:
        masks = [np.zeros(0, bool)]
        for batch in study.corpus.batches(view.column):
            masks.append(np.zeros(len(batch), bool))
            masks[-1][kind_of(view).unreadable(view, batch.fill_null("").to_pylist())] = True
        return {"rows": np.concatenate(masks)}

    return memo.kept_arrays(__name__, (study.corpus.digest, view), make)["rows"]
