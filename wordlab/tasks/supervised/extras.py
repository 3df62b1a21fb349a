"""Optional steps of an evaluation. Each is switched on by a key of its own under `evaluate:`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wordlab.runtime.registry import Registry

if TYPE_CHECKING:
    from wordlab.metrics.output import Output
    from wordlab.tasks.outcome import Outcome


@dataclass(frozen=True)
class Extra:
    """Both functions take the study's `HeldOut` and the key's value. They are not called if that is false or empty."""

    name: str  # the key
    value_type: Any = bool  # what pydantic checks its value against
    systems: Callable[[Any, Any], "dict[str, Output]"] | None = None  # more answers to score beside ours
    outcome: Callable[[Any, Any], "Outcome"] | None = None  # more metrics, tables and files


EXTRAS = Registry[Extra]("key of evaluate", "wordlab.evaluation_extras")
