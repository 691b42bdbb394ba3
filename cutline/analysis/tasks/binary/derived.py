"""Models that Cutline makes from the file's: recalibrated probabilities, a ranking by the stakes, decisions alone."""

import math
from dataclasses import replace

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.objective import Objective
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows, one_per_model
from cutline.analysis.rules.kinds import line_names
from cutline.analysis.scores import pricing
from cutline.analysis.scores.ranking import Ranking
from cutline.analysis.settings import Settings
from cutline.intake import terms
from cutline.intake.predictions import Model, ScoreSource
from cutline.intake.terms import Term, case, constant
from cutline.text import Phrase
from cutline.text.messages import CutlineError
from metrics_core.blocks import random_folds
from metrics_core.ledger import Prices
from metrics_core.logistic import Line, Scale

CROSS_FOLDS = 5
_LARGEST_EXPONENT = 700.0


@cached()
def decisions_only(model: Model) -> Model:
    """A multilabel model's predicted columns, without its scores."""
    return Model(model.name, predicted=model.predicted, sources=model.predicted_sources)


def recalibrated(model: Model, parts: Parts, rows: Rows, settings: Settings) -> Model:
    """By the line that was saved with the settings, or else by one that is fitted on the choosing rows."""
    if model.score is None:
        raise CutlineError("recalibrate_needs_scores", model=model.name)
    intercept, slope = (settings.thresholds.get(name) for name in line_names(model.name))
    given = None if intercept is None or slope is None else Line(intercept, slope)
    return _recalibrated(rows, model, parts, given)


def saved_line(model: Model) -> dict[str, float]:
    """The entries of `Settings.thresholds` that recalibrate other data in the same way."""
    if model.line is None:
        return {}
    return dict(zip(line_names(model.name), (model.line.intercept, model.line.slope), strict=True))


@cached(keep=one_per_model)
def _recalibrated(rows: Rows, model: Model, parts: Parts, given: Line | None) -> Model:
    """One line gives the scores. If the rows that fitted it also measure, `held_out` judges it."""
    whole = Ranking.of(rows, model, None)
    scale = Scale.of(whole.curve, whole.has_probabilities)

    def fit(fitting_rows: Rows) -> Line:
        line = whole.on(fitting_rows).fitted_line(scale)
        if not isinstance(line, Line):
            raise CutlineError("cannot_recalibrate", model=model.name, reason=Phrase(f"reason.{line.reason}"))
        return line

    if given is not None and _is_fitted_to(given, whole.on(parts.choosing), scale):
        given = None  # saved from these very rows, which would flatter it
    line = given or fit(parts.choosing)
    if not (0 < line.slope < math.inf and math.isfinite(line.intercept)):
        raise CutlineError("recalibrate_reverses", model=model.name)
    x = scale(np.asarray(model.score))
    words = Phrase("phrase.recalibrated", {"source": model.source(0).words})
    source = ScoreSource(words, _line_term(model, scale, line))
    result = Model(model.name, line(x), sources=(source,), raw=model, line=line, is_line_given=given is not None)
    if given or parts.is_held_out:
        return result
    held_out_scores = line(x)
    for fold in parts.folds or _random_folds(parts.measured):
        held_out_scores[fold.index] = fit(parts.measured.without(fold))(x[fold.index])
    return replace(result, held_out=Model(model.name, held_out_scores))


def _is_fitted_to(line: Line, ranking: Ranking, scale: Scale) -> bool:
    fitted = ranking.fitted_line(scale)
    return isinstance(fitted, Line) and np.allclose(
        [line.intercept, line.slope], [fitted.intercept, fitted.slope], 1e-9
    )


def _random_folds(rows: Rows) -> list[Rows]:
    folds = random_folds(len(rows), rows.clusters, CROSS_FOLDS)
    return [rows.select(np.flatnonzero(folds == fold), "") for fold in range(folds.max() + 1)]


def _line_term(model: Model, scale: Scale, line: Line) -> Term:
    score = model.source(0).term
    one = constant(1.0)
    if scale.is_logit:
        score = case([(score.by("<=", 0.0), constant(scale.least)), (score.by(">=", 1.0), constant(scale.most))], score)
        raw_odds_against = one.by("-", score).by("/", score)
        factor = math.exp(min(-line.intercept, _LARGEST_EXPONENT))
        odds_against = terms.power(raw_odds_against, constant(line.slope)).by("*", factor)
    else:
        exponent = score.by("*", -model.sign * line.slope).by("-", line.intercept)
        # PostgreSQL raises an error for a power that is too small, as well as for one that is too large.
        ends = ((">", _LARGEST_EXPONENT), ("<", -_LARGEST_EXPONENT))
        exponent = case([(exponent.by(beyond, end), constant(end)) for beyond, end in ends], exponent)
        odds_against = terms.power(constant(math.e), exponent)
    return one.by("/", one.by("+", odds_against))


def stakes_name(name: str) -> str:
    return f"{name}: by stakes"


def by_stakes(model: Model, objective: Objective, rows: Rows) -> Model:
    """At 0.5, its score gives each row the decision of the least expected cost."""
    if not objective.columns:
        raise CutlineError("stakes_need_column")
    if not Ranking.of(rows, model, None).has_probabilities:
        raise CutlineError("stakes_need_probabilities", model=model.name)
    return _by_stakes(rows, model, replace(objective.prices, review=0.0), objective.columns)


@cached(keep=one_per_model)
def _by_stakes(rows: Rows, model: Model, prices: Prices, cost_columns: pricing.CostColumns) -> Model:
    data = rows.data
    columns = dict(cost_columns)
    for name in columns.values():
        pricing.require_amounts(data, None, name)

    def price(cell: str) -> Term:
        factor = getattr(prices, cell)
        if cell not in columns:
            return constant(factor)
        amount = terms.column(data.table.column(columns[cell]).name)
        return amount if factor == 1 else amount.by("*", factor)

    def penalty(wrong: str, right: str) -> Term:
        if getattr(prices, right) == 0 and getattr(prices, wrong) >= 0:
            return price(wrong)
        return case([(price(wrong).by(">", price(right)), price(wrong).by("-", price(right)))], constant(0.0))

    probability = model.source(0).term
    expected_miss = probability.by("*", penalty("fn", "tp"))
    expected_alarm = constant(1.0).by("-", probability).by("*", penalty("fp", "tn"))
    share = expected_miss.by("/", expected_miss.by("+", expected_alarm))
    term = case([(expected_miss.by(">", 0.0), share)], constant(0.0))
    source = ScoreSource(Phrase("phrase.by_stakes", {"source": model.source(0).words}), term)
    scores = np.ascontiguousarray(data.used(term.on(data.table)), dtype=float)
    return Model(stakes_name(model.name), scores, sources=(source,), plain=model)
