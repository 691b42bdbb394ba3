"""Changes to one rule, as new settings. Each leaves every other rule as it was."""

from dataclasses import replace

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rules.kinds import line_names, review_name
from cutline.analysis.rules.threshold import on_other_scale
from cutline.analysis.settings import Settings
from cutline.analysis.tasks.binary.finding import shortened
from metrics_core.choice import Goal


def with_threshold(evaluation: Evaluation, name: str, value: float | None) -> Settings:
    """For a model, a class, a label or a band's low end. None leaves it to its goal, or to the default."""
    evaluation = _without_advice(evaluation, name)
    if value is not None:
        return evaluation.settings.with_threshold(name, value)
    return _without(_by_name(evaluation), name)


def with_goal(evaluation: Evaluation, name: str, goal: Goal | None) -> Settings:
    """A class or label gets a goal of its own. Binary models answer the same question, and share theirs."""
    evaluation = _without_advice(evaluation, name if evaluation.task.has_classes else None)
    settings = _without(_by_name(evaluation), name, review_name(name))
    goals = {other: own_goal for other, own_goal in settings.goals.items() if other != name}
    if not evaluation.task.has_classes:
        return replace(settings, choose=goal, goals=goals)
    if goal is not None:
        goals[name] = goal
    elif settings.choose is not None:
        goals[name] = "default"
    return replace(settings, goals=goals)


def fixed(evaluation: Evaluation, name: str) -> Settings:
    """The rule as it stands becomes a given one. A label that is decided as predicted gets its default threshold."""
    evaluation = _without_advice(evaluation, name)
    settings = evaluation.settings
    result = evaluation.with_threshold_named(name)
    if result is None or not result.ranking.has_scores:
        return settings
    rule = shortened(result.threshold_on(result.parts.choosing), []) if result.is_as_predicted else result.rule
    return replace(settings, thresholds={**settings.thresholds, **rule.saved})


def with_advice(evaluation: Evaluation, name: str | None = None) -> Settings:
    """Follow the recommendation from now on. One class or label does so alone, and the others stay."""
    result = evaluation.with_threshold_named(name) if name and evaluation.task.has_classes else None
    settings = evaluation.settings
    if result is None:
        return replace(settings, recommend=True)
    return settings if result.is_advised else settings.with_advice_for(result.ranking.name)


def _without_advice(evaluation: Evaluation, name: str | None) -> Evaluation:
    """Before the rule of this name is set by hand, it stops following the advice. No rule moves."""
    if not (evaluation.settings.recommend or evaluation.settings.advised_names):
        return evaluation
    if name is None:
        return replace(evaluation, settings=evaluation.settings.without("recommend"))
    settings = _advice_by_name(evaluation)
    for advised in settings.advised_names:
        result = evaluation.with_threshold_named(advised) if name in (advised, review_name(advised)) else None
        if result:
            thresholds = {**settings.thresholds, **result.rule.saved}
            settings = replace(settings.without_advice_for(advised), thresholds=thresholds)
    return replace(evaluation, settings=settings)


def _advice_by_name(evaluation: Evaluation) -> Settings:
    """In place of `recommend`, each label follows its own advice, and each model's rule becomes a given one."""
    settings = evaluation.settings
    if not settings.recommend:
        return settings
    if evaluation.data.task == "multiclass":
        return settings if settings.cost_matrix else settings.without("recommend")
    if evaluation.data.task == "multilabel":
        return settings.without("recommend").with_advice_for(*evaluation.threshold_names)
    thresholds = dict(settings.thresholds)
    for result in evaluation.models:
        thresholds |= result.fitted
    return replace(settings.without("recommend", "choose", "goals"), thresholds=thresholds)


def with_recalibration(evaluation: Evaluation, is_on: bool) -> Settings:
    """A threshold that was set moves to the other scale, where it flags the same rows."""
    if evaluation.data.task != "binary" or evaluation.settings.recalibrate == is_on:
        return replace(evaluation.settings, recalibrate=is_on)
    lines = [name for model in evaluation.data.models for name in line_names(model.name)]
    settings = replace(_without(_by_name(evaluation), *lines), recalibrate=is_on)
    switched = replace(evaluation, settings=settings)
    leading = evaluation.leading.model
    switched.require_recalibrated((leading.plain or leading).name)
    thresholds = dict(settings.thresholds)
    for before, after in zip(evaluation.models, switched.models, strict=True):
        if before.model is after.model or before.model.plain:
            continue
        for name in thresholds.keys() & {before.model.name, review_name(before.model.name)}:
            moved = on_other_scale(before.model, after.model, before.model.sign * thresholds[name])
            thresholds[name] = after.model.sign * moved + 0.0
    return replace(settings, thresholds=thresholds)


def renamed(settings: Settings, old: str, new: str) -> Settings:
    """Thresholds, goals, requirements, the named model and the baseline follow a model's or a class's new name."""

    def follow(name: str) -> str:
        # A saved name joins its parts by ": ", which can also stand within a model's name.
        return f": {name}: ".replace(f": {old}: ", f": {new}: ", 1)[2:-2]

    return replace(
        settings,
        thresholds={follow(name): value for name, value in settings.thresholds.items()},
        goals={follow(name): goal for name, goal in settings.goals.items()},
        require=tuple(rule.replace(f"[{old}]", f"[{new}]") for rule in settings.require),
        model=None if settings.model is None else follow(settings.model),
        baseline=None if settings.baseline is None else follow(settings.baseline),
    )


def without_rules(settings: Settings) -> Settings:
    """Without every number that belongs to one scale of scores."""
    return settings.without("threshold", "thresholds", "review_from")


def _by_name(evaluation: Evaluation) -> Settings:
    """The same rules, with a threshold that all share written out for each, so that one can change alone."""
    settings = evaluation.settings
    thresholds = {}
    for name in evaluation.threshold_names:
        given = settings.threshold_for(name)
        if given is not None:
            thresholds[name] = given
        if settings.review_from is not None and "review_from" in evaluation.task.usable(settings):
            thresholds[review_name(name)] = settings.review_from
    return replace(settings, threshold=None, review_from=None, thresholds={**thresholds, **settings.thresholds})


def _without(settings: Settings, *names: str) -> Settings:
    return replace(
        settings, thresholds={name: value for name, value in settings.thresholds.items() if name not in names}
    )
