"""The workbook's naive Bayes as a kind of model: `kind: spreadsheet_nb`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from wordlab.params.features import View
from wordlab.params.messages import Misplaced
from wordlab.params.view import ViewParams
from wordlab.tasks.supervised.kinds.table import ModelKind

if TYPE_CHECKING:
    import numpy as np

    from wordlab.model.candidate import Candidate
    from wordlab.model.member import Member
    from wordlab.tasks.supervised.kinds.scorers import Scorer


def _fit(candidate: "Candidate", X: Any, y: "np.ndarray", classes: int) -> "Scorer":
    from wordlab.replications.spreadsheet.member import fit_sheet

    return fit_sheet(X, y, classes)


def _member() -> "type[Member]":
    from wordlab.replications.spreadsheet.member import SheetMember

    return SheetMember


def _check(candidate: "Candidate", views: Mapping[str, ViewParams]) -> None:
    if candidate.contrast:
        raise Misplaced(("contrast",), f"It does not go with kind: {candidate.kind}. Remove it.")
    view = views[candidate.views[0]]
    whole_view = len(candidate.views) == 1 and isinstance(view, View) and view.min_df == 1
    if not whole_view or (candidate.tf, candidate.idf, candidate.norm) != ("count", "none", "none"):
        raise Misplaced(
            ("kind",),
            "spreadsheet_nb takes raw counts of one view without min_df. Set tf: count, idf: none and norm: none.",
        )


KIND = ModelKind("spreadsheet_nb", _fit, check=_check, member=_member)
