"""`{encoder: NAME}` as a kind of view. The libraries that run a model are imported only when one is used."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from wordlab.features.dense_view import DenseViewKind, Vectors
from wordlab.features.encoders.params import EncoderView
from wordlab.features.view_kinds import Arrays, Encoder, Transform
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.progress import track

if TYPE_CHECKING:
    import pyarrow as pa

    from wordlab.features.encoders.encoder import PretrainedEncoder


class EncoderKind(DenseViewKind[EncoderView]):
    name = "encoder"
    params = EncoderView

    def encoder(self, view: EncoderView) -> "PretrainedEncoder":
        from wordlab.features.encoders.checkpoint import read_settings
        from wordlab.features.encoders.encoder import PretrainedEncoder
        from wordlab.features.encoders.model_files import locate

        files = locate(view)
        return PretrainedEncoder.from_files(files, read_settings(files, view))

    def load_encoder(self, view: EncoderView, arrays: Arrays, folder: Path) -> "PretrainedEncoder":
        from wordlab.features.encoders.encoder import PretrainedEncoder

        return PretrainedEncoder.load(arrays, folder)

    def encode(self, batches: "Iterable[pa.Array]", view: EncoderView) -> Vectors:
        return _encode_with_cache([text or "" for batch in batches for text in batch.to_pylist()], view)

    def pack(
        self, view: EncoderView, encoded: Vectors, transforms: Sequence[Any]
    ) -> tuple[Encoder, Sequence[Transform]]:
        encoder = self.encoder(view)
        if encoder.settings.checksum != encoded.source:  # DVC does not watch a model's files
            raise WordlabError(
                f"The files of the encoder {view.encoder} have changed since the texts were encoded. "
                "Run this with the study's name, and then dvc repro: dvc repro --force vectorize@STUDY"
            )
        return encoder, transforms


def _encode_with_cache(texts: list[str], view: EncoderView) -> Vectors:
    """Only texts that are not in the cache are encoded, and each is kept as soon as it is."""
    from wordlab.features.encoders.cache import open_cache
    from wordlab.features.encoders.checkpoint import read_settings
    from wordlab.features.encoders.encoder import PretrainedEncoder
    from wordlab.features.encoders.model_files import locate

    files = locate(view)
    settings = read_settings(files, view)
    with open_cache(settings) as cache:
        vectors = {text: cache.get(text) for text in dict.fromkeys(texts)}
        if new_texts := [text for text, vector in vectors.items() if vector is None]:
            encoder = PretrainedEncoder.from_files(files, settings)
            tasks = encoder.tasks(new_texts)
            results = track(encoder.run(tasks), f"Encoding {len(new_texts):,} texts", len(tasks))
            for task, rows in zip(tasks, results, strict=True):
                cache.put(task, rows)
                vectors.update(zip(task, rows, strict=True))
    matrix = np.array([vectors[text] for text in texts], np.float32).reshape(len(texts), settings.width)
    return Vectors(matrix, settings.checksum)


ENCODER = EncoderKind()
