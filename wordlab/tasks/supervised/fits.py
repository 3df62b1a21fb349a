"""Runs fits, and keeps each finished one under a digest of its data, settings and code, so that none is made twice."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from wordlab.features.view_kinds import kind_of
from wordlab.model.candidate import Candidate, LabelledWeighting
from wordlab.model.member import Member
from wordlab.runtime import memo
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.progress import track
from wordlab.runtime.user_code import is_users_module
from wordlab.runtime.workers import distributed_map, threads
from wordlab.tasks.supervised.problem import Problem

# Among more competing classes than MANY_CLASSES, a row keeps the scores of its likeliest and one for all the rest.
MANY_CLASSES = 200
LIKELIEST = 50


@dataclass(eq=False)
class Split:
    fitting: np.ndarray  # rows of the corpus
    scored: np.ndarray

    @cached_property
    def digest(self) -> str:
        return memo.key(self.fitting, self.scored)


@dataclass
class Scores:
    """One fit's scores of a split's scored rows, in a size that stops growing with the number of classes."""

    arrays: dict[str, np.ndarray]

    @classmethod
    def of(cls, scores: np.ndarray, is_multiclass: bool) -> Self:
        classes = scores.shape[1]
        if classes <= 2:  # double precision: a target may lie far from zero, as timestamps do
            return cls({"all": scores})
        scores = scores.astype(np.float32)
        if classes <= MANY_CLASSES or not is_multiclass:
            return cls({"all": scores})
        by_rank = np.argsort(-scores, axis=1, kind="stable")
        ranked = np.take_along_axis(scores, by_rank, axis=1)
        likeliest, rest = by_rank[:, :LIKELIEST].astype(np.int16), ranked[:, LIKELIEST:].mean(axis=1, keepdims=True)
        return cls({"classes": np.array(classes), "likeliest": likeliest, "top": ranked[:, :LIKELIEST], "rest": rest})

    def expand(self) -> np.ndarray:
        """Rows by outputs."""
        if "all" in self.arrays:
            return self.arrays["all"]
        scores = np.repeat(self.arrays["rest"], self.arrays["classes"], axis=1)
        np.put_along_axis(scores, self.arrays["likeliest"], self.arrays["top"], axis=1)
        return scores


@dataclass
class Fitter:
    problem: Problem
    _view_digests: dict[str, str] = field(default_factory=dict)

    def scores(
        self,
        candidates: Sequence[Candidate],
        splits: Sequence[Split],
        description: str,
        tolerated: tuple[type[WordlabError], ...] = (),
    ) -> list[list[Scores | WordlabError]]:
        """For each candidate, its scores on each split. A `tolerated` error stands in the place of a fit's scores."""
        digests = [self._digest(candidate) for candidate in candidates]
        keys = [[memo.key("scores", digest, split.digest) for split in splits] for digest in digests]
        results: dict[str, Scores | WordlabError] = {}
        waiting: dict[tuple[LabelledWeighting, Split], dict[str, Candidate]] = {}
        for candidate, own_keys in zip(candidates, keys, strict=True):
            weighting = candidate.weighting
            for split, key in zip(splits, own_keys, strict=True):
                if (arrays := memo.get_arrays(key)) is None:
                    waiting.setdefault((weighting, split), {})[key] = candidate  # these share their features
                else:
                    results[key] = Scores(arrays)

        jobs = [(list(sharing.values()), split) for (_, split), sharing in waiting.items()]
        # A cluster's workers do not have the project's files.
        own_code = any(is_users_module(module) for candidate in candidates for module in self._modules(candidate))
        run_all = threads if own_code else distributed_map
        finished = track(run_all(_score, jobs, self.problem, tolerated), description, len(jobs)) if jobs else ()
        for sharing, outcomes in zip(waiting.values(), finished, strict=True):
            for key, outcome in zip(sharing, outcomes, strict=True):
                results[key] = outcome
                if isinstance(outcome, Scores):
                    memo.put_arrays(key, outcome.arrays)
        return [[results[key] for key in own_keys] for own_keys in keys]

    def members(self, candidates: Sequence[Candidate], rows: np.ndarray) -> list[Member]:
        """Each candidate, fitted to these rows."""
        keys = [memo.key("member", self._digest(candidate), rows) for candidate in candidates]
        members: dict[str, Member] = {}
        waiting: dict[LabelledWeighting, dict[str, Candidate]] = {}
        for candidate, key in zip(candidates, keys, strict=True):
            if (arrays := memo.get_arrays(key)) is None:
                waiting.setdefault(candidate.weighting, {})[key] = candidate  # these share their features
            else:
                members[key] = self._load(candidate, arrays)
        for fitted in track(threads(self._fit, waiting.values(), rows), "Training", len(waiting)) if waiting else ():
            members |= fitted
        return [members[key] for key in keys]

    def _load(self, candidate: Candidate, arrays: dict[str, np.ndarray]) -> Member:
        widths = {name: matrix.shape[1] for name, matrix in self.problem.matrices.items()}
        return candidate.model_kind.member().load(candidate, self.problem.views, widths, arrays)

    def _fit(self, sharing: dict[str, Candidate], rows: np.ndarray) -> dict[str, Member]:
        members = dict(zip(sharing, self.problem.fit(list(sharing.values()), rows), strict=True))
        for key, member in members.items():
            if member.savable:
                memo.put_arrays(key, member.arrays())
        return members

    def _digest(self, candidate: Candidate) -> str:
        """Of all that a fit depends on but its rows."""
        data = list(map(self._view_digest, candidate.views))
        if candidate.model_kind.fit_with_hints:
            data += [memo.key(self.problem.class_names.get(name)) for name in candidate.views]
        return memo.key(*map(memo.code, self._modules(candidate)), candidate.effective, *data, self._targets_digest)

    def _modules(self, candidate: Candidate) -> list[str]:
        """Those from which all the code of a fit can be reached."""
        of_views = (type(kind_of(self.problem.views[name])).__module__ for name in candidate.views)
        named = [candidate.kind.rpartition(".")[0]] if "." in candidate.kind else []
        return [__name__, candidate.model_kind.fit.__module__, *of_views, *named]

    def _view_digest(self, name: str) -> str:
        if name not in self._view_digests:
            self._view_digests[name] = memo.key(self.problem.views[name], *self.problem.encoded[name].contents())
        return self._view_digests[name]

    @cached_property
    def _targets_digest(self) -> str:
        targets = self.problem.targets
        return memo.key(targets.kind, targets.classes, targets.y, targets.groups, targets.score)


def _score(
    job: tuple[list[Candidate], Split], problem: Problem, tolerated: tuple[type[WordlabError], ...]
) -> Sequence[Scores | WordlabError]:
    candidates, split = job
    try:
        scores = problem.score(candidates, split.fitting, split.scored)
    except tolerated as error:
        if len(candidates) == 1:
            return [error]
        return [_score(([candidate], split), problem, tolerated)[0] for candidate in candidates]  # which of them?
    return [Scores.of(each, problem.targets.target.is_multiclass) for each in scores]
