"""All models on one decision curve, and their net benefits with intervals."""

from collections.abc import Sequence

from cutline.analysis.checks.net_benefit import decision_curves, net_benefits
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.views.blocks import Block, Cell, Chart, Details, Paragraph, Table
from cutline.views.cells import metric_cell, model_name, threshold_words
from cutline.views.checks.cutoffs import cutoff_words
from cutline.views.checks.parts import measured_on
from cutline.views.figures.net_benefit import decision_curves_figure
from cutline.views.figures.theme import literal, short
from metrics_core.intervals import Estimate


def decision_chart(results: Sequence[BinaryResult], t: Translator) -> Chart:
    legends = {
        result.model.name: short(model_name(result.model, t), 40) + literal(_fixed_cutoff(result, t))
        for result in results
    }
    figure = decision_curves_figure(decision_curves(results), legends, t)
    caption = t.sentences(t("benefit.caption"), *_fixed_decisions(results, t))
    return Chart(t("calibration.decision_curve"), figure, caption, 400, name="decision_curve")


def net_benefit_details(
    leading: BinaryResult, results: Sequence[BinaryResult], t: Translator, controls: Sequence[Block] = ()
) -> Details:
    return Details(t("benefit.title"), [*controls, *net_benefit_view(leading, results, t)])


def net_benefit_view(leading: BinaryResult, results: Sequence[BinaryResult], t: Translator) -> list[Block]:
    """Each model's net benefit at a few risks; then the leading model's minus each other's."""
    names = {result.model.name: model_name(result.model, t) + _fixed_cutoff(result, t) for result in results}
    by_risk = net_benefits(leading, results)

    def row(risk: float, estimates: Sequence[Estimate]) -> list[Cell | str]:
        cells = [metric_cell("net_benefit", estimate.value, t, estimate.interval) for estimate in estimates]
        return [numbers.exact(risk), *cells]

    benefits = Table(
        [t("benefit.risk"), *names.values(), t("chart.flag_all")],
        [row(benefit.risk, [*benefit.models.values(), benefit.flag_all]) for benefit in by_risk],
    )
    others = [shown for name, shown in names.items() if name != leading.model.name]
    headings = [
        t("benefit.minus", model=names[leading.model.name], other=other) for other in (*others, t("chart.flag_all"))
    ]
    differences = Table(
        [t("benefit.risk"), *headings],
        [row(benefit.risk, [*benefit.over_models.values(), benefit.over_flag_all]) for benefit in by_risk],
    )
    basis = [t("benefit.table_caption"), measured_on(leading, t), *_fixed_decisions(results, t)]
    if leading.measured.prevalence:
        basis.append(t("benefit.own_prevalence"))
    return [benefits, differences, Paragraph(t.sentences(*basis), "caption")]


def _fixed_cutoff(result: BinaryResult, t: Translator) -> str:
    """What follows the name of a score that is no probability."""
    if result.ranking.has_probabilities or not result.ranking.has_scores:
        return ""
    if result.rule.shown == numbers.NO_THRESHOLD:
        return f" ({threshold_words(result.rule.shown, t)})"
    return f" {cutoff_words(result, result.rule.shown)}"


def _fixed_decisions(results: Sequence[BinaryResult], t: Translator) -> list[str]:
    """Which models decide alike at every risk, and which of those had their cut-off fitted to the measured rows."""
    fixed = [result for result in results if not result.ranking.has_probabilities]
    flattered = [result for result in fixed if result.fitted and not result.parts.is_held_out]
    return [
        t(key, names=tuple(result.model.name for result in named), count=len(named))
        for key, named in (("benefit.fixed", fixed), ("benefit.flattered", flattered))
        if named
    ]
