"""The workbook's naive Bayes as a kind of model: `kind: spreadsheet_nb`."""

from collections.abc import Mapping

from wordlab.model.candidate import Candidate
from wordlab.model.kinds import ModelKind
from wordlab.params.features import View
from wordlab.params.messages import ParamError
from wordlab.params.view import ViewParams
from wordlab.runtime.deferred import Deferred


def _check(candidate: Candidate, views: Mapping[str, ViewParams]) -> None:
    if candidate.contrast:
        raise ParamError(("contrast",), f"It does not go with kind: {candidate.kind}. Remove it.")
    view = views[candidate.views[0]]
    whole_view = len(candidate.views) == 1 and isinstance(view, View) and view.min_df == 1
    if not whole_view or (candidate.tf, candidate.idf, candidate.norm) != ("count", "none", "none"):
        raise ParamError(
            ("kind",),
            "spreadsheet_nb takes raw counts of one view without min_df. Set tf: count, idf: none and norm: none.",
        )


KIND = ModelKind(
    "spreadsheet_nb",
    Deferred("wordlab.replications.spreadsheet.member:fit_sheet"),
    check=_check,
    member=Deferred("wordlab.replications.spreadsheet.member:SheetMember").load,
)
