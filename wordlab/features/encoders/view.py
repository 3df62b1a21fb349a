"""`{encoder: NAME}` as a kind of view. The libraries that run a model are imported only when one is used."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wordlab.features.dense_view import DenseViewKind, Vectors
from wordlab.features.encoders.params import EncoderView
from wordlab.features.view_kinds import Arrays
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
        return Vectors(cached_vectors([text or "" for batch in batches for text in batch.to_pylist()], view))


def cached_vectors(texts: list[str], view: EncoderView) -> np.ndarray:
    """One row for each text. Only texts that are not in the cache are encoded, and each is kept as soon as it is."""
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
    return np.array([vectors[text] for text in texts], np.float32).reshape(len(texts), settings.width)


ENCODER = EncoderKind()
