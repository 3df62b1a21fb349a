"""Which columns survive min_df, max_df and max_features."""

import numpy as np


def keep_columns(
    df: np.ndarray,
    totals: np.ndarray,
    min_docs: float,
    max_docs: float,
    max_features: int | None,
    preferred: np.ndarray | None = None,
) -> np.ndarray:
    """The sorted numbers of the columns in `min_docs` to `max_docs` documents, at most `max_features` of them.

    The largest totals win. A tie goes to the `preferred` column numbers, then to the lower column, which is
    code point order; scikit-learn leaves ties to an unstable sort, so its choice depends on the processor.
    """
    columns = np.flatnonzero((df >= min_docs) & (df <= max_docs))
    if max_features is None or len(columns) <= max_features:
        return columns
    totals = totals[columns]
    cut = np.partition(totals, -max_features)[-max_features]
    winners, tied = columns[totals > cut], columns[totals == cut]
    if preferred is not None:
        tied = tied[np.argsort(~np.isin(tied, preferred), kind="stable")]
    return np.sort(np.concatenate([winners, tied[: max_features - len(winners)]]))
