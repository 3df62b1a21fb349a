"""The models that wordlab knows by name, each pinned to the files that it was tried with."""

from dataclasses import dataclass

E5_PREFIX = "query: "  # the E5 models ask for it in their descriptions, but in none of their files


@dataclass(frozen=True)
class KnownModel:
    name: str
    revision: str
    checksum: str
    megabytes: int  # to download
    tokens_per_second: int  # in int8, on one core of a processor without VNNI
    prefix: str = ""
    useful_layers: tuple[int, ...] = ()  # where validation rows showed that a choice between these pays


E5_LARGE = KnownModel(
    "intfloat/e5-large-v2",
    "f169b11e22de13617baa190a028a32f3493550b6",
    "fa5dda0dba84b40d43d1c1ca2249ff3b",
    megabytes=1341,
    tokens_per_second=230,
    prefix=E5_PREFIX,
    useful_layers=(22, 24),
)
E5_BASE = KnownModel(
    "intfloat/e5-base-v2",
    "f52bf8ec8c7124536f0efb74aca902b2995e5bcd",
    "9f11e3ea466b5f871dd5581cd3e73e06",
    megabytes=439,
    tokens_per_second=750,
    prefix=E5_PREFIX,
    useful_layers=(10, 12),
)
E5_SMALL = KnownModel(
    "intfloat/e5-small-v2",
    "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    "2f15e2848ca334c21f36d06b1ab13cc7",
    megabytes=134,
    tokens_per_second=2600,
    prefix=E5_PREFIX,
)
MINILM = KnownModel(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "3e3b7e50fc9405c46f8526c9f73cc619",
    megabytes=91,
    tokens_per_second=5000,
)
MPNET = KnownModel(
    "sentence-transformers/all-mpnet-base-v2",
    "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "27af60402e1dcb5093722298e116bc17",
    megabytes=438,
    tokens_per_second=750,
)
MULTILINGUAL = KnownModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "ae25e3b20c0c485d10ed5921fefb62bb",
    megabytes=480,
    tokens_per_second=2600,
)
MULTILINGUAL_MPNET = KnownModel(
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    "17d69fc2132bfb088fb1795f0beaed82",
    megabytes=1121,
    tokens_per_second=750,
    useful_layers=(10, 12),
)
KNOWN_MODELS = {
    model.name: model for model in (E5_LARGE, E5_BASE, E5_SMALL, MINILM, MPNET, MULTILINGUAL, MULTILINGUAL_MPNET)
}
BY_CHECKSUM = {model.checksum: model for model in KNOWN_MODELS.values()}
