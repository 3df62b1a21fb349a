"""The kind of view that counts terms. Every check of params.yaml reads this, so the work is imported when needed."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.features.view_kinds import Arrays, Encoded, Encoder, Transform, ViewKind
from wordlab.params.features import View, Weighting

if TYPE_CHECKING:
    import numpy as np
    import pyarrow as pa


class CountViewKind(ViewKind[View]):
    name = "tokens"
    params = View
    sparse = True

    def encode(self, batches: "Iterable[pa.Array]", view: View) -> Encoded:
        from wordlab.features.views import count_view

        return count_view(batches, view)

    def load(self, folder: Path) -> Encoded:
        from wordlab.features.counts import Counts

        return Counts.load(folder)

    def fit_transform(
        self, view: View, encoded: Any, rows: "np.ndarray | None", weighting: Weighting, groups: "np.ndarray | None"
    ) -> Transform:
        from wordlab.features.weighting import TermWeighter

        # A view's min_df was applied over all rows. Applied again here, no held-out row can keep a term in.
        floored = weighting.model_copy(update={"min_df": max(weighting.min_df, view.min_df)})
        return TermWeighter.fit(encoded, rows, floored, groups, view)

    def pack(self, view: View, encoded: Any, transforms: Sequence[Any]) -> tuple[Encoder, Sequence[Transform]]:
        from wordlab.features.term_encoder import TermEncoder

        return TermEncoder.for_weighters(view, encoded.terms, transforms)

    def load_encoder(self, view: View, arrays: Arrays, folder: Path) -> Encoder:
        from wordlab.features.term_encoder import TermEncoder

        return TermEncoder.load(view, arrays)

    def load_transform(self, weighting: Weighting, arrays: Arrays, width: int) -> Transform:
        from wordlab.features.weighting import TermWeighter

        return TermWeighter.load(weighting, arrays, width)


COUNTS = CountViewKind()
