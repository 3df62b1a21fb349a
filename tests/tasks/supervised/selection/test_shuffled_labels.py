"""With labels that have nothing to do with the texts, only a leak could beat chance."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest

from tests.support.supervised import made_rows, trained
from wordlab.corpora.table import CorpusInfo
from wordlab.metrics.predictions import Predictions
from wordlab.metrics.table import score
from wordlab.tasks.load import load_params

STUDIES = load_params(Path(__file__).parents[4] / "params.yaml").studies


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name, study in STUDIES.items() if study.task == "classify"])
def test_every_classifier_study_falls_to_chance(tmp_path, name):
    settings, multilabel = STUDIES[name].model_dump(exclude_unset=True) | {"corpus": "made"}, name == "toxic"
    rows = made_rows(600, test_share=0 if name == "books" else 0.5, multilabel=multilabel)
    rows = [row | {"order": n, "group": str(n // 5) if name == "books" else None} for n, row in enumerate(rows)]
    rows = [row | {"text": row["text"].translate(str.maketrans("0123456789", "ghijklmnop"))} for row in rows]
    others = np.random.default_rng(0).permutation(len(rows))
    shuffled = [row | {"labels": rows[other]["labels"]} for row, other in zip(rows, others, strict=True)]

    def marks(folder, rows):
        study = trained(
            tmp_path / folder, rows, CorpusInfo(multilabel=multilabel), [pa.field("order", pa.int64())], **settings
        )
        found = Predictions.load(study.paths.predictions / "headline")
        return {system: score("roc_auc", found.kind, found.y_true, output) for system, output in found.systems.items()}

    assert marks("true", rows)["ours"] > 0.95
    # Three standard errors of an area under the curve on 300 rows.
    assert all(abs(mark - 0.5) < 0.1 for mark in marks("shuffled", shuffled).values())
