"""The families of models that wordlab runs with its own network, and what each calls its weights."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Architecture:
    """What a family of models calls the parts of a layer."""

    layer: str = "encoder.layer"
    query_key_value: tuple[str, ...] = ("attention.self.query", "attention.self.key", "attention.self.value")
    merge: str = "attention.output.dense"
    attention_norm: str = "attention.output.LayerNorm"
    expand: str = "intermediate.dense"
    contract: str = "output.dense"
    output_norm: str = "output.LayerNorm"
    first_position: int = 0


_ROBERTA = Architecture(first_position=2)
ARCHITECTURES = {
    "bert": Architecture(),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
    "camembert": _ROBERTA,
    "mpnet": Architecture(
        query_key_value=("attention.attn.q", "attention.attn.k", "attention.attn.v"),
        merge="attention.attn.o",
        attention_norm="attention.LayerNorm",
        first_position=2,
    ),
    "distilbert": Architecture(
        layer="transformer.layer",
        query_key_value=("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        merge="attention.out_lin",
        attention_norm="sa_layer_norm",
        expand="ffn.lin1",
        contract="ffn.lin2",
        output_norm="output_layer_norm",
    ),
}
