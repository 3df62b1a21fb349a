"""What the evaluation of any study returns."""

from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass
class Outcome:
    # One or two numbers for metrics/summary.json; the first is the headline.
    headline: dict[str, float]
    # The rest of metrics/<study>.json. Aggregates only: no term, passage, id or group of a private corpus.
    metrics: dict[str, Any] = field(default_factory=dict)
    # Aggregates, written to plots/<study>/ and tracked by git.
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    # Tables that name terms, groups or documents: tracked for a public corpus, never for the user's own.
    word_tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    # Tables that quote documents or have a row for each: never tracked.
    details: dict[str, pd.DataFrame] = field(default_factory=dict)
    # Finished files for data/results/<study>/, by name.
    files: dict[str, bytes] = field(default_factory=dict)
