"""Names a function or class without importing it, so that a table of implementations costs nothing to read."""

from dataclasses import dataclass
from pkgutil import resolve_name
from threading import RLock
from typing import Any

# Two threads that enter scikit-learn by different modules wait for each other, and Python then hands one of them a
# half-made module. So an import inside a function that may be the first to load it is made with this lock held.
import_lock = RLock()


@dataclass(frozen=True)
class Deferred:
    """Stands for the object that `name` gives as "module:object". Calling it imports that object and calls it."""

    name: str

    def load(self) -> Any:
        with import_lock:
            return resolve_name(self.name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.load()(*arguments, **keywords)
