"""What tells one run from another.

A time, a commit or an experiment's name would make two runs of the same inputs write different reports.
So a run is known by a digest of its studies' settings and metrics, which `wordlab compare` can work out for any commit.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import yaml

Params = Mapping[str, Any]  # params.yaml as it is written


def study_settings(params: Params, study: str) -> dict[str, Any]:
    """A study's entry, which is under `studies` or is a section of its own."""
    return (params.get("studies") or {}).get(study) or params.get(study) or {}


@dataclass
class RunIdentity:
    """A run's parameters, and the metrics of each of its studies."""

    params: Params
    metrics: Mapping[str, Mapping[str, Any]]

    @property
    def code(self) -> str:
        studies = [(name, study_settings(self.params, name), self.metrics[name]) for name in sorted(self.metrics)]
        return hashlib.sha256(json.dumps(studies, default=str).encode()).hexdigest()[:6]

    def settings_text(self, study: str) -> str:
        """The study's entry as YAML; empty if it has none."""
        if not (settings := study_settings(self.params, study)):
            return ""
        return yaml.safe_dump(settings, sort_keys=False, default_flow_style=None, allow_unicode=True, width=110)
