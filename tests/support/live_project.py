"""A project under real git and real DVC. Only the stages' commands are replaced: they run in this process."""

import contextlib
import shlex
import subprocess
from importlib import import_module
from pathlib import Path

import dvc.cli
import dvc.stage.run
from dvc.stage.exceptions import StageCmdFailedError

from tests.support.own_project import reviews, wordlab, write_table
from wordlab.runtime.errors import WordlabError

LABELLED = ("--text", "Body", "--label", "Mood")
# The smallest study that goes through every stage.
STUDY = """\
    task: classify
    corpus: {name}
    views: {{words: {{tokens: words}}}}
    model: {{kind: multinomial_nb, alpha: 1.0}}
    search: {{folds: 3, grid: []}}
    evaluate: {{resamples: 100, curve: {{points: 2, repeats: 1}}}}
"""


def git(*arguments):
    return subprocess.run(["git", *map(str, arguments)], capture_output=True, text=True, check=True).stdout


def commit(message="A run"):
    git("add", "--all")
    git("commit", "--allow-empty", "--quiet", "--message", message)


def git_objects():
    """Every object of the repository, reachable or not, end to end."""
    return subprocess.run(["git", "cat-file", "--batch-all-objects", "--batch"], capture_output=True).stdout


def replace_in(file, old, new):
    text = Path(file).read_text("utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new), "utf-8")


def declare(**files):
    """params.yaml with one small study for each of these tables."""
    corpora = "".join(f"  {name}: {{path: {path}, text: [Body], label: [Mood]}}\n" for name, path in files.items())
    studies = "".join(f"  {name}:\n{STUDY.format(name=name)}" for name in files)
    Path("params.yaml").write_text(f"profile: quick\ncorpora: {{}}\nown_corpora:\n{corpora}studies:\n{studies}")


class Dvc:
    """Call it as the `dvc` command. It returns the stages that ran, and raises a stage's own error."""

    def __init__(self, patch, folder):
        patch.setenv("DVC_SITE_CACHE_DIR", str(folder / "dvc-site"))
        patch.setenv("DVC_NO_ANALYTICS", "1")
        for who in ("AUTHOR", "COMMITTER"):
            patch.setenv(f"GIT_{who}_NAME", "test")
            patch.setenv(f"GIT_{who}_EMAIL", "test@example.org")
        patch.setattr(dvc.stage.run, "_run", self._run_stage)
        self.patch = patch

    def _run_stage(self, _executable, command, cwd, env, **_):
        _python, _m, module, *arguments = shlex.split(command)
        self.ran.append(env["DVC_STAGE"])
        with contextlib.chdir(cwd), self.patch.context() as patch:
            patch.setenv("DVC_ROOT", env["DVC_ROOT"])
            try:
                import_module(module.removeprefix("wordlab.")).main(*arguments)
            except WordlabError as error:
                self.error = error
                raise StageCmdFailedError(command, 1) from None

    def __call__(self, *arguments):
        self.ran, self.error = [], None
        status = dvc.cli.main(list(map(str, arguments)))
        if self.error:
            raise self.error
        assert status == 0, arguments
        return set(self.ran) - {"fingerprint"}


def start_project(patch, folder):
    """Enter a new, committed project that has the study `mood` of reviews.csv, not yet run."""
    command = Dvc(patch, folder)
    wordlab("init", folder / "project", "--empty")
    patch.chdir(folder / "project")
    write_table(Path("reviews.csv"), reviews(36))
    declare(mood="reviews.csv")
    commit("Declare a study")
    return command
