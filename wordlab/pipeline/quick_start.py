"""pyarrow imports pandas at its first conversion, only to recognise pandas's types. That takes a fifth of a second."""

import sys
from collections.abc import Sequence
from typing import Any

from wordlab.pipeline.stored_study import StoredStudy
from wordlab.runtime.user_code import named_code


class _NoPandas:
    """An import hook by which pandas seems not to be installed."""

    def find_spec(self, name: str, *_: Any) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def spare_pandas(study: StoredStudy[Any], plugins: Sequence[str]) -> None:
    """For a stage whose own code never uses pandas. The user's code might, so with any such code this does nothing."""
    if plugins or any(named_code([study.params.model_dump(), study.corpus.about.cleaning])):
        return
    import pyarrow as pa

    sys.meta_path.insert(0, hook := _NoPandas())
    try:
        pa.array([0]).to_numpy()  # pyarrow looks for pandas once, and remembers the answer
    finally:
        sys.meta_path.remove(hook)
