"""What the evaluations of topics and of clusters share. Labels are first read here."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from scipy.special import stdtrit
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.preprocessing import normalize

from wordlab.estimators.groups import group_sums
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.profile import profile
from wordlab.tasks.study import Study
from wordlab.tasks.unreadable import unreadable_rows
from wordlab.tasks.unsupervised.chance import CHANCE, Verdict, verdict
from wordlab.tasks.unsupervised.features import Features, features, filled_rows
from wordlab.tasks.unsupervised.fitting import systems
from wordlab.tasks.unsupervised.grouping import Grouping
from wordlab.tasks.unsupervised.quality import Quality
from wordlab.tasks.unsupervised.results import GroupingResult, SweepResult

AGREEMENTS = {"nmi": normalized_mutual_info_score, "ari": adjusted_rand_score}
# With more documents than this left without a term, the view probably does not suit the language.
MANY_EMPTY = 0.2
EXCERPT = 600
PLACE = "place_in_file"  # such as "line 17", where the ids of a user's file were made up
CANDIDATES = 5  # for each typical document, so that repeated texts can be passed over
DOUBTS = {
    Verdict.CHANCE: f"{CHANCE}, so these groups may mean nothing.",
    Verdict.TOO_LITTLE_TEXT: "The texts are too few or too short to show that these groups are more than chance.",
}


@dataclass
class System:
    features: Features
    groupings: list[Grouping]  # one for each seed
    scores: pd.DataFrame  # a row for each seed

    def summary(self) -> dict[str, float]:
        pairs = combinations(self.groupings, 2)
        stability = pd.Series([adjusted_rand_score(a.assigned, b.assigned) for a, b in pairs], dtype=float).mean()
        return {**self.scores.mean(), "stability": stability, "seeds": len(self.groupings)}

    def term_table(self, group: str, count: int, grouping: Grouping | None = None) -> pd.DataFrame:
        """The leading terms of each group, in the first seed's fit unless another is given."""
        grouping = grouping or self.groupings[0]
        rows = [
            (number, rank, self.features.terms[column], float(grouping.weights[number, column]))
            for number, columns in enumerate(grouping.top_terms(count))
            for rank, column in enumerate(columns, 1)
        ]
        return pd.DataFrame(rows, columns=[group, "rank", "term", "weight"])


@dataclass
class Grouped:
    """A trained study, with every system scored."""

    study: Study[Any]
    swept: SweepResult
    trained: GroupingResult
    quality: Quality

    @cached_property
    def systems(self) -> dict[str, System]:
        scored = {}
        for name, grouper in systems(self.study).items():
            groupings = [self.trained.groupings[name, seed] for seed in grouper.seed_list]
            own = features(self.study, grouper)
            scores = zip(self.quality(own, groupings), map(self.agreement, groupings), strict=True)
            scored[name] = System(own, groupings, pd.DataFrame([free | labelled for free, labelled in scores]))
        return scored

    @cached_property
    def ids(self) -> np.ndarray:
        return self.study.corpus.rows["id"].to_numpy()

    def sweep_table(self, size_column: str) -> pd.DataFrame:
        rows = [
            {size_column: size, **scores, **self.agreement(grouping)}
            for (size, grouping), scores in zip(self.swept.groupings.items(), self.swept.scores, strict=True)
        ]
        return pd.DataFrame(rows).fillna(np.nan).infer_objects()

    def member_table(self, group: str) -> pd.DataFrame:
        """Every document that holds a term, the surest of each group first."""
        ours = self.systems["ours"]
        first = ours.groupings[0]
        table = pd.DataFrame({group: first.assigned.astype(int), "id": self.ids, "weight": first.shares.astype(float)})
        if PLACE in self.study.corpus.rows.column_names:
            table.insert(2, PLACE, self.study.corpus.rows[PLACE].to_pandas())
        worded = table[filled_rows(ours.features.space)]
        return worded.sort_values([group, "weight"], ascending=[True, False], kind="stable")

    def typical_table(self, group: str, count: int) -> pd.DataFrame:
        """The members nearest to their group's mean, quoted. The largest shares would go to one-word documents."""
        X, table = normalize(self.systems["ours"].features.space), self.member_table(group)
        rows, groups = table.index.to_numpy(), table[group].to_numpy()
        means = normalize(group_sums(X[rows], groups))
        cosines = [X[rows[groups == number]] @ mean for number, mean in enumerate(means)]
        table["weight"] = np.concatenate(cosines).astype(float)  # the table is in the order of the groups
        table = table.sort_values([group, "weight"], ascending=[True, False], kind="stable")
        table = table.groupby(group).head(CANDIDATES * count)
        texts = (text.strip() for text in self.study.corpus.texts(table.index))
        table = table.assign(text=[text[:EXCERPT] + "…" * (len(text) > EXCERPT) for text in texts])
        return table.drop_duplicates([group, "text"]).groupby(group).head(count).reset_index(drop=True)

    def outcome(self, *headline: str) -> Outcome:
        """The metrics and the data profile. The headline is the first two of these measures that there are."""
        ours, outcome = self.systems["ours"], profile(self.study.corpus)
        measures = [name for name in headline if name in ours.scores][:2]
        outcome.headline = {name: float(ours.scores[name].mean()) for name in measures}
        outcome.metrics |= {
            "metric": measures[0],
            self.study.params.task: len(ours.groupings[0].weights),
            "intervals": {name: seed_interval(ours.scores[name]) for name in measures if len(ours.scores) > 1},
            "by_seed": ours.scores.to_dict("list"),
            "systems": {name: system.summary() for name, system in self.systems.items()},
            "matrices": {name: _shape(system.features) for name, system in self.systems.items()},
            "notes": self._notes(ours),
        }
        return outcome

    @cached_property
    def _labelled(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows that have exactly one label, and a number for each one's label."""
        labels = self.study.corpus.rows["labels"].combine_chunks()
        rows = np.flatnonzero(pc.list_value_length(labels).fill_null(0).to_numpy() == 1)
        return rows, labels.take(rows).flatten().dictionary_encode().indices.to_numpy()

    def agreement(self, grouping: Grouping) -> dict[str, float]:
        """With the corpus's own labels, if it has any."""
        rows, labels = self._labelled
        if not labels.any():
            return {}
        return {name: float(score(labels, grouping.assigned[rows])) for name, score in AGREEMENTS.items()}

    def _notes(self, ours: System) -> list[str]:
        notes, documents = [], len(self.ids)
        if doubt := DOUBTS.get(verdict(self.study, ours.features)):
            notes.append(doubt)
        by_terms = ours.features.space is ours.features.X
        if unread := 0 if by_terms else int(unreadable_rows(self.study, self.study.params.model.view).sum()):
            notes.append(
                f"{unread:,} of {documents:,} documents have no group, because the encoder does not know their "
                "script or their signs."
            )
        if empty := documents - ours.features.documents - unread:
            notes.append(f"{empty:,} of {documents:,} documents hold no term that the model keeps, and have no group.")
        if empty > MANY_EMPTY * documents:
            notes.append("For short texts, try min_df: 1 or an encoder; for any script, tokens: unicode.")
        if self.study.params.model.size is None:
            notes.append(f"The search chose the number. To fix another, set model.{self.study.params.task}.")
        return notes


def seed_interval(values: pd.Series) -> dict[str, float]:
    """The 95% Student interval of the mean over seeds."""
    margin = float(stdtrit(len(values) - 1, 0.975) * values.sem())
    return {"low": max(float(values.mean()) - margin, -1.0), "high": min(float(values.mean()) + margin, 1.0)}


def _shape(documents: Features) -> dict[str, Any]:
    return {"rows": documents.X.shape[0], "columns": documents.X.shape[1], "entries": documents.X.nnz}
