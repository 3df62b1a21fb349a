"""The keys of `evaluate:` that single published studies need. Their code is imported only when a study uses it."""

from typing import Literal

from wordlab.runtime.deferred import Deferred
from wordlab.tasks.supervised.extras import Extra

GROUP_RANKINGS = Extra("group_rankings", outcome=Deferred("wordlab.replications.rankings:rank_groups"))
KAGGLE_FILE = Extra("kaggle_file", outcome=Deferred("wordlab.replications.kaggle:submission"))
WORKBOOK = Extra("workbook", outcome=Deferred("wordlab.replications.spreadsheet.check:workbook_outcome"))
LEXICONS = Extra(
    "lexicons",
    tuple[Literal["vader", "sentiwordnet"], ...],
    systems=Deferred("wordlab.replications.lexicons.systems:lexicon_systems"),
)
