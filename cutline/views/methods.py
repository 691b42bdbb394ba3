"""The methods behind an evaluation's figures, as a paragraph for a paper. It names only those that were used."""

import math
from importlib.metadata import version

from cutline.analysis.checks.agreed import agreed_lines
from cutline.analysis.checks.net_benefit import is_asked_for
from cutline.analysis.checks.periods import Timeline
from cutline.analysis.checks.smooth_calibration import SmoothCalibration, smooth_calibration
from cutline.analysis.evaluation import AnyResult, Evaluation
from cutline.analysis.metrics import GAPS
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Phrase, Translator, numbers
from cutline.views.rules.advice import is_only_moved
from metrics_core.delong import few_clusters_freedom


def methods(evaluation: Evaluation, t: Translator) -> str:
    result = evaluation.leading
    sentences = [t("methods.rows", count=len(result.rows), version=version("cutline"))]
    if evaluation.parts.split_column:
        sentences.append(t("methods.split", measured=result.rows.name))
    sentences += _weighting(evaluation, t)
    if result.model.raw:
        sentences.append(t("methods.recalibrated"))
    sentences += _choice(result, t)
    if isinstance(result, BinaryResult):
        sentences += _promises_and_prevalence(result, t)

    estimated = {key for key, interval in result.measured.intervals.items() if not math.isnan(interval.low)}
    sentences += _intervals(result, estimated, t)
    if isinstance(result, BinaryResult):
        sentences += _calibration(result, t)
        if result.calibration or is_asked_for(result.settings):
            sentences.append(t("methods.decision_curve"))
    sentences += _tests(evaluation, t)
    if not estimated:
        sentences.append(t("methods.no_intervals"))
    elif evaluation.parts.cluster_column:
        sentences.append(t("methods.clusters", cluster=evaluation.parts.cluster_column))
    if result.segments:
        sentences.append(t("methods.segments", group=result.segments.column))
    if evaluation.timeline:
        sentences += _over_time(evaluation.timeline, t)
    sentences += _requirements(evaluation, t)
    return t.sentences(*sentences)


def _calibration(result: BinaryResult, t: Translator) -> list[str]:
    if result.calibration is None:
        return []
    sentences = [t("methods.calibration"), t("methods.observed_over_expected")]
    curve = smooth_calibration(result.ranking)
    if isinstance(curve, SmoothCalibration):
        sentences.append(t("methods.spline", knots=len(curve.knots)))
        if curve.has_band:
            sentences.append(t("methods.band"))
    return sentences


def _over_time(timeline: Timeline, t: Translator) -> list[str]:
    sentences = []
    if any(not math.isnan(trend.p_value) for trend in timeline.history.trends):
        sentences.append(t("methods.trend"))
    if any(not math.isnan(period.psi) for period in timeline.periods[1:]):
        sentences.append(t("methods.drift"))
    return sentences


def _requirements(evaluation: Evaluation, t: Translator) -> list[str]:
    if not agreed_lines(evaluation):
        return []
    sentences = [t("methods.requirements")]
    with_formula = evaluation.leading.measured.intervals.keys() | GAPS
    if any(judged.metric not in with_formula and judged.margin is None for judged in evaluation.requirements):
        sentences.append(t("methods.other_intervals"))
    if evaluation.baseline:
        sentences.append(t("methods.baseline", baseline=evaluation.baseline.model.name))
    return sentences


def _weighting(evaluation: Evaluation, t: Translator) -> list[str]:
    sampling = evaluation.parts.sampling
    if sampling is None:
        is_uneven = any(note.code == "uneven_labels" for note in evaluation.parts.notes)
        return [t("methods.uncorrected")] if is_uneven else []
    if sampling.labelled_by:
        weights = t("methods.labelled_by", column=sampling.labelled_by)
    else:
        weights = t("methods.sampling_weight", column=sampling.weight_column)
    return [weights, t("methods.hajek")]


def _choice(result: AnyResult, t: Translator) -> list[str]:
    """How the rule was fitted, and how its results on new data were estimated."""
    if not result.fitted:
        return []
    is_recommended = result.rule.origin == "recommended"
    method: str = result.new_data.method if result.new_data else "own_rows"
    if not result.is_classification:
        fitting = t("methods.shifted_and_rounded" if is_recommended else "methods.shifted")
    elif is_only_moved(result):
        fitting = t("methods.moved")
    else:
        goals = tuple(Phrase(f"goal.{goal}") for goal in _goals(result))
        fitting = t("methods.recommended" if is_recommended else "methods.chosen", goal=goals)
    if result.is_classification and is_recommended and method == "bootstrap":
        method = "optimism"
    return [fitting, t(f"methods.by_{method}", chosen=result.parts.choosing.name, folds=len(result.parts.folds))]


def _goals(result: AnyResult) -> list[str]:
    """Those that the fitted thresholds were chosen for. Each label can have its own."""
    if not result.has_classes:
        return [result.objective.goal or "cost"]
    return list(dict.fromkeys(result.settings.goal_for(name) or "cost" for name in result.fitted))


def _promises_and_prevalence(result: BinaryResult, t: Translator) -> list[str]:
    promised = set(result.guarantee.promised)
    confidence = numbers.percent(result.settings.confidence or 0)
    sentences = []
    if promised and result.rows.is_sampled:
        sentences.append(t("methods.promise_sampled", confidence=confidence))
    elif promised - {"min_precision"}:
        sentences.append(t("methods.promise", confidence=confidence))
    if "min_precision" in promised and not result.rows.is_sampled:
        sentences.append(t("methods.promise_precision", confidence=confidence))
    if result.measured.prevalence:
        sentences.append(t("methods.prevalence", prevalence=numbers.percent(result.measured.prevalence)))
    return sentences


def _intervals(result: AnyResult, estimated: set[str], t: Translator) -> list[str]:
    """The methods of the intervals of the `estimated` metrics."""
    if result.rows.is_sampled:
        return [t("methods.linearised")] if estimated else []
    sentences = []
    is_reweighted = isinstance(result, BinaryResult) and bool(result.measured.prevalence)
    if estimated & {"recall", "accuracy", "subset_accuracy"}:
        sentences.append(t("methods.wilson_reweighted") if is_reweighted else t("methods.wilson"))
    if estimated & {"lr_positive", "lr_negative"}:
        sentences.append(t("methods.likelihood_ratios"))
    if "mae" in estimated:
        sentences.append(t("methods.mean"))
    if "cost_per_row" in estimated:
        follows_from_rates = isinstance(result, BinaryResult) and result.objective.is_plain
        sentences.append(t("methods.mover") if follows_from_rates else t("methods.gamma"))
    if "auc" in estimated:
        sentences.append(t("methods.obuchowski") if result.parts.cluster_column else t("methods.delong"))
    if isinstance(result, BinaryResult) and "auc" in estimated and _has_few_clusters(result):
        sentences.append(t("methods.few_clusters"))
    return sentences


def _has_few_clusters(result: BinaryResult) -> bool:
    clusters = result.rows.clusters
    if clusters is None:
        return False
    truth = result.ranking.truth
    return few_clusters_freedom(clusters[truth], clusters[~truth]) is not None


def _tests(evaluation: Evaluation, t: Translator) -> list[str]:
    def was_run(p_value: str) -> bool:
        return any(not math.isnan(pair.figures.get(p_value, math.nan)) for pair in evaluation.pairs)

    auc_tests = evaluation.comparison.tests if evaluation.comparison else []
    defined_tests = [test for test in auc_tests if not math.isnan(test.z)]
    sentences = []
    if defined_tests:
        sentences.append(t("methods.paired_auc"))
    if len(defined_tests) > 1:
        sentences.append(t("methods.holm"))
    if was_run("mcnemar_p") and evaluation.parts.sampling:
        sentences.append(t("methods.weighted_pairs"))
    elif was_run("mcnemar_p"):
        sentences.append(t("methods.clustered_pairs") if evaluation.parts.cluster_column else t("methods.mcnemar"))
    if was_run("p_value"):
        sentences.append(t("methods.paired_t"))
    return sentences
