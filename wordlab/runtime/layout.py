"""Where a project keeps things, relative to its root."""

import os
from dataclasses import dataclass
from pathlib import Path

FINGERPRINTS = Path("data/fingerprints")
SUMMARY = Path("metrics/summary.json")
# DVC deletes a stage's outputs before the stage runs, so none of these may hold a file of the user's.
PIPELINE_FOLDERS = (
    FINGERPRINTS,
    *(Path("data", name) for name in ("raw", "corpora", "counts", "search", "models", "predictions", "results")),
    Path("metrics"),
    Path("plots"),
)


def find_project(start: Path | None = None) -> Path | None:
    """The nearest folder that holds a params.yaml, from `start` or the current folder upwards."""
    here = start or Path.cwd()
    return next((folder for folder in (here, *here.parents) if (folder / "params.yaml").is_file()), None)


def project_root() -> Path:
    """The user's own project folder, also from inside a queued experiment's temporary copy."""
    return Path(os.environ.get("DVC_ROOT", "."))


def cache_folder(root: Path | None = None) -> Path:
    """Downloads and finished work. DVC deletes outputs before a stage runs, so these live apart."""
    if chosen := os.environ.get("WORDLAB_CACHE"):
        return Path(chosen)
    project = root or os.environ.get("DVC_ROOT") or find_project()
    return Path(project) / ".cache" if project else user_cache_folder()


def user_cache_folder() -> Path:
    """For what belongs to no project, such as an encoder's prepared weights: ~/.cache/wordlab on Linux."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("WORDLAB_CACHE") or user_cache_path("wordlab", appauthor=False))


def raw_folder(corpus: str, root: Path = Path()) -> Path:
    return root / "data/raw" / corpus


def corpus_folder(corpus: str, root: Path = Path()) -> Path:
    return root / "data/corpora" / corpus


@dataclass(frozen=True)
class StudyPaths:
    name: str
    root: Path = Path()

    def _under(self, folder: str) -> Path:
        return self.root / folder / self.name

    @property
    def counts(self) -> Path:
        return self._under("data/counts")

    @property
    def search(self) -> Path:
        return self._under("data/search")

    @property
    def model(self) -> Path:
        return self._under("data/models")

    @property
    def predictions(self) -> Path:
        return self._under("data/predictions")

    @property
    def results(self) -> Path:
        """Whatever quotes the corpus. Kept by DVC, never by git."""
        return self._under("data/results")

    @property
    def plots(self) -> Path:
        return self._under("plots")

    @property
    def metrics(self) -> Path:
        return self.root / "metrics" / f"{self.name}.json"
