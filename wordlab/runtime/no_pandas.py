"""For stages that use Arrow but not pandas."""

import sys
from importlib.abc import MetaPathFinder


class _PandasIsAbsent(MetaPathFinder):
    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("This stage runs without pandas", name=name)


def hide_pandas() -> None:
    """For the rest of the process. pyarrow would spend 0.2 s importing it, only to ask if a list is a Series."""
    sys.meta_path.insert(0, _PandasIsAbsent())
