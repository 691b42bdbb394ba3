"""How far numeric predictions are off."""

import math

from cutline.analysis.metrics import METRICS
from cutline.analysis.rows.listing import table_rows
from cutline.analysis.tasks.binary.projection import FEW_POSITIVES
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.analysis.tasks.result import Baseline
from cutline.text import Phrase, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Cell, Chart, Crowd, Details, Mark, Paragraph, Row, Table
from cutline.views.cells import best_marked, metric_cell, metric_stats, money, rows_table, span
from cutline.views.checks.pairs import pairs_view
from cutline.views.checks.parts import measured_on
from cutline.views.figures.costs import shift_figure
from cutline.views.figures.regression import against_actual_figure, error_histogram_figure, residual_figure
from cutline.views.rules.formula import rule_view, rule_words
from cutline.views.sampling import labelled_only
from cutline.views.tasks.costs import cost_paragraph, expected_total
from cutline.views.tasks.presenter import Presenter
from cutline.views.tasks.signing import Gravity, Worry, Worth, crowd, likely
from metrics_core.intervals import Estimate
from metrics_core.shift import error_costs


class RegressionPresenter(Presenter[RegressionResult]):
    def answer(self) -> list[Block]:
        t = self.t
        result = self.result
        metrics = result.measured.metrics
        truth = self.evaluation.data.roles.truth[0]
        off_by = t("regression.off_by", model=result.model.name, mae=numbers.amount(metrics["mae"]), truth=truth)
        keys = ["mae", "rmse", "mbe", "r2", "mape_percent"]
        if math.isnan(metrics["mape_percent"]):
            keys.append("mape_nonzero_percent")
        return [
            Paragraph(t.sentences(off_by, self._against_mean(), measured_on(result, t)), "lead"),
            Paragraph(t(f"regression.{result.leaning}", bias=numbers.amount(abs(metrics["mbe"])))),
            *self.brief_answer(),
            metric_stats(keys, metrics, t, result.measured.intervals),
        ]

    def brief_answer(self) -> list[Paragraph]:
        baseline = self.result.without_model
        if baseline is None:
            return []
        t = self.t
        unshifted = cost_paragraph(self.result, baseline, t)
        worth = self.worth()
        if not self.result.rule.value or worth is None:
            return [unshifted, Paragraph(self._shift_sentence())]
        in_all = t(
            "shift.saves" if worth.saving.value >= 0 else "shift.loses", amount=worth.size, against=worth.against
        )
        return [
            Paragraph(t("shift.before", figures=unshifted.text)),
            Paragraph(t.sentences(self._shift_sentence(), in_all)),
        ]

    def _against_mean(self) -> str:
        if math.isnan(self.result.measured.metrics["rae"]):
            return ""
        if self.result.gain_over_mean > 0:
            return self.t("regression.beats_mean", share=numbers.percent(self.result.gain_over_mean))
        return self.t("regression.no_better")

    def _shift_sentence(self) -> str:
        """What the shift does to the cost, and where it comes from."""
        t = self.t
        result = self.result
        is_given = result.rule.origin == "given"
        if not result.rule.value:
            return t("shift.given_as_zero") if is_given else t("shift.none")
        if is_given:
            basis = t("shift.by_kept")
        elif result.new_data:
            basis = t(f"shift.by_{result.new_data.method}")
        else:
            basis = t("shift.by_own_rows")
        effect = t("shift.effect", action=rule_words(result, t), **expected_total(result, "cost_per_row_shifted", t))
        return t.sentences(effect, basis)

    def terms(self) -> list[Block]:
        settings = self.result.settings
        if settings.error_prices is None:
            return []
        over, under = settings.error_prices
        sentences = [self.t("sign.error_costs", over=money(over, settings), under=money(under, settings))]
        if over != under and self.result.fitted and self.result.rule.value:
            sentences.append(self.t("sign.leans"))
        return self._terms_line(*sentences)

    def outcomes(self) -> Crowd:
        """After the shift, by whether a prediction is within the model's average error."""
        t = self.t
        result = self.result
        errors = result.measured.errors + (result.rule.value or 0.0)
        margin = float(f"{result.measured.metrics['mae']:.2g}")
        shown = numbers.amount(margin)
        count = result.rows.sample.count
        outcomes: list[tuple[str, float, Mark]] = [
            (t("sign.too_low", margin=shown), count(errors < -margin), "cross"),
            (t("sign.close", margin=shown), count(abs(errors) <= margin), "dot"),
            (t("sign.too_high", margin=shown), count(errors > margin), "ring"),
        ]
        return crowd(t("sign.of_predictions"), outcomes, t)

    def worth(self) -> Worth | None:
        """With the shift, less what choosing it on these rows flatters."""
        result = self.result
        prices = result.settings.error_prices
        if prices is None or result.without_model is None:
            return None
        constant = float(result.without_model.always)
        sample = result.rows.sample
        costs = error_costs(result.measured.errors + (result.rule.value or 0.0), *prices)
        saving = Baseline.of(constant, error_costs(constant - result.rows.truth, *prices), costs, sample).saving
        optimism = result.expected_figure("cost_per_row_shifted") - result.figure("cost_per_row_shifted")
        interval = saving.interval.stretched(-optimism)
        always = Phrase("sign.always", {"answer": numbers.amount(constant, 4)})
        return Worth.of(Estimate(saving.value - optimism, interval), always, result, self.t)

    def worth_words(self, worth: Worth | None) -> str:
        if worth:
            return super().worth_words(worth)
        t = self.t
        measured = self.result.measured
        limits = likely(span(measured.intervals["mae"], numbers.amount, t), t)
        guess = numbers.amount(self.result.baseline["mae"])
        return t("sign.off_by", mae=numbers.amount(measured.metrics["mae"]), range=limits, guess=guess)

    def own_worries(self) -> list[Worry]:
        t = self.t
        result = self.result
        worries = []
        if result.settings.error_prices is None:
            if result.measured.metrics["mae"] >= result.baseline["mae"]:
                worries.append(Worry(Gravity.STOP, t("worry.no_gain", against=Phrase("sign.guessing_the_mean"))))
            elif result.leaning != "balanced":
                bias = numbers.amount(abs(result.measured.metrics["mbe"]))
                worries.append(Worry(Gravity.MINOR, t(f"worry.{result.leaning}", bias=bias)))
        lost = result.lost_by_shifting
        if lost:
            worries.append(Worry(Gravity.CARE, t("worry.fails_shifted", rules=lost)))
        return worries + [Worry(Gravity.CARE, paragraph.text) for paragraph in self._few_rows()]

    def how_sure(self) -> list[Block]:
        return self._expected_range("mae", numbers.amount)

    def cautions(self) -> list[Block]:
        return [*self._few_rows()]

    def _few_rows(self) -> list[Paragraph]:
        rows = self.result.rows
        if max(len(rows), rows.observations) >= FEW_POSITIVES:
            return []
        return [Paragraph(self.t("report.few_rows", count=len(rows)), "warning")]

    def details(self, with_rows: bool) -> dict[str, list[Block]]:
        blocks: list[Block] = []
        if self.result.settings.error_prices:
            blocks.append(self.shift_chart())
        blocks += self.errors(with_rows)
        blocks += rule_view(self.result, self.t)
        return {self.t("report.in_detail"): blocks}

    def shift_chart(self) -> Chart:
        t = self.t
        rule = self.result.rule
        label = t("metric.best_shift.name") if rule.origin == "chosen" else t("shift.in_use")
        figure = shift_figure(*self.result.cost_by_shift(), rule.value, label, t)
        return Chart(t("shift.chart"), figure, height=300, name="cost")

    def errors(self, with_rows: bool) -> list[Block]:
        """The errors as charts, every model's metrics, and with `with_rows` the rows with the largest errors."""
        t = self.t
        blocks: list[Block] = [
            self._error_charts(with_rows),
            self._metric_table(),
            Paragraph(t("regression.notation"), "caption"),
            *pairs_view(self.evaluation, t),
        ]
        if with_rows:
            shapes = self.result.measured.shapes
            errors = {t("axis.error"): [numbers.amount(error, 4) for error in shapes.largest_errors]}
            rows = table_rows(self.result.measured.rows, shapes.largest)
            blocks.append(
                Details(t("regression.largest"), [*labelled_only(self.result.rows, t), rows_table(rows, t, errors)])
            )
        return blocks

    def _error_charts(self, with_rows: bool) -> Row:
        t = self.t
        shapes = self.result.measured.shapes
        caption = ""
        if shapes.against_actual.points is None:
            caption = t("regression.density")
        elif not with_rows:
            caption = t("regression.gridded")
        against_actual = against_actual_figure(shapes.against_actual, with_rows, t)
        charts = [
            Chart(t("regression.against_actual"), against_actual, caption, name="predicted"),
            Chart(t("regression.residuals"), residual_figure(shapes.residuals, with_rows, t), name="residuals"),
            Chart(t("regression.distribution"), error_histogram_figure(shapes, t), name="errors"),
        ]
        return Row(charts)

    def _metric_table(self) -> Table:
        """Every model beside guessing the mean."""
        t = self.t
        results = self.evaluation.models
        baseline = self.result.baseline
        rows: list[list[Cell | str]] = []
        for key in baseline:
            if key == "mape_nonzero_percent" and not math.isnan(baseline["mape_percent"]):
                continue
            label = Cell(metric_name(key, t), METRICS[key].formula)
            values = [result.measured.metrics[key] for result in results]
            cells = best_marked(key, values, [metric_cell(key, value, t) for value in values])
            rows.append([label, *cells, metric_cell(key, baseline[key], t), t(f"metric.{key}.meaning")])
        names = [result.model.name for result in results]
        header = [t("column.metric"), *names, t("regression.baseline"), t("regression.reading")]
        return Table(header, rows, (0, len(header) - 1))
