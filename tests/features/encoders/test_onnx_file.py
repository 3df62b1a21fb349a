import pickle
import shutil

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from tests.support.encoders import VOCABULARY, WIDTH, write
from wordlab.features.encoders.encoder import PretrainedEncoder
from wordlab.features.encoders.params import EncoderView
from wordlab.features.encoders.view import ENCODER
from wordlab.runtime.errors import WordlabError

pytestmark = pytest.mark.usefixtures("no_cache")

TABLE = np.random.default_rng(0).normal(size=(len(VOCABULARY), WIDTH)).astype(np.float32)
TANH = [helper.make_node("Tanh", ["rows"], ["out"])]
SCALED_BY_THE_BATCH = [
    helper.make_node("DynamicQuantizeLinear", ["rows"], ["whole", "scale", "zero"]),
    helper.make_node("DequantizeLinear", ["whole", "scale", "zero"], ["out"]),
]


def export(folder, nodes=TANH, inputs=("input_ids", "attention_mask"), batch="texts", **saving):
    """Make the folder's model one of an unknown type, which looks each token up in TABLE and then runs `nodes`."""
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["rows"]), *nodes],
        "invented",
        [helper.make_tensor_value_info(name, TensorProto.INT64, [batch, "tokens"]) for name in inputs],
        [helper.make_tensor_value_info("out", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(TABLE, "table")],
    )
    (folder / "onnx").mkdir()
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, folder / "onnx/model.onnx", **saving)
    write(folder / "config.json", {"model_type": "invented", "hidden_size": WIDTH, "auto_map": {"AutoModel": "a.B"}})
    return ENCODER.encoder(EncoderView(encoder=str(folder)))


@pytest.mark.parametrize("saving", [{}, {"save_as_external_data": True, "location": "model.onnx_data"}])
def test_an_unknown_architecture_runs_by_its_onnx_file_and_is_saved_whole(folder, tmp_path, saving):
    encoder = export(folder, **saving)
    total = np.tanh(TABLE[[VOCABULARY.index(token) for token in ("[CLS]", "good", "film", "[SEP]")]]).sum(axis=0)
    vectors = encoder.encode(["Good film"])
    np.testing.assert_allclose(vectors[0], total / np.linalg.norm(total), atol=1e-6)
    arrays = encoder.save(tmp_path / "saved")
    shutil.rmtree(folder)
    for copy in (PretrainedEncoder.load(arrays, tmp_path / "saved"), pickle.loads(pickle.dumps(encoder))):
        assert np.array_equal(copy.encode(["Good film"]), vectors)


@pytest.mark.parametrize("kind", [{}, {"nodes": SCALED_BY_THE_BATCH}, {"batch": 1}])
def test_a_vector_does_not_depend_on_its_batch(folder, kind):
    encoder, texts = export(folder, **kind), ["good film", "bad cafe", "the end", "was middle"]
    assert np.array_equal(encoder.encode(texts), np.vstack([encoder.encode([text]) for text in texts]))


def test_the_checksum_covers_the_onnx_files_data(folder):
    checksum = export(folder, save_as_external_data=True, location="model.onnx_data").settings.checksum
    (folder / "onnx/model.onnx_data").write_bytes((TABLE * 2).tobytes())
    with pytest.raises(WordlabError, match=f"not {checksum}"):
        ENCODER.encoder(EncoderView(encoder=str(folder), checksum=checksum))


@pytest.mark.parametrize(
    ("kind", "cause"),
    [
        ({"inputs": ("input_ids", "task_id")}, "asks for the input task_id"),
        ({"nodes": [helper.make_node("ReduceMean", ["rows"], ["out"], axes=[2])]}, "no vectors of tokens"),
    ],
)
def test_a_file_that_is_no_plain_encoder_is_refused(folder, kind, cause):
    with pytest.raises(WordlabError, match=cause):
        export(folder, **kind).encode(["good"])
