"""`{encoder: NAME}` as a kind of view. The libraries that run a model are imported only when one is used."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wordlab.features.dense_view import DenseViewKind, Vectors
from wordlab.features.encoders.layers import LayerCentring, without_unread_layers
from wordlab.features.encoders.params import EncoderView
from wordlab.features.view_kinds import Arrays, Encoder, Transform
from wordlab.params.features import Weighting
from wordlab.runtime.errors import WordlabError

if TYPE_CHECKING:
    import pyarrow as pa

    from wordlab.features.encoders.encoder import PretrainedEncoder


class EncoderKind(DenseViewKind[EncoderView]):
    name = "encoder"
    params = EncoderView

    def encoder(self, view: EncoderView) -> "PretrainedEncoder":
        from wordlab.features.encoders.opening import open_encoder

        return open_encoder(view)

    def load_encoder(self, view: EncoderView, arrays: Arrays, folder: Path) -> "PretrainedEncoder":
        from wordlab.features.encoders.encoder import PretrainedEncoder

        return PretrainedEncoder.load(arrays, folder)

    def encode(self, batches: "Iterable[pa.Array]", view: EncoderView) -> Vectors:
        encoder = self.encoder(view)
        texts = [text or "" for batch in batches for text in batch.to_pylist()]
        return Vectors(encoder.encode(texts, show_progress=True), encoder.settings.checksum)

    def fit_transform(
        self, view: EncoderView, encoded: Vectors, rows: Any, weighting: Weighting, groups: Any
    ) -> Transform:
        if weighting.layer and view.layers:
            return LayerCentring.of_layer(encoded.matrix, rows, view.layers, weighting.layer)
        return super().fit_transform(view, encoded, rows, weighting, groups)

    def load_transform(self, weighting: Weighting, arrays: Arrays, width: int) -> Transform:
        if "position" in arrays:
            return LayerCentring.load(arrays, width)
        return super().load_transform(weighting, arrays, width)

    def pack(
        self, view: EncoderView, encoded: Vectors, transforms: Sequence[Any]
    ) -> tuple[Encoder, Sequence[Transform]]:
        encoder = self.encoder(view)
        if encoder.settings.checksum != encoded.source:  # DVC does not watch a model's files
            raise WordlabError(
                f"The files of the encoder {view.encoder} have changed since the texts were encoded. "
                "Run this with the study's name, and then dvc repro: dvc repro --force vectorize@STUDY"
            )
        layers, transforms = without_unread_layers(encoder.settings.output_layers, transforms)
        return encoder.reading_only(layers), transforms

    def unreadable(self, view: EncoderView, texts: Sequence[str], encoder: Any = None) -> list[int]:
        from wordlab.features.encoders.readable import unreadable

        return unreadable(texts, lambda: (encoder or self.encoder(view)).contents()[0])


ENCODER = EncoderKind()
