"""One class out of several."""

import math
from collections.abc import Sequence

import numpy as np

from cutline.analysis.tasks.multiclass.assessment import Mistake
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.result import Baseline
from cutline.text import Phrase, numbers
from cutline.views.blocks import Block, Cell, Chart, Crowd, Details, Heading, Mark, Paragraph, Row, Stack, Table
from cutline.views.cells import label_in_use, metric_cell, metric_stats, money, scope
from cutline.views.checks.pairs import pairs_view
from cutline.views.checks.parts import rows_sentence
from cutline.views.figures.costs import coverage_figure
from cutline.views.figures.groups import MOST_IN_MATRIX, MatrixScale, matrix_figure
from cutline.views.rules.formula import rule_view, rule_words
from cutline.views.sampling import rows_heading, shown_count, shown_counts
from cutline.views.tasks.classes import (
    averages_view,
    class_table,
    curves_view,
    rare_class_worries,
    rare_classes,
    weak_class_worries,
    weakest_sentence,
)
from cutline.views.tasks.costs import cost_paragraph
from cutline.views.tasks.presenter import Presenter
from cutline.views.tasks.signing import Worry, Worth, crowd
from metrics_core import wilson
from metrics_core.caching import cached_property
from metrics_core.inputs import Floats

_HEADLINE_METRICS = ("accuracy", "f1_macro", "mcc", "kappa", "auc_hand_till", "log_loss")
_MOST_IN_SIGNED_MATRIX = 6
_COVERAGES = (0.5, 0.7, 0.8, 0.9, 0.95, 1.0)


class MulticlassPresenter(Presenter[MulticlassResult]):
    def answer(self) -> list[Block]:
        t = self.t
        result = self.result
        accuracy = t(
            "classes.accuracy",
            model=result.model.name,
            accuracy=numbers.percent(result.measured.metrics["accuracy"]),
            count=len(result.measured.classes),
            baseline=numbers.percent(result.measured.commonest_share),
        )
        # The model's own class goes without saying.
        rule = rule_words(result, t) if result.rule.by_cost else ""
        return [
            Paragraph(t.sentences(rule, accuracy, rows_sentence(result, t)), "lead"),
            *self.brief_answer(),
            Paragraph(t.sentences(weakest_sentence(result, t), self._worst_mistake())),
            metric_stats(_HEADLINE_METRICS, result.measured.metrics, t),
        ]

    def brief_answer(self) -> list[Paragraph]:
        baseline = self.result.without_model
        return [cost_paragraph(self.result, baseline, self.t)] if baseline else []

    def _worst_mistake(self) -> str:
        if not self.result.measured.mistakes:
            return ""
        mistake = self.result.measured.mistakes[0]
        key = "classes.commonest_mistake" if mistake.cost is None else "classes.dearest_mistake"
        return self.t(key, actual=mistake.actual, predicted=mistake.predicted, count=self._shown_rows(mistake))

    def terms(self) -> list[Block]:
        t = self.t
        costs = self.result.costs
        settings = self.result.settings
        if costs is None:
            return self._terms_line()
        if len(costs) > _MOST_IN_SIGNED_MATRIX:
            mistakes = costs[~np.eye(len(costs), dtype=bool)]
            low = money(mistakes.min(), settings)
            return self._terms_line(t("sign.large_matrix", low=low, high=money(mistakes.max(), settings)))
        names = self.result.rows.data.classes
        header = [t("sign.matrix"), *(t("sign.taken_for", name=name) for name in names)]
        rows = [[name, *(money(cost, settings) for cost in row)] for name, row in zip(names, costs, strict=True)]
        return [Table(header, rows), *self._terms_line()]

    def outcomes(self) -> Crowd:
        t = self.t
        measured = self.result.measured
        counts = measured.matrix.counts
        right = float(np.trace(counts))
        wrong = float(counts.sum()) - right
        outcomes: list[tuple[str, float, Mark]] = []
        if measured.mistakes:
            worst = measured.mistakes[0]
            outcomes.append((t("sign.confused", actual=worst.actual, predicted=worst.predicted), worst.rows, "cross"))
        if len(measured.mistakes) > 1:
            outcomes.append((t("sign.other_mistakes"), wrong - measured.mistakes[0].rows, "ring"))
        outcomes.append((t("sign.right_class"), right, "dot"))
        return crowd(t("sign.of_cases"), outcomes, t)

    def worth(self) -> Worth:
        baseline = self.result.without_model or self._always_the_commonest()
        always = Phrase("sign.always", {"answer": self.t("format.quoted", name=baseline.always)})
        return Worth.of(baseline.saving, always, self.result, self.t)

    def _always_the_commonest(self) -> Baseline:
        """Every mistake counts as one."""
        rows = self.result.rows
        commonest = int(np.bincount(rows.truth, rows.weight).argmax())
        mistakes = (rows.truth != commonest).astype(float)
        model_mistakes = (~self.result.right_rows).astype(float)
        return Baseline.of(rows.data.classes[commonest], mistakes, model_mistakes, rows.sample)

    def own_worries(self) -> list[Worry]:
        return weak_class_worries(self.result, self.t) + rare_class_worries(self.result, self.t)

    @cached_property
    def _shown_matrix(self) -> Floats:
        """Each true class's cells sum to the size that its line in the table has."""
        rows = self.result.rows
        counts = self.result.measured.matrix.counts
        if not rows.is_sampled:
            return counts
        sizes = shown_counts(counts.sum(axis=1), rows)
        shown = np.zeros(counts.shape)
        for actual in np.flatnonzero(sizes):
            shown[actual] = numbers.apportioned(counts[actual].tolist(), int(sizes[actual]))
        return shown

    def _shown_rows(self, mistake: Mistake) -> float:
        classes = self.result.rows.data.classes
        return float(self._shown_matrix[classes.index(mistake.actual), classes.index(mistake.predicted)])

    def how_sure(self) -> list[Block]:
        return self._expected_range("accuracy", numbers.percent)

    def cautions(self) -> list[Block]:
        return rare_classes(self.result, self.t)

    def details(self, with_rows: bool) -> dict[str, list[Block]]:
        t = self.t
        blocks = [*self.costs(), *self.classes(), *pairs_view(self.evaluation, t), *rule_view(self.result, t)]
        return {t("report.in_detail"): blocks}

    def tables(self, result: MulticlassResult) -> list[Table]:
        return [class_table(result, self.t)]

    def costs(self, controls: Sequence[Block] = ()) -> list[Block]:
        """What each confusion costs, beside the two ways to decide. Empty without a cost matrix."""
        t = self.t
        result = self.result
        if result.costs is None:
            return []
        totals = np.maximum(result.measured.cost_shares * result.objective.volume, 0)
        figure = matrix_figure(totals, result.rows.data.classes, "counts", t, numbers.amount)
        title = t("priced.chart", scope=scope(result, t))
        chart = Chart(title, figure, height=380 if len(totals) < 7 else 480, name="cost")
        caption = Paragraph(t("priced.by_cost_caption"), "caption")
        return [Row([chart, Stack([self._both_rules_table(), *controls, caption])])]

    def _both_rules_table(self) -> Table:
        t = self.t
        keys = ("accuracy", "cost_per_row")
        rows = []
        for assessment in self.result.both_rules:
            is_in_use = assessment is self.result.measured
            name = t("priced.by_cost") if assessment.rule.by_cost else t("priced.by_model")
            metrics = [metric_cell(key, assessment.metrics[key], t, assessment.intervals[key]) for key in keys]
            rows.append([Cell(name, t("priced.in_force") if is_in_use else "", strong=is_in_use), *metrics])
        return Table([t("priced.decide_by"), *(label_in_use(key, self.result.settings, t) for key in keys)], rows)

    def classes(self, scale: MatrixScale = "counts") -> list[Block]:
        """The confusion matrix, and each class against the rest."""
        t = self.t
        return [
            Row([self._matrix(scale), *self._confused_pairs()]),
            Details(t("classes.per_class"), self.tables(self.result)),
            *self._coverage(),
            averages_view(self.result, t),
            *curves_view(self.result, t),
        ]

    def _matrix(self, scale: MatrixScale) -> Chart:
        t = self.t
        names = self.result.rows.data.classes
        caption = t("classes.matrix_caption")
        if len(names) > MOST_IN_MATRIX:
            caption = t.sentences(caption, t("classes.matrix_cut", count=MOST_IN_MATRIX))
        if len(names) < 7:
            height = 380
        elif len(names) < 20:
            height = 480
        else:
            height = 640
        counts = self._shown_matrix if scale == "counts" else self.result.measured.matrix.counts
        figure = matrix_figure(counts, names, scale, t)
        return Chart(t("chart.matrix"), figure, caption, height, name="matrix")

    def _confused_pairs(self) -> list[Block]:
        t = self.t
        measured = self.result.measured
        if not measured.mistakes:
            return []
        header = [t("axis.actual"), t("axis.predicted"), rows_heading(measured.rows, t), t("classes.share_of_class")]
        rows = [
            [
                mistake.actual,
                mistake.predicted,
                numbers.count(self._shown_rows(mistake)),
                numbers.percent(mistake.share_of_class),
            ]
            for mistake in measured.mistakes
        ]
        title = t("classes.most_confused") if measured.costs is None else t("classes.dearest")
        return [Stack([Heading(title), Table(header, rows, (0, 1))])]

    def _coverage(self) -> list[Block]:
        """Accuracy if the model decides only above a confidence, and hands over the rest. Empty without scores."""
        t = self.t
        measured = self.result.measured
        points = measured.coverage
        if points is None:
            return []
        has_intervals = self.result.rows.all_clusters is None and not math.isnan(measured.intervals["accuracy"].low)
        indices = np.searchsorted(points.flagged_share, np.array(_COVERAGES) - 1e-12)
        rows: list[list[Cell | str]] = []
        for index in dict.fromkeys(indices.tolist()):
            point = points[index]
            interval = None
            if measured.rows.is_sampled:
                interval = measured.accuracy_interval_from(point.threshold)
            elif has_intervals:
                interval = wilson(point.tp, point.flagged)
            rows.append(
                [
                    numbers.exact(point.threshold),
                    numbers.percent(point.flagged_share),
                    metric_cell("accuracy", point.precision, t, interval),
                    numbers.count(shown_count(point.total - point.flagged, measured.rows)),
                ]
            )
        table = Table([t(f"coverage.{key}") for key in ("confidence", "coverage", "accuracy", "handed_over")], rows)
        chart = Chart(t("coverage.chart"), coverage_figure(points, t), name="coverage")
        return [Details(t("coverage.title"), [Paragraph(t("coverage.caption"), "caption"), Row([chart, table])])]
