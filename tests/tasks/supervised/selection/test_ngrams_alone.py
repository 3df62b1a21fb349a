import numpy as np
import pytest

from tests.support.encoders import tiny_encoder
from tests.support.supervised import made_rows, trained
from wordlab.metrics.predictions import Predictions


@pytest.mark.parametrize("test_share", [0, 0.25])
def test_the_system_is_what_the_study_gives_without_its_encoder(tmp_path, test_share):
    rows, on_counts = made_rows(test_share=test_share), [{"kind": ["svm", "multinomial_nb"]}]
    views = {"words": {}, "meaning": {"encoder": str(tiny_encoder(tmp_path / "tiny"))}}
    on_both = [{"view": "meaning", "kind": "discriminant"}, *on_counts]
    both = trained(tmp_path / "both", rows, views=views, search={"grid": on_both})
    plain = trained(tmp_path / "plain", rows, views={"words": {}}, search={"grid": on_counts})
    both, plain = (Predictions.load(study.paths.predictions / "headline").systems for study in (both, plain))
    assert np.array_equal(both["ngrams"].scores, plain["ours"].scores)
    assert "ngrams" not in plain
