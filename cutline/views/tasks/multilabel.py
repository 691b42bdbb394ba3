"""Several labels, each at its own threshold."""

import math
from collections.abc import Mapping

from cutline.analysis.tasks.classes import AVERAGED, weakest_first
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.text import Phrase, numbers
from cutline.text.glossary import metric_name
from cutline.views.blocks import Block, Chart, Crowd, Details, Mark, Paragraph, Table
from cutline.views.cells import metric_stats, threshold_words
from cutline.views.checks.parts import rows_sentence
from cutline.views.figures.groups import rates_figure
from cutline.views.rules.formula import rule_view
from cutline.views.tasks.classes import (
    averages_view,
    class_table,
    curves_view,
    rare_class_worries,
    rare_classes,
    weak_class_worries,
    weakest_sentence,
)
from cutline.views.tasks.costs import cell_costs
from cutline.views.tasks.presenter import Presenter
from cutline.views.tasks.signing import Worry, Worth, crowd
from metrics_core import Confusion
from metrics_core.intervals import Estimate

_HEADLINE_METRICS = ("f1_micro", "f1_macro", "hamming_loss", "subset_accuracy", "auc_macro")
_MOST_IN_CHART = 30


class MultilabelPresenter(Presenter[MultilabelResult]):
    def answer(self) -> list[Block]:
        t = self.t
        result = self.result
        metrics = result.measured.metrics
        on_own_rows = ""
        if result.estimate:
            on_own_rows = t("classes.on_own_rows", figures=self._share_right(metrics))
            metrics = metrics | result.estimate.metrics
        return [
            Paragraph(t.sentences(self._expectation(), rows_sentence(result, t)), "lead"),
            Paragraph(t.sentences(on_own_rows, weakest_sentence(result, t))),
            metric_stats(_HEADLINE_METRICS, metrics, t),
        ]

    def brief_answer(self) -> list[Paragraph]:
        return [Paragraph(self._expectation(), "lead")] if self.result.fitted else []

    def _expectation(self) -> str:
        """The figures for new rows if these chose the thresholds, and otherwise their own."""
        if self.result.estimate:
            return self.t("classes.on_new_rows", figures=self._share_right(self.result.estimate.metrics))
        return self._share_right(self.result.measured.metrics)

    def _share_right(self, metrics: Mapping[str, float]) -> str:
        wrong = numbers.percent(metrics["hamming_loss"])
        if math.isnan(metrics["subset_accuracy"]):
            return self.t("classes.labels_wrong", wrong=wrong)
        subset = numbers.percent(metrics["subset_accuracy"])
        return self.t("classes.labels_right", count=len(self.result.measured.classes), subset=subset, wrong=wrong)

    def action(self) -> str:
        """Names every threshold, where a sentence's list would stop after a few."""
        t = self.t
        rule = self.result.rule
        sentences = []
        if rule.thresholds:
            listed = t("format.list_gap").join(
                t("rule_words.label_at", label=label.ranking.positive, threshold=threshold_words(label.shown, t))
                for label in rule.thresholds
            )
            sentences.append(t("sign.label_thresholds", thresholds=listed))
        if len(rule.thresholds) < len(rule.labels):
            sentences.append(t.write(rule.words[-1]))
        return t.sentences(*sentences)

    def terms(self) -> list[Block]:
        settings = self.result.settings
        sentences = [cell_costs(settings, self.t)]
        if settings.prevalence:
            sentences.append(self.t("sign.label_prevalence", share=numbers.percent(settings.prevalence)))
        return self._terms_line(*sentences)

    def _expected_shares(self) -> Confusion:
        """Of all decisions on a label, for new cases."""
        pooled = self.result.measured.matrices.averages.pooled
        positives = pooled.positives / pooled.total
        missed = positives * (1 - self.result.expected_figure("recall_micro")) if positives else 0.0
        false_alarms = max(self.result.expected_figure("hamming_loss") - missed, 0.0)
        return Confusion(positives - missed, false_alarms, missed, max(1 - positives - false_alarms, 0.0))

    def outcomes(self) -> Crowd:
        t = self.t
        shares = self._expected_shares()
        outcomes: list[tuple[str, float, Mark]] = [
            (t("sign.label_given"), shares.tp, "solid"),
            (t("sign.label_missed"), shares.fn, "cross"),
            (t("sign.label_wrong"), shares.fp, "ring"),
            (t("sign.label_withheld"), shares.tn, "dot"),
        ]
        return crowd(t("sign.of_label_decisions"), outcomes, t)

    def worth(self) -> Worth:
        """The interval is that of the rows' own savings, stretched to the estimate for new cases."""
        result = self.result
        prices = result.objective.prices
        per_hit = prices.fn - prices.tp
        per_false_alarm = prices.tn - prices.fp
        decided = result.measured.decided
        hits = (decided & result.rows.truth).sum(axis=1)
        savings = (per_hit * hits + per_false_alarm * (decided.sum(axis=1) - hits)).astype(float)
        shares = self._expected_shares()
        expected = len(result.measured.classes) * (per_hit * shares.tp + per_false_alarm * shares.fp)
        interval = result.rows.sample.normal_interval(savings)
        stretched = interval.stretched(expected - result.rows.sample.mean(savings))
        return Worth.of(Estimate(expected, stretched), Phrase("sign.giving_no_labels"), result, self.t)

    def own_worries(self) -> list[Worry]:
        return weak_class_worries(self.result, self.t) + rare_class_worries(self.result, self.t)

    def how_sure(self) -> list[Block]:
        return self._expected_range("subset_accuracy", numbers.percent)

    def cautions(self) -> list[Block]:
        blocks = rare_classes(self.result, self.t)
        if self.result.fitted and not self.result.parts.is_held_out:
            blocks.append(Paragraph(self.t("report.labels_tuned"), "warning"))
        return blocks

    def details(self, with_rows: bool) -> dict[str, list[Block]]:
        return {self.t("report.in_detail"): self.labels() + rule_view(self.result, self.t)}

    def tables(self, result: MultilabelResult) -> list[Table]:
        return [class_table(result, self.t)]

    def labels(self) -> list[Block]:
        """Each label's rates, the weakest first, and the averages over them."""
        t = self.t
        labels = self.result.measured.classes
        shown = weakest_first(labels, _MOST_IN_CHART)
        is_cut = len(shown) < len(labels)
        rates = {metric_name(key, t): [getattr(label.counts, key) for label in shown] for key in AVERAGED}
        figure = rates_figure([label.name for label in shown], rates)
        caption = t("classes.weakest_shown", count=len(shown)) if is_cut else ""
        table = class_table(self.result, t)
        return [
            Chart(t("classes.by_label"), figure, caption, 90 + 30 * len(shown), name="labels"),
            Details(t("classes.per_label"), [table]) if is_cut else table,
            averages_view(self.result, t),
            *curves_view(self.result, t),
        ]
