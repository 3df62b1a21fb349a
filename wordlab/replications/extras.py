"""The keys of `evaluate:` that single published studies need."""

from typing import TYPE_CHECKING, Literal

from wordlab.tasks.supervised.evaluation.extras import Extra

if TYPE_CHECKING:
    from wordlab.metrics.predictions import Output
    from wordlab.tasks.outcome import Outcome
    from wordlab.tasks.supervised.evaluation.held_out import HeldOut


def _rankings(held: "HeldOut", _: bool) -> "Outcome":
    from wordlab.replications.rankings import rank_groups

    return rank_groups(held)


def _kaggle_file(held: "HeldOut", _: bool) -> "Outcome":
    from wordlab.replications.kaggle import submission

    return submission(held)


def _workbook(held: "HeldOut", _: bool) -> "Outcome":
    from wordlab.replications.spreadsheet.check import workbook_check
    from wordlab.tasks.outcome import Outcome

    return Outcome({}, {"workbook": workbook_check(held.study, held.headline)})


def _lexicons(held: "HeldOut", names: tuple[str, ...]) -> "dict[str, Output]":
    from wordlab.replications.lexicons.systems import lexicon_outputs

    return lexicon_outputs(held.study, held.headline, names)


GROUP_RANKINGS = Extra("group_rankings", outcome=_rankings)
KAGGLE_FILE = Extra("kaggle_file", outcome=_kaggle_file)
WORKBOOK = Extra("workbook", outcome=_workbook)
LEXICONS = Extra("lexicons", tuple[Literal["vader", "sentiwordnet"], ...], systems=_lexicons)
