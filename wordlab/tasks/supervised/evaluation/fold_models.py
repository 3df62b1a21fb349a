"""The model that gave a held-out answer. Without test rows, that is the model of the row's fold, not the saved one."""

from collections.abc import Iterator

import numpy as np

from wordlab.model.blend import Blend
from wordlab.model.text_model import TextModel
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.fits import Fitter
from wordlab.tasks.supervised.problem import Problem
from wordlab.tasks.supervised.selection.search import counted_candidates
from wordlab.tasks.supervised.train import text_model


def answering_models(held: HeldOut, saved: TextModel, rows: np.ndarray) -> Iterator[tuple[np.ndarray, TextModel]]:
    """Each model that answered some of these scored rows, with the places of those in `rows`.

    The search keeps only its fits' scores, so a fold's model is fitted again. They come one at a time, to spare memory.
    """
    scored, chosen = held.scored, held.searched.chosen
    if not scored.out_of_fold:
        yield np.arange(len(rows)), saved
        return
    grid, fold_of_row = counted_candidates(held.study), scored.folds[np.searchsorted(scored.rows, rows)]
    choices = {fold: chosen["by_fold"][fold] for fold in np.unique(fold_of_row)}
    members = {fold: [grid[number] for number in choice["numbers"]] for fold, choice in choices.items()}
    fitter = Fitter(Problem.of(held.study, [member for own in members.values() for member in own]))
    for fold, choice in choices.items():
        fitted = fitter.members(members[fold], held.training.rows[held.training.folds != fold])
        blend = Blend.from_parts(scored.kind, choice["blend"])
        yield np.flatnonzero(fold_of_row == fold), text_model(held.study, fitter.problem.targets, fitted, blend)
