"""Where a plug-in finds the table of model kinds (docs/extending.md). Saved models need it too, so model/ holds it."""

from wordlab.model.kinds import MODEL_KINDS, ModelKind

__all__ = ["MODEL_KINDS", "ModelKind"]
