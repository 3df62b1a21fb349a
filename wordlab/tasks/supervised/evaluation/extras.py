"""Optional steps of an evaluation. Each is switched on by a key of its own under `evaluate:`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wordlab.runtime.registry import Registry

if TYPE_CHECKING:
    from wordlab.metrics.predictions import Output
    from wordlab.tasks.outcome import Outcome
    from wordlab.tasks.supervised.evaluation.held_out import HeldOut


@dataclass(frozen=True)
class Extra:
    """Both functions are given the key's value, and are called only if that is not false or empty."""

    name: str  # the key
    value_type: Any = bool  # what pydantic checks its value against
    systems: Callable[["HeldOut", Any], "dict[str, Output]"] | None = None  # more answers to score beside ours
    outcome: Callable[["HeldOut", Any], "Outcome"] | None = None  # more metrics, tables and files


EXTRAS = Registry[Extra]("key of evaluate", "wordlab.evaluation_extras")
