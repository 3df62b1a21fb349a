"""Where a plug-in finds the weights that its kind of model should return (docs/extending.md)."""

from wordlab.model.scorers import Linear

__all__ = ["Linear"]
