"""The transformer as a graph of ONNX Runtime's fused operators. The weights are named in it, but stay outside it.

A token's vector depends on its own text alone: int8 activations are scaled token by token, never by the batch.
"""

from typing import Any

import numpy as np

from wordlab.features.encoders.settings import EncoderSettings, Weights

_FUSED = "com.microsoft"
_ZERO_POINT, _LARGEST_ACTIVATION = 128, 127
_DEEPEST_GELU = 0.17  # GELU is never below minus this


def build_graph(settings: EncoderSettings, weights: Weights) -> bytes:
    """The graph in ONNX's format. Importing onnx takes half a second, so the result is cached and saved with models."""
    from onnx import TensorProto, helper, numpy_helper

    graph = _Graph(settings, weights)
    constants = [numpy_helper.from_array(value, name) for name, value in graph.constants.items()]
    # The weights are handed over beside the graph, which spares copying them into it and out again.
    for name, weight in graph.used_weights.items():
        stub = TensorProto(name=name, dims=weight.shape, data_type=helper.np_dtype_to_tensor_dtype(weight.dtype))
        stub.data_location = TensorProto.EXTERNAL
        stub.external_data.add(key="location", value="memory")
        constants.append(stub)
    nodes = [helper.make_node(name, reads, writes, **attributes) for name, reads, writes, attributes in graph.nodes]
    inputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in graph.inputs]
    outputs = [helper.make_tensor_value_info(graph.output, TensorProto.FLOAT, None)]
    model = helper.make_model(
        helper.make_graph(nodes, "encoder", inputs, outputs, constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Writes the nodes. Between attentions, the tokens of all texts are the rows of one matrix."""

    def __init__(self, settings: EncoderSettings, weights: Weights) -> None:
        self.settings, self.weights = settings, weights
        self.inputs = ["embedded", *(["attention_bias"] if "distances" in weights else [])]
        self.nodes: list[tuple[str, tuple[str, ...], list[str], dict[str, Any]]] = []
        self.constants: Weights = {}
        self.used_weights: Weights = {}
        self.by_text = self.node("Shape", "embedded")
        self.by_token = self.constant([-1, settings.width], np.int64)

        rows = self.normalise(self.node("Reshape", "embedded", self.by_token), "norm")
        outputs = []
        for layer in range(settings.layers):
            rows = self.feed_forward(self.attention(rows, layer), layer)
            if layer + 1 in settings.output_layers:
                outputs.append(self.node("Reshape", rows, self.by_text))
        self.output = self.node("Concat", *outputs, axis=2) if len(outputs) > 1 else outputs[0]

    def attention(self, rows: str, layer: int) -> str:
        joined = self.product(rows, f"{layer}.query_key_value")
        parts = [self.node("Reshape", part, self.by_text) for part in self.split(joined, 3)]
        bias = self.weight(f"{layer}.query_key_value.bias")
        no_padding_mask = ""
        inputs = *parts, bias, no_padding_mask, *self.inputs[1:]
        attended = self.node("MultiHeadAttention", *inputs, num_heads=self.settings.heads, domain=_FUSED)
        merged = self.product(self.node("Reshape", attended, self.by_token), f"{layer}.merge")
        return self.add_and_normalise(merged, f"{layer}.merge.bias", rows, f"{layer}.attention_norm")

    def feed_forward(self, rows: str, layer: int) -> str:
        expanded = self.product(rows, f"{layer}.expand")
        activated = self.node("BiasGelu", expanded, self.weight(f"{layer}.expand.bias"), domain=_FUSED)
        contracted = self.product(activated, f"{layer}.contract", after_gelu=True)
        return self.add_and_normalise(contracted, f"{layer}.contract.bias", rows, f"{layer}.output_norm")

    def add_and_normalise(self, rows: str, bias: str, skipped: str, norm: str) -> str:
        # Apart, these take a third of the time of the fused SkipLayerNormalization.
        return self.normalise(self.node("Add", self.node("Add", rows, self.weight(bias)), skipped), norm)

    def normalise(self, rows: str, norm: str) -> str:
        weight, bias = self.weight(f"{norm}.weight"), self.weight(f"{norm}.bias")
        return self.node("LayerNormalization", rows, weight, bias, epsilon=self.settings.epsilon)

    def product(self, rows: str, name: str, after_gelu: bool = False) -> str:
        """`rows @ weight`. The bias is left to the step that follows."""
        weight = self.weight(f"{name}.weight")
        if self.settings.precision == "float32":
            return self.node("MatMul", rows, weight)
        # After GELU the floor stands for the negative values, which saves a pass over the widest matrix.
        peaks = self.node("ReduceMax", rows if after_gelu else self.node("Abs", rows), axes=[1])
        peaks = self.node("Max", peaks, self.constant(_DEEPEST_GELU if after_gelu else 1e-9, np.float32))
        scales = self.node("Div", peaks, self.constant(_LARGEST_ACTIVATION, np.float32))
        flat_scales = self.node("Reshape", scales, self.constant([-1], np.int64))
        zero_point = self.constant(_ZERO_POINT, np.uint8)
        zero_points = self.node("Expand", zero_point, self.node("Shape", flat_scales))
        whole = self.node("QuantizeLinear", rows, flat_scales, zero_points, axis=0)
        inputs = whole, weight, self.constant(1, np.float32), self.weight(f"{name}.scale"), zero_point
        return self.node("Mul", self.node("MatMulIntegerToFloat", *inputs, domain=_FUSED), scales)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self.nodes)}"
        self.nodes.append((operator, inputs, [output], attributes))
        return output

    def split(self, rows: str, count: int) -> list[str]:
        outputs = [f"node{len(self.nodes)}.{part}" for part in range(count)]
        self.nodes.append(("Split", (rows,), outputs, {"axis": 1}))
        return outputs

    def constant(self, value: Any, dtype: type) -> str:
        name = f"{np.dtype(dtype).name} {value}"
        self.constants[name] = np.array(value, dtype)
        return name

    def weight(self, name: str) -> str:
        self.used_weights[name] = self.weights[name]
        return name
