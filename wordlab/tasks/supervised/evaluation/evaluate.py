"""The evaluation of a study that learns labels or a number."""

from dataclasses import asdict
from functools import partial
from typing import Any

from wordlab.metrics.output import Output
from wordlab.metrics.table import METRICS
from wordlab.runtime.blas import one_blas_thread
from wordlab.runtime.errors import WordlabError
from wordlab.runtime.workers import in_background
from wordlab.tasks.outcome import Outcome
from wordlab.tasks.profile import profile
from wordlab.tasks.study import Study
from wordlab.tasks.supervised.evaluation.audit import audit
from wordlab.tasks.supervised.evaluation.calibration import calibration
from wordlab.tasks.supervised.evaluation.curves import learning_curves
from wordlab.tasks.supervised.evaluation.diagnostics import diagnose
from wordlab.tasks.supervised.evaluation.forecast import forecast
from wordlab.tasks.supervised.evaluation.held_out import HeldOut
from wordlab.tasks.supervised.evaluation.mistakes import error_analysis
from wordlab.tasks.supervised.evaluation.search_effects import search_effects
from wordlab.tasks.supervised.evaluation.systems import compare_systems
from wordlab.tasks.supervised.evaluation.under_rule import UnderRule
from wordlab.tasks.supervised.evaluation.words import informative_words, linear_model
from wordlab.tasks.supervised.params.study import SupervisedStudy
from wordlab.tasks.supervised.search_result import SearchResult
from wordlab.tasks.supervised.training_result import TrainingResult


def evaluate(study: Study[SupervisedStudy], searched: SearchResult, trained: TrainingResult) -> Outcome:
    held, params = HeldOut(study, searched, trained), study.params.evaluate
    for extra, value in params.extras:
        if extra.systems:
            _add_systems(held, extra.systems(held, value))
    model, under_rule = linear_model(trained.model), UnderRule(held)
    # Finding out why the worst mistakes were made means fitting their folds' models again, so it starts first.
    analysis = partial(error_analysis, held, model, under_rule.predictions)
    with one_blas_thread(), in_background(analysis) as mistakes:
        parts = [
            _summary(held, explainable=model is not None),
            compare_systems(held),
            diagnose(under_rule.predictions, held.metric, under_rule.decided),
            Outcome({}) if held.scored.target.numeric else calibration(held.scored, held.units(held.scored)),
            under_rule.outcome(),
            audit(held),
            informative_words(held, model),
        ]
        later = [search_effects(searched.candidates, held.metric), profile(study.corpus)]
        later += [extra.outcome(held, value) for extra, value in params.extras if extra.outcome]
        # Last, because it is the slow part: a wrong switch above is reported at once.
        if not len(held.targets.unrepresentative):  # a sample of picked rows is not what fewer labels would have been
            later.append(_learning(held))
        parts += [mistakes(), *later]

    outcome = Outcome({})
    for part in parts:
        _merge(vars(outcome), vars(part))
    return outcome


def _add_systems(held: HeldOut, systems: dict[str, Output]) -> None:
    for name in systems.keys() & held.headline.systems.keys():
        raise WordlabError(f"studies.{held.study.name}.recipes.{name}: The results use this name. Choose another.")
    held.headline.systems |= systems


def _summary(held: HeldOut, explainable: bool) -> Outcome:
    headline, notes = held.scored, []
    metrics: dict[str, Any] = {"kind": headline.kind, "metric": held.metric, "split": held.split}
    # For `wordlab compare`, which may read this file without the code that declared the metric.
    metrics["lower_is_better"] = METRICS[held.metric].lower_is_better
    if headline.target.numeric:
        metrics["scale"] = "log(1 + target)" if held.study.params.model.log_target else "target"
    if held.study.params.model.log_target:
        notes.append("Errors and residuals are on the scale of log(1 + target).")
    if not explainable:
        notes.append("The chosen estimator is not linear, so there are no heaviest words and no shading.")
    if picked := len(held.targets.unrepresentative):
        notes.append(f"Labelled rows that teach the model but are no random sample, so do not measure it: {picked:,}.")
    groups = len(set(held.groups[headline.rows].tolist())) if held.has_groups else None
    metrics["rows"] = {"train": len(held.training.rows), "evaluated": len(headline.rows), "groups": groups}
    return Outcome({}, metrics | {"notes": notes, "matrices": held.trained.matrices})


def _learning(held: HeldOut) -> Outcome:
    curves, metric = learning_curves(held.study, held.searched), METRICS[held.metric]
    expected = forecast(curves, metric, len(held.training.rows))
    metrics = {"learning": asdict(expected) | {"summary": expected.sentence(metric)}} if expected else {}
    return Outcome({}, metrics, {"learning_curve": curves})


def _merge(whole: dict[str, Any], part: dict[str, Any]) -> None:
    for key, value in part.items():
        if key not in whole:
            whole[key] = value
        elif isinstance(value, dict):
            _merge(whole[key], value)
        else:
            whole[key] += value
