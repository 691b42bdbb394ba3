"""A threshold or a review band on one score."""

from collections.abc import Iterator

from cutline.analysis.checks.net_benefit import is_asked_for
from cutline.analysis.rows.listing import Outcome, rows_in_cell
from cutline.analysis.rules.limits import describe
from cutline.analysis.scores.axis import histogram, live_points, score_axis
from cutline.analysis.scores.pricing import ledger_at
from cutline.analysis.settings import CELLS
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Phrase, numbers
from cutline.views.blocks import Block, Chart, Crowd, Details, Mark, Paragraph, charts_among
from cutline.views.cells import money, price_words, rows_table, scope
from cutline.views.checks import calibration
from cutline.views.checks.compare import compare_view, curves
from cutline.views.checks.cutoffs import cutoffs_view
from cutline.views.checks.net_benefit import decision_chart, net_benefit_details
from cutline.views.checks.pairs import pairs_view
from cutline.views.checks.smooth_calibration import smooth_calibration_view
from cutline.views.figures.curves import cost_by_threshold_figure, scores_figure
from cutline.views.figures.groups import matrix_figure
from cutline.views.rules import certainty
from cutline.views.rules.advice import is_only_moved
from cutline.views.rules.cost_chart import cost_chart
from cutline.views.rules.decide import recommendation, saving_stats, total_as_written, written_totals
from cutline.views.rules.decide_details import decision_details
from cutline.views.rules.formula import rule_view
from cutline.views.rules.stakes import stakes_view
from cutline.views.sampling import labelled_only, shown_counts
from cutline.views.tasks.costs import cell_costs
from cutline.views.tasks.presenter import Presenter
from cutline.views.tasks.signing import Gravity, Worry, Worth, crowd, has_agreement
from metrics_core.intervals import Estimate

ROWS_PER_CELL = 20
_MISTAKES: tuple[Outcome, ...] = ("fn", "fp")


class BinaryPresenter(Presenter[BinaryResult]):
    @property
    def explorable(self) -> BinaryResult:
        return self.result

    def answer(self) -> list[Block]:
        return [
            *recommendation(self.result, self.t),
            saving_stats(self.result, self.t),
            Paragraph(self.t("decide.totals_are", scope=scope(self.result, self.t)), "caption"),
            Paragraph(self.t.sentences(*self._origin(), *self._assumptions()), "caption"),
        ]

    def brief_answer(self) -> list[Paragraph]:
        objective = self.result.objective
        if objective.goal or objective.review or self.result.settings.volume:
            return recommendation(self.result, self.t)
        return []

    def _origin(self) -> list[str]:
        """Where the threshold comes from, and the limits on it."""
        t = self.t
        rule = self.result.rule
        objective = self.result.objective
        if rule.conflict:
            sentences = [t("origin.nearest")]
        elif is_only_moved(self.result):
            sentences = [t("origin.moved")]
        else:
            sentences = [t(f"origin.{rule.origin}", goal=Phrase(f"goal.{objective.goal or 'cost'}"))]
        if objective.limits.active:
            sentences.append(t("report.limits", limits=describe(objective)))
        return sentences

    def _assumptions(self) -> list[str]:
        """The costs, the prevalence and the volume that the totals rest on."""
        t = self.t
        result = self.result
        settings = result.settings
        costs = {cell: price_words(cell, settings, t) for cell in CELLS}
        sentences = [t("report.costs_in_full" if settings.cost_tp or settings.cost_tn else "report.costs", **costs)]
        if result.rule.low is not None:
            sentences.append(t("report.review_cost", cost=money(settings.prices.review, settings)))
        prevalence = t(
            "report.deployed_prevalence" if result.measured.prevalence else "report.own_prevalence",
            share=numbers.percent(result.measured.deployed.prevalence),
            label=result.ranking.positive,
        )
        sentences.append(prevalence)
        if settings.volume:
            sentences.append(t("report.volume", count=settings.volume, scope=Phrase(f"scope.{settings.period}")))
        return sentences

    def terms(self) -> list[Block]:
        t = self.t
        result = self.result
        settings = result.settings
        sentences = [cell_costs(settings, t)]
        if result.rule.low is not None:
            sentences.append(t("sign.review_cost", cost=money(settings.prices.review, settings)))
        if result.measured.prevalence:
            share = numbers.percent(result.measured.prevalence)
            sentences.append(t("sign.prevalence", share=share, label=result.ranking.positive))
        return self._terms_line(*sentences)

    def outcomes(self) -> Crowd:
        t = self.t
        result = self.result
        totals = result.projection.totals
        label = result.ranking.positive
        # The totals count a reviewed case as rightly decided.
        flagged = result.measured.ends[0].at_prevalence(result.measured.prevalence)
        reached = result.measured.ends[1].at_prevalence(result.measured.prevalence)
        scale = totals.total / reached.total
        reviewed_positives = min((reached.tp - flagged.tp) * scale, totals.tp)
        reviewed_negatives = min((reached.fp - flagged.fp) * scale, totals.tn)
        outcomes: list[tuple[str, float, Mark]] = [
            (t("sign.caught", label=label), totals.tp - reviewed_positives, "solid"),
            (t("sign.missed", label=label), totals.fn, "cross"),
            (t("sign.false_alarms"), totals.fp, "ring"),
        ]
        if result.rule.low is not None:
            outcomes.append((t("sign.reviewed"), reviewed_positives + reviewed_negatives, "slash"))
        outcomes.append((t("sign.left_alone"), totals.tn - reviewed_negatives, "dot"))
        return crowd(t("sign.of_cases"), outcomes, t)

    def worth(self) -> Worth:
        result = self.result
        projection = result.projection
        saving = projection.flag_nothing.saving
        size = total_as_written(abs(written_totals(result, projection.flag_nothing).saving), result, self.t)
        return Worth(Estimate(saving, projection.saving_interval), Phrase("sign.doing_nothing"), size)

    def own_worries(self) -> list[Worry]:
        t = self.t
        result = self.result
        projection = result.projection
        worries = []
        if projection.flag_all.saving <= 0 and not has_agreement(result):
            is_decisive = result.settings.has_prices and projection.flag_all.saving < 0
            no_gain = t("worry.no_gain", against=Phrase("sign.flagging_all"))
            worries.append(Worry(Gravity.STOP if is_decisive else Gravity.CARE, no_gain))
        if projection.review_all and projection.review_all.saving <= 0:
            worries.append(Worry(Gravity.CARE, t("worry.no_gain", against=Phrase("sign.reviewing_all"))))
        for kind, rows in projection.few_rows.items():
            worries.append(Worry(Gravity.CARE, t(f"worry.few_{kind}", count=rows, label=result.ranking.positive)))
        if result.calibration and result.calibration.verdict == "poor":
            worries.append(Worry(Gravity.MINOR, t("worry.calibration")))
        return worries

    def how_sure(self) -> list[Block]:
        return [*certainty.ranges(self.result, self.t), *certainty.tuning(self.result, self.t)]

    def cautions(self) -> list[Block]:
        t = self.t
        result = self.result
        blocks = certainty.cautions(result, t)
        if result.calibration and result.calibration.verdict == "poor":
            blocks.append(Paragraph(calibration.verdict(result, result.calibration, t), "warning"))
        return blocks

    def details(self, with_rows: bool) -> dict[str, list[Block]]:
        t = self.t
        result = self.result
        sections = {t("report.threshold_detail"): self._threshold_details(with_rows)}
        if result.settings.at:
            sections[t("cutoffs.section")] = cutoffs_view(self.evaluation, t)
        _, comparison = self.evaluation.one_vs_rest(None)
        if len(comparison.results) > 1 and result.ranking.has_both_classes:
            verdicts = compare_view(comparison, self.evaluation.contest(result), False, t)
            sections[t("page.compare")] = verdicts + pairs_view(self.evaluation, t)
        if result.calibration:
            binning = result.calibration.binning
            curve = decision_chart(comparison.results, t)
            sections[t("page.calibration")] = [
                *calibration.calibration_view(result, result.calibration, binning, curve, t),
                net_benefit_details(result, comparison.results, t),
                *smooth_calibration_view(result, self.evaluation, t),
            ]
        elif is_asked_for(result.settings):
            curve = decision_chart(comparison.results, t)
            sections[curve.title] = [curve, net_benefit_details(result, comparison.results, t)]
        if with_rows:
            sections[t("report.mistakes")] = self._confident_mistakes()
        return sections

    def _threshold_details(self, with_rows: bool) -> list[Block]:
        blocks: list[Block] = []
        if self.result.rule.low is not None:
            blocks.append(cost_chart(self.result, self.t))
        blocks += stakes_view(self.evaluation, with_rows, self.t)
        blocks += rule_view(self.result, self.t)
        return blocks + decision_details(self.result, self.t)

    def _confident_mistakes(self) -> list[Block]:
        blocks: list[Block] = [*labelled_only(self.result.rows, self.t)]
        for cell in _MISTAKES:
            rows = rows_in_cell(self.result.ranking, self.result.rule.ends, cell, ROWS_PER_CELL)
            blocks.append(Details(self.t(f"metric.{cell}.name"), [rows_table(rows, self.t)]))
        return blocks

    def extra_charts(self) -> Iterator[Chart]:
        """The explorer's charts, standing still."""
        t = self.t
        ranking = self.result.ranking
        _, comparison = self.evaluation.one_vs_rest(None)
        if comparison.scored and ranking.has_both_classes:
            yield from charts_among([curves(comparison, False, t)])

        point = self.result.measured.point
        counts = shown_counts([[point.tp, point.fn], [point.fp, point.tn]], self.result.rows)
        class_names = (ranking.positive, ranking.negative or t("explorer.the_rest"))
        yield Chart(t("chart.matrix"), matrix_figure(counts, class_names, "counts", t), name="matrix")
        if ranking.has_scores:
            yield self._cost_by_threshold()
            yield self._scores_by_class(*class_names)
            yield cost_chart(self.result, t)
        yield decision_chart(comparison.results, t)

    def _cost_by_threshold(self) -> Chart:
        ranking = self.result.ranking
        measured = self.result.measured
        sign = ranking.model.sign
        points = live_points(ranking)
        ledger = ledger_at(ranking, measured.objective, points)
        costs = ledger.per_row(measured.prevalence).cost(measured.objective.prices)
        in_force = [(sign * end, measured.cost_per_row) for end in dict.fromkeys(self.result.rule.ends)]
        is_log = score_axis(ranking).is_log and sign > 0
        figure = cost_by_threshold_figure(sign * points.thresholds, costs, in_force, is_log, self.t)
        return Chart(self.t("chart.cost_by_threshold"), figure, name="cost")

    def _scores_by_class(self, positive: str, negative: str) -> Chart:
        ranking = self.result.ranking
        sign = ranking.model.sign
        axis = score_axis(ranking)
        bins = histogram(ranking)
        edges = sign * axis.spread(len(bins.positives) + 1)
        shares = {positive: bins.positives, negative: bins.negatives}
        figure = scores_figure(edges, shares, axis.is_log and sign > 0, self.t)
        return Chart(self.t("explorer.histogram"), figure, name="scores")
