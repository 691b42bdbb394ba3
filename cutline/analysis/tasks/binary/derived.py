"""Models that Cutline makes from the file's: recalibrated probabilities, and a ranking by what is at stake."""

import math
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from cutline.analysis.memo import Memo
from cutline.analysis.objective import Objective
from cutline.analysis.rows.parts import Parts
from cutline.analysis.rows.selection import Rows
from cutline.analysis.scores import pricing
from cutline.analysis.scores.ranking import Ranking
from cutline.intake import terms
from cutline.intake.predictions import Model, ScoreSource
from cutline.intake.terms import Term, case, constant
from cutline.text import Phrase
from cutline.text.messages import CutlineError
from metrics_core.blocks import random_folds
from metrics_core.logistic import Line, Logistic, Scale

CROSS_FOLDS = 5


def _kept(rows: Rows, kind: str, model: Model, variant: Hashable, build: Callable[[], Model]) -> Model:
    """Only the last of each kind, since each is as large as a column."""
    return rows.rankings.get((kind, model.name), partial(Memo, 1)).get(variant, build)


def recalibrated(model: Model, parts: Parts, rows: Rows) -> Model:
    """One line, fitted on the choosing rows, gives the scores. If those rows also measure, `held_out` judges it."""
    if model.score is None:
        raise CutlineError("recalibrate_needs_scores", model=model.name)
    variant = (
        "recalibrated",
        parts.split_column,
        parts.choosing.name,
        parts.measured.name,
        parts.fold_column,
        parts.cluster_column,
    )
    return _kept(rows, "recalibrated", model, variant, lambda: _recalibrate(model, parts, rows, variant))


def _recalibrate(model: Model, parts: Parts, rows: Rows, variant: Hashable) -> Model:
    whole = Ranking.of(rows, model, None)
    scale = Scale.of(whole.curve, whole.has_probabilities)

    def fit(own: Rows) -> Line:
        line = Logistic.of(whole.on(own).curve, scale).line()
        if not isinstance(line, Line):
            raise CutlineError("cannot_recalibrate", model=model.name, reason=Phrase(f"reason.{line.reason}"))
        return line

    line, x = fit(parts.choosing), scale(np.asarray(model.score))
    if line.slope <= 0:
        raise CutlineError("recalibrate_reverses", model=model.name)
    source = ScoreSource(
        Phrase("phrase.recalibrated", {"source": model.source(0).words}), _line_term(model, scale, line)
    )
    found = Model(model.name, line(x), sources=(source,), variant=variant, raw=model, line=line)
    if parts.is_held_out:
        return found
    scores, own = line(x), parts.measured
    hands = random_folds(len(own), own.clusters, CROSS_FOLDS)
    for fold in parts.folds or [own.select(np.flatnonzero(hands == each), "") for each in range(hands.max() + 1)]:
        scores[fold.index] = fit(own.without(fold))(x[fold.index])
    return replace(found, held_out=Model(model.name, scores, variant=(variant, "held_out")))


def _line_term(model: Model, scale: Scale, line: Line) -> Term:
    score, one = model.source(0).term, constant(1.0)
    if scale.is_logit:
        score = case([(score.by("<=", 0.0), constant(scale.least)), (score.by(">=", 1.0), constant(scale.most))], score)
        odds = terms.power(one.by("-", score).by("/", score), constant(line.slope)).by("*", math.exp(-line.intercept))
    else:
        exponent = score.by("*", -model.sign * line.slope).by("-", line.intercept)
        odds = terms.power(constant(math.e), case([(exponent.by(">", 700.0), constant(700.0))], exponent))
    return one.by("/", one.by("+", odds))


def stakes_name(name: str) -> str:
    return f"{name}: by stakes"


def by_stakes(model: Model, objective: Objective, rows: Rows) -> Model:
    """At 0.5, its score gives each row the decision of the least expected cost."""
    data, columns = rows.data, dict(objective.columns)
    if not columns:
        raise CutlineError("stakes_need_column")
    if not Ranking.of(rows, model, None).has_probabilities:
        raise CutlineError("stakes_need_probabilities", model=model.name)

    def price(cell: str) -> Term:
        factor = getattr(objective.prices, cell)
        if cell not in columns:
            return constant(factor)
        amount = terms.column(data.table.column(columns[cell]).name)
        return amount if factor == 1 else amount.by("*", factor)

    def penalty(wrong: str, right: str) -> Term:
        if not getattr(objective.prices, right) and getattr(objective.prices, wrong) >= 0:
            return price(wrong)
        return case([(price(wrong).by(">", price(right)), price(wrong).by("-", price(right)))], constant(0.0))

    def build() -> Model:
        for name in columns.values():
            pricing.require_amounts(data, None, name)
        chance = model.source(0).term
        miss, alarm = chance.by("*", penalty("fn", "tp")), constant(1.0).by("-", chance).by("*", penalty("fp", "tn"))
        term = case([(miss.by(">", 0.0), miss.by("/", miss.by("+", alarm)))], constant(0.0))
        source = ScoreSource(Phrase("phrase.by_stakes", {"source": model.source(0).words}), term)
        scores = np.ascontiguousarray(data.used(term.on(data.table)), dtype=float)
        return Model(stakes_name(model.name), scores, sources=(source,), variant=variant, plain=model)

    variant = model.variant, replace(objective.prices, review=0.0), objective.columns
    return _kept(rows, "by_stakes", model, variant, build)
