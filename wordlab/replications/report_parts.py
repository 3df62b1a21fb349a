"""What the published studies add to the report: their figures, their sections and the ledger of claims."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.report.parts import Drawing, ReportParts

if TYPE_CHECKING:
    from wordlab.report.results import Results

LEXICON_NAMES = {"vader": "VADER", "sentiwordnet": "SentiWordNet"}


def _figures() -> Mapping[str, Drawing]:
    from wordlab.replications.figures import baselines, groups

    return {"baselines": baselines, "groups": groups}


def _gather(studies: Sequence["Results"], root: Path) -> dict[str, Any]:
    from wordlab.replications.claims.ledger import RULE, ledger, write_ledger

    claims = ledger(root, [study.name for study in studies])
    write_ledger(root / "metrics/claims.csv", claims)
    return {"claims": claims, "claims_rule": RULE, "lexicon_names": LEXICON_NAMES}


PARTS = ReportParts("replications", LEXICON_NAMES, _figures, Path(__file__).parent / "templates", _gather)
