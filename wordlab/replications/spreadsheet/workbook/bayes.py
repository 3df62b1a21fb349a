"""Finds a study's naive Bayes model, and the counts that its probabilities come from."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from wordlab.estimators.naive_bayes import class_sums
from wordlab.features.term_encoder import TermEncoder
from wordlab.features.weighting import TermWeighter
from wordlab.model.candidate import Candidate
from wordlab.model.saved import load
from wordlab.model.text_model import TextModel
from wordlab.params.features import View
from wordlab.runtime.errors import WordlabError, choices
from wordlab.runtime.files import read_json
from wordlab.runtime.layout import StudyPaths
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.targets import Targets

BAYES_KINDS = ("multinomial_nb", "complement_nb", "spreadsheet_nb")
SHEET_TOKENS = ("words", "letters", "spaces", "punctuation", "spreadsheet")
SEVERAL_LABELS = "gives a text several labels, and the sheet picks one class. Use wordlab predict"
MAX_TERMS = 1_000_000  # a sheet has 1,048,576 rows
MAX_COUNTS = 2_500_000  # terms times classes; each takes a value and a formula


@dataclass
class Bayes:
    """All that a workbook needs in order to repeat a naive Bayes model with formulas."""

    title: str
    remarks: list[str]
    candidate: Candidate
    view: View
    classes: list[str]
    documents: np.ndarray  # of each class
    terms: list[str]
    idf: np.ndarray
    counts: np.ndarray  # terms by classes, weighted as the candidate says
    slope: float  # of the calibration
    shifts: np.ndarray


def read_bayes(study: Study[SupervisedStudy], paths: StudyPaths, recipe: str | None) -> Bayes:
    """The named recipe; by default the study's own model if it is naive Bayes, else its first such recipe."""
    name, model = _choose(study, paths, recipe)
    candidate = model.members[0].candidate
    view = _sheet_view(model, name)
    targets, counts = Targets.of(study), study.counts(candidate.view)
    saved, encoder = model.members[0].transforms[candidate.view], model.encoders[candidate.view]
    assert isinstance(saved, TermWeighter) and isinstance(encoder, TermEncoder)  # naive Bayes takes only counts
    terms = encoder.terms.take(saved.columns)
    columns = pc.index_in(terms, counts.terms)
    if columns.null_count or targets.classes != model.trained_classes or counts.matrix.shape[0] != len(targets.y):
        raise WordlabError(f"{name} was trained on other data than the study has now. Run: dvc repro")
    weighter = replace(saved, width=len(counts.terms), columns=columns.to_numpy())
    size = len(terms)
    if size > (limit := min(MAX_TERMS, MAX_COUNTS // len(model.trained_classes))):
        raise WordlabError(
            f"{name} has {size:,} terms, and a workbook with {len(model.trained_classes)} classes takes {limit:,}. "
            "Set max_features or raise min_df."
        )
    member_of = targets.y[targets.train, None] == np.arange(len(model.trained_classes))
    remarks = []
    if study.corpus.about.origin == "made":
        remarks.append("Trained on an invented sample: this shows the method, not a result.")
    # "tidy" only trims a text and normalises its Unicode, which typed text seldom needs.
    if steps := [step for step, on in model.cleaning.items() if on and step != "tidy"]:
        remarks.append(f"The study cleans its texts first ({', '.join(steps)}); this sheet does not.")
    bias = model.blend.bias
    return Bayes(
        title=f"{name}: {candidate.kind}",
        remarks=remarks,
        candidate=candidate,
        view=view,
        classes=model.trained_classes,
        documents=member_of.sum(axis=0),
        terms=terms.to_pylist(),
        idf=weighter.idf,
        counts=class_sums(weighter.transform(counts.matrix, targets.train), member_of),
        slope=float(model.blend.weights[0, 0]),
        shifts=np.r_[0.0, bias] if model.kind == "binary" else bias,
    )


def _choose(study: Study[SupervisedStudy], paths: StudyPaths, recipe: str | None) -> tuple[str, TextModel]:
    recipes = study.params.recipes
    if recipe is not None and recipe not in recipes:
        raise WordlabError(f"Study {study.name} has no recipe '{recipe}'. {choices(recipe, recipes)}")
    folders = {f"Recipe {name} of {study.name}": paths.predictions / "recipes" / name for name in recipes}
    if recipe is None:
        folders = {f"Study {study.name}": paths.model} | folders
    else:
        folders = {name: folder for name, folder in folders.items() if folder.name == recipe}
    trained = {name: folder for name, folder in folders.items() if (folder / "model.json").exists()}
    if not trained:
        raise WordlabError(f"{next(iter(folders))} has not been trained yet. Run: dvc repro train@{study.name}")
    for name, folder in trained.items():
        members = read_json(folder / "model.json").get("members", [])
        if len(members) == 1 and members[0]["kind"] in BAYES_KINDS:
            return name, load(folder, allow_code=True)
    if study.corpus.about.multilabel:
        raise WordlabError(f"Study {study.name} {SEVERAL_LABELS}.")
    views = study.params.views
    suited = [name for name, view in views.items() if isinstance(view, View) and view.tokens in SHEET_TOKENS]
    view, needs = (suited[0], "") if suited else ("sheet", "the view `sheet: {tokens: words}` and ")
    raise WordlabError(
        f"{next(iter(folders))} is not a single naive Bayes model. Add {needs}a recipe such as "
        f"`bayes: {{kind: multinomial_nb, view: {view}}}` under studies.{study.name}.recipes, "
        f"then run: dvc repro train@{study.name}"
    )


def _sheet_view(model: TextModel, name: str) -> View:
    """The model's one view, if formulas can repeat it."""
    view = next(iter(model.views.values()))
    assert isinstance(view, View)
    if model.blend.target.is_multilabel:
        problem = SEVERAL_LABELS
    elif len(model.views) > 1:
        problem = "joins several views, and the sheet counts one. Give it a single view"
    elif view.tokens not in SHEET_TOKENS:
        problem = f"has tokens: {view.tokens}, which the sheet cannot make. Use {', '.join(SHEET_TOKENS)}"
    elif view.strip_accents:
        problem = "strips accents, which no sheet function does. Use a view without strip_accents"
    elif view.excerpt:
        problem = "counts an excerpt of each text, and the sheet counts all of it. Use a view without excerpt"
    else:
        return view
    raise WordlabError(f"{name} {problem}.")
