"""Where a project keeps things, relative to its root."""

import os
from dataclasses import dataclass
from pathlib import Path

FINGERPRINTS = Path("data/fingerprints")
SUMMARY = Path("metrics/summary.json")
REPORT = Path("plots/report.html")
ANSWERS = Path("labels")
# Working files that only the stages read lie in a hidden folder of this name, since DVC empties a folder that is an
# output. The visible folder around it is no output, so a file that the user saves there is safe.
WORKING_FILES = ".wordlab"
SIDE_FILES = "side_files"  # in a built-in corpus's folder: what its source brings besides the texts, such as a lexicon
MODEL_PARTS = ("model.json", "arrays.npz", "views")  # of a saved model's folder
# The folders that hold the stages' outputs.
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


def answers_file(corpus: str, root: Path = Path()) -> Path:
    """The labels given with `wordlab label`. They are the user's own work, which git tracks and no stage writes."""
    return root / ANSWERS / f"{corpus}.answers.jsonl"


def journal_of(answers: Path) -> Path:
    """The copy of a file of answers that git ignores, and that no checkout therefore changes."""
    return answers.parent / ".journal" / answers.name


@dataclass(frozen=True)
class StudyPaths:
    """Where the stages of one study write."""

    name: str
    root: Path = Path()

    def _under(self, folder: str) -> Path:
        return self.root / folder / self.name

    @property
    def counts(self) -> Path:
        return self._under("data/counts") / WORKING_FILES

    @property
    def search(self) -> Path:
        return self._under("data/search") / WORKING_FILES

    @property
    def model(self) -> Path:
        return self._under("data/models")

    @property
    def predictions(self) -> Path:
        return self._under("data/predictions") / WORKING_FILES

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
