"""How often the 95% intervals hold the saved model's true score, and how often `compare` gives a verdict.

The table in docs/method.md takes about 15 minutes on one core: python -m benchmarks.honesty --mirror DIR
Through `python -m benchmarks honesty`, it makes only a few draws unless given --whole.
"""

import argparse
import os
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import harness
from benchmarks.honesty_runs import Run, run_study
from benchmarks.honesty_samples import LOSS, RESEEDED, SETTINGS, WEAKER, Setting
from wordlab.metrics.intervals import Bootstrap
from wordlab.metrics.table import METRICS

HEADER = """\
| Setting | Rows | Metric | Draws | Truth held | Plain bootstrap | Width against plain |
| --- | --: | --- | --: | --: | --: | --: |"""
VERDICT_HEADER = """
| Change | Setting | Rows | Draws | Verdict given |
| --- | --- | --: | --: | --: |"""
DRAWS, FEW_DRAWS = 200, 10
FIRST_SEED = 1000  # the constants of wordlab/metrics/intervals.py were set on seeds below this
RESAMPLES = 1000


@dataclass
class Draws:
    mirror: str
    seeds: range
    store: Path | None = None

    def of(self, setting: Setting, fold_seed: int = 0, **model: Any) -> Iterator[Run]:
        """With a store, finished runs are kept, so that another way of making intervals needs no new fit."""
        for seed in self.seeds:
            name = "-".join(map(str, [setting.name, setting.rows, seed, fold_seed, *model.values()]))
            file = self.store / f"{name}.pickle" if self.store else None
            if file and file.exists():
                yield pickle.loads(file.read_bytes())
                continue
            rows, others = setting.sample(self.mirror, seed)
            with patch.dict(os.environ, WORDLAB_CACHE_MB="0", WORDLAB_THREADS="1"):
                result = run_study(setting, rows, [] if fold_seed else others, fold_seed, **model)
            if file:
                file.write_bytes(pickle.dumps(result))
            yield result


def run(settings: harness.Settings) -> Iterator[str]:
    return tables(Draws(settings.mirror, range(FIRST_SEED, FIRST_SEED + (DRAWS if settings.whole else FEW_DRAWS))))


def tables(draws: Draws) -> Iterator[str]:
    held_in_all, ratios = [], []
    for setting in SETTINGS:
        runs = list(draws.of(setting))
        truth = np.array([[each.truth[each.metric]] for each in runs])
        ends = np.array([_intervals(each) for each in runs])  # draws by (ours, plain) by (low, high)
        held = (ends[..., 0] <= truth) & (truth <= ends[..., 1])  # a missing interval counts as a miss
        our_width, plain_width = np.nanmean(ends[..., 1] - ends[..., 0], axis=0)
        held_in_all += list(held)
        ratios += [] if setting.has_copies else [our_width / plain_width]
        metric = METRICS[runs[0].metric].display_name
        yield _row(setting.name, f"{setting.rows:,}", metric, *_shares(held), f"{our_width / plain_width:.2f}")
    yield _row("All", "", "", *_shares(np.array(held_in_all)), f"{np.mean(ratios):.2f} without copies")

    yield VERDICT_HEADER
    for setting in RESEEDED:
        verdicts = np.array(list(map(_verdict, draws.of(setting), draws.of(setting, fold_seed=1))))
        given = _shares(verdicts[:, None] != "within noise")
        yield _row("The fold seed alone", setting.name, f"{setting.rows:,}", *given)
    before, after = list(draws.of(LOSS)), list(draws.of(LOSS, **WEAKER))
    loss = np.mean([a.truth[a.metric] - b.truth[b.metric] for a, b in zip(before, after, strict=True)])
    caught = np.array(list(map(_verdict, before, after)))[:, None] == "worse"
    yield _row(f"Fewer terms, which truly cost {loss:.3f}", LOSS.name, f"{LOSS.rows:,}", *_shares(caught))


def _intervals(run: Run) -> tuple[tuple[float, float], tuple[float, float]]:
    """Ours, and release 0.2.0's: percentiles of resampled rows or groups, with a binomial bound on a perfect score."""
    predictions, output = run.predictions, run.predictions.systems["ours"]
    gain = predictions.learning_gains.get(run.metric, 0.0)
    ours = Bootstrap(predictions, run.units, RESAMPLES, 0).estimate(run.metric, output, gain)
    plain = Bootstrap(predictions, run.groups, RESAMPLES, 0)
    low, high = np.nanpercentile(plain.draws(run.metric, output), [2.5, 97.5])
    return (ours.low, ours.high), (0.025 ** (1 / plain.size) if low == high == 1 else low, high)


def _verdict(before: Run, after: Run) -> str:
    old, new = before.predictions, after.predictions
    bootstrap = Bootstrap(new, after.units, RESAMPLES, 0)
    return bootstrap.paired(after.metric, new.systems["ours"], old.systems["ours"], old.folds).verdict


def _shares(outcomes: np.ndarray) -> list[str]:
    """The number of draws, and the share that is true in each column."""
    return [f"{len(outcomes):,}", *(f"{share:.1%}" for share in outcomes.mean(axis=0))]


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.honesty", description=__doc__.partition("\n")[0])
    parser.add_argument("--mirror", required=True, help="the folder that holds the real corpora")
    parser.add_argument("--draws", type=int, default=DRAWS, help=f"for each setting (default: {DRAWS})")
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--store", type=Path, help="a folder of your own in which to keep each draw's predictions")
    arguments = parser.parse_args()
    if arguments.store:
        arguments.store.mkdir(parents=True, exist_ok=True)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.draws)
    print(HEADER)
    for row in tables(Draws(arguments.mirror, seeds, arguments.store)):
        print(row, flush=True)


if __name__ == "__main__":
    main()
