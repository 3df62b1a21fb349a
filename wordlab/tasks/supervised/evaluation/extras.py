"""Where a plug-in finds the table of optional steps (docs/extending.md). Checking params.yaml reads it too."""

from wordlab.tasks.supervised.extras import EXTRAS, Extra

__all__ = ["EXTRAS", "Extra"]
