"""Which words decide: for one text, and for a model as a whole."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wordlab.features.views import term_spans
from wordlab.params.features import View
from wordlab.runtime.errors import WordlabError, choices
from wordlab.tasks.supervised.kinds.fitting import Linear
from wordlab.tasks.supervised.model.member import as_outputs

if TYPE_CHECKING:
    from wordlab.tasks.supervised.model.text_model import TextModel

# A word; or, in scripts written without spaces, one character; or a run of marks.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+(?:['’][^\W{_UNSPACED}]+)*|[^\w\s]+")
_IGNORE_MARKS = ("words", "letters", "lemmas")


@dataclass
class Explanation:
    """`bias` plus every contribution is `score`: the label's logit, or the fitted number in regression."""

    text: str  # as cleaned
    label: str
    score: float
    bias: float
    words: list[tuple[str, int, int, float]]  # word, start, end, contribution; 0, 0 if not in the text


def explain(model: "TextModel", row: dict[str, list[str]], label: str | None) -> Explanation:
    counts = model.count(row)
    logits = model.blend.logits(model.scores(counts))[0]
    label, output, sign = _output(model, logits, label)
    factor = sign * model.blend.sharpening(logits[None]).item()
    text, binary = row.get("text", [""])[0], model.kind == "binary"
    bias, loose = model.blend.bias[output], Counter[str]()
    by_column = {view: np.zeros(matrix.shape[1]) for view, matrix in counts.items()}
    for member, weight in zip(model.members, model.blend.weights[:, output], strict=True):
        assert isinstance(member.model, Linear)
        bias += weight * as_outputs(member.model.intercept, binary)[output]
        if member.model.per_token is not None:
            loose["(length)"] += weight * as_outputs(member.tokens(counts) * member.model.per_token, binary)[0, output]
        for name, coef in member.coef_by_view(binary).items():
            weigher = member.weighers[name]
            X = weigher.transform(counts[name])
            by_column[name][weigher.columns[X.indices]] += weight * X.data * coef[X.indices, output]

    by_character = np.zeros(len(text) + 1)
    for name, view in model.views.items():
        present = counts[name].indices
        shares = dict(zip(model.terms[name].take(present).to_pylist(), by_column[name][present], strict=True))
        if view.column == "text":
            placed = _by_character(text, view, shares)
            by_character[1:] += placed
            loose["(spaces)"] += sum(shares.values()) - placed.sum()
        else:
            loose[f"{view.column}={row[view.column][0]}"] += sum(shares.values())
    running = factor * np.cumsum(by_character)
    words = [(m[0], m.start(), m.end(), float(running[m.end()] - running[m.start()])) for m in _WORD.finditer(text)]
    words += [(name, 0, 0, float(factor * share)) for name, share in loose.items() if abs(share) > 1e-9]
    return Explanation(text, label, float(factor * logits[output]), float(factor * bias), words)


def _output(model: "TextModel", logits: np.ndarray, label: str | None) -> tuple[str, int, int]:
    """The label to explain, the output that scores it, and whether that output speaks for it or against."""
    if model.kind == "regression":
        return "log(1 + target)" if model.log_target else "target", 0, 1
    if label is None:
        label = model.classes[int(logits[0] > 0) if model.kind == "binary" else int(logits.argmax())]
    if label not in model.classes:
        raise WordlabError(f"The model has no label '{label}'. {choices(label, model.classes)}")
    number = model.classes.index(label)
    return (label, 0, 2 * number - 1) if model.kind == "binary" else (label, number, 1)


def _by_character(text: str, view: View, shares: dict[str, float]) -> np.ndarray:
    """Each term's share, split among its occurrences and then among the characters that they cover."""
    spans = [span for span in term_spans(text, view) if span[0] in shares]
    if not spans:
        return np.zeros(len(text))
    ignored = r"\W" if view.tokens in _IGNORE_MARKS else r"\s"
    bearing = np.frombuffer(re.sub(ignored, " ", text).encode("utf-32-le", "surrogatepass"), np.uint32) != ord(" ")
    terms, starts, ends = zip(*spans, strict=True)
    occurrences, before = Counter(terms), np.r_[0, np.cumsum(bearing)]
    each = np.array([shares[term] / occurrences[term] for term in terms])
    rate = each / np.maximum(before[list(ends)] - before[list(starts)], 1)
    edges = np.bincount(starts, rate, len(text) + 1) - np.bincount(ends, rate, len(text) + 1)
    return np.cumsum(edges)[:-1] * bearing


def heaviest(model: "TextModel", count: int) -> list[tuple[str, str, str, float]]:
    # Whole words of the text read best; other views stand in only where the model has none.
    name = min(model.views, key=lambda name: (model.views[name].obscurity, name))
    binary = model.kind == "binary"
    weights = np.zeros((len(model.terms[name]), len(model.blend.bias)))
    for member, weight in zip(model.members, model.blend.weights, strict=True):
        if name in member.weighers:
            weights[member.weighers[name].columns] += weight * member.coef_by_view(binary)[name]
    if binary or model.kind == "regression":
        weights = weights * [-1, 1]
    found = []
    for label, column in zip(model.classes or ["lower", "higher"], weights.T, strict=True):
        cut = np.partition(column, -count)[-count] if len(column) > count else 0
        top = np.flatnonzero((column >= cut) & (column > 0))
        top = top[np.argsort(-column[top], kind="stable")[:count]]
        found += [(label, name, model.terms[name][int(place)].as_py(), float(column[place])) for place in top]
    return found
