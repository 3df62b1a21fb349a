"""Which words decide: for one text, and for a model as a whole."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wordlab.features.term_encoder import TermEncoder
from wordlab.features.view_kinds import Encoder
from wordlab.features.weighting import TermWeighter
from wordlab.features.words import word_spans
from wordlab.metrics.target_kinds import TargetKind
from wordlab.model.blend import Blend
from wordlab.model.member import Contributions, Inputs, Member
from wordlab.params.view import ViewParams
from wordlab.runtime.errors import WordlabError, choices

NO_WORD = "(no word)"
_NEGLIGIBLE = 1e-6


@dataclass
class Explanation:
    """What `explain` gives. `words` lists each word of `text` with its start, its end and its contribution.

    The contributions and `bias` add up to `score`, the log-odds of `label` or, in regression, the fitted number.
    """

    text: str  # as cleaned
    label: str
    score: float
    bias: float
    words: list[tuple[str, int, int, float]]  # word, start, end, contribution; 0, 0 if not in the text


@dataclass
class Explainer:
    classes: list[str]
    views: Mapping[str, ViewParams]
    encoders: Mapping[str, Encoder]
    members: Sequence[Member]
    blend: Blend
    target_name: str  # what a regression's explanation is of

    def explain(self, inputs: Inputs, label: str | None) -> Explanation:
        """`inputs` holds one new text."""
        assert inputs.columns is not None
        target, cells = self.blend.target, {column: values[0] for column, values in inputs.columns.items()}
        logits = self.blend.logits([target.as_outputs(member.scores(inputs)) for member in self.members])
        label, output, sign = self._output(logits, label)
        factor, score = sign * self.blend.confidence_factors(logits).item(), logits[0, output]
        total = self._blended(inputs, output)

        text = cells.get("text", "")
        by_character, other = np.zeros(len(text)), defaultdict(float, total.other)
        for name, slopes in total.slopes.items():
            column, share = self.views[name].column, float((inputs.matrices[name] @ slopes).item())
            if column == "text":
                by_character += self.encoders[name].attribute(text, slopes)
            other[NO_WORD if column == "text" else f"{column}={cells[column]}"] += share

        running = np.r_[0, np.cumsum(by_character)]
        words = [(word, start, end, running[end] - running[start]) for word, start, end in word_spans(text)]
        other[NO_WORD] -= sum(share for *_, share in words)  # what is left came from spaces, or from an encoder's marks
        if self.blend.non_negative and score < 0:
            other["(raised to 0)"], score = -score, 0.0
        least = _NEGLIGIBLE * np.abs(by_character).max(initial=0)
        words += [(name, 0, 0, share) for name, share in other.items() if abs(share) > least]
        words = [(word, start, end, float(factor * share)) for word, start, end, share in words]
        return Explanation(text, label, float(factor * score), float(factor * total.bias), words)

    def _blended(self, inputs: Inputs, output: int) -> Contributions:
        """The members' contributions, weighted and added up."""
        total = Contributions(self.blend.bias[output], {})
        for member, weight in zip(self.members, self.blend.weights[:, output], strict=True):
            own = member.explain(inputs, self.blend.target, output)
            total.bias += weight * own.bias
            for view, slopes in own.slopes.items():
                total.slopes[view] = total.slopes.get(view, 0) + weight * slopes
            for name, share in own.other.items():
                total.other[name] = total.other.get(name, 0) + weight * share
        return total

    def _output(self, logits: np.ndarray, label: str | None) -> tuple[str, int, int]:
        """The label to explain, the output that scores it, and 1 or -1 as that output speaks for it or against."""
        if self.blend.target.numeric:
            return self.target_name, 0, 1
        by_class = _by_class(self.blend.target, logits)[0]
        label = self.classes[int(by_class.argmax())] if label is None else label
        if label not in self.classes:
            raise WordlabError(f"The model has no label '{label}'. {choices(label, self.classes)}")
        number = self.classes.index(label)
        shares_an_output = len(by_class) > logits.shape[1]
        return (label, 0, 2 * number - 1) if shares_an_output else (label, number, 1)

    def top_terms(self, count: int) -> list[tuple[str, str, str, float]]:
        """Label, view, term and weight. Nothing if no view has terms."""
        counted = {name: encoder for name, encoder in self.encoders.items() if isinstance(encoder, TermEncoder)}
        if not counted:
            return []
        # Whole words of the text read best; other views stand in only where the model has none.
        name = min(counted, key=lambda name: (self.views[name].display_priority, name))
        terms, target = counted[name].terms, self.blend.target
        weights = np.zeros((len(terms), len(self.blend.bias)))
        for member, weight in zip(self.members, self.blend.weights, strict=True):
            if isinstance(weighter := member.transforms.get(name), TermWeighter):
                weights[weighter.columns] += weight * member.coef_by_view(target)[name]
        heaviest = []
        for label, column in zip(self.classes or ["lower", "higher"], _by_class(target, weights).T, strict=True):
            cut = np.partition(column, -count)[-count] if len(column) > count else 0
            top = np.flatnonzero((column >= cut) & (column > 0))
            top = top[np.argsort(-column[top], kind="stable")[:count]]
            heaviest += [(label, name, terms[int(place)].as_py(), float(column[place])) for place in top]
        return heaviest


def _by_class(target: TargetKind, outputs: np.ndarray) -> np.ndarray:
    """A column for each class; for a number, one for lower and one for higher."""
    return outputs * [-1, 1] if target.numeric else target.decide(outputs)[1]
