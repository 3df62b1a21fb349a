"""Refuses a setting that can have no effect, since whoever changes it would be testing nothing."""

from collections.abc import Iterable, Mapping, Sequence

from wordlab.features.view_kinds import kind_of
from wordlab.model.candidate import Candidate, LabelledWeighting
from wordlab.params.messages import ParamError, Place
from wordlab.params.view import ViewParams

NO_EFFECT = "This has no effect"
# Harmless beside a kind that ignores them, so that `kind` alone can be changed: the defaults, and what `add` writes.
_HARMLESS = {"contrast_alpha": (1, 0.1)}


def affects(key: str, candidate: Candidate, views: Mapping[str, ViewParams]) -> bool:
    if key == "layer":
        return any(views[name].layer_choices for name in candidate.views)
    if key != "view" and key in LabelledWeighting.model_fields:  # these choose and weigh terms
        return candidate.reads(key) and any(kind_of(views[name]).sparse for name in candidate.views)
    return candidate.reads(key)


def require_effect(
    keys: Iterable[str], candidates: Sequence[Candidate], views: Mapping[str, ViewParams], place: Place
) -> None:
    """Each of `keys` must be read by one of the candidates."""
    kinds = sorted({candidate.kind for candidate in candidates})
    settings = [candidate.model_kind.settings for candidate in candidates]
    for key in sorted(keys):
        if key not in Candidate.model_fields or any(affects(key, candidate, views) for candidate in candidates):
            continue
        harmless = _HARMLESS.get(key, (Candidate.model_fields[key].default,))
        if key == "options":
            message = "Only scikit-learn's solvers take options. Set solver: sklearn, or remove it."
        elif key == "C" and all("alpha" in own for own in settings):
            message = f"{NO_EFFECT} on {' or '.join(kinds)}. Set alpha instead."
        elif key in ("C", "alpha", "tol") and any("options" in own and "solver" not in own for own in settings):
            message = f"{NO_EFFECT} on {kinds[0]}. Write options: {{{key}: ...}} instead."
        elif all(getattr(candidate, key) in harmless for candidate in candidates):
            continue
        elif key == "layer":
            message = f"{NO_EFFECT} on a view that lists no layers. List them in the encoder's view, or remove it."
        elif key == "word_vectors":
            message = "It goes only with kind: svm or kind: logistic. Set one, or remove it."
        elif key == "contrast_alpha":
            message = f"{NO_EFFECT} while contrast is 0. Set contrast, or remove it."
        elif key in LabelledWeighting.model_fields:
            message = f"{NO_EFFECT} on a view that counts no terms. Remove it."
        else:
            message = f"{NO_EFFECT} on {' or '.join(kinds)}. Remove it, or add a kind that reads it."
        raise ParamError((*place, key), message)
