"""Lesson 2: as positives get rare, accuracy misleads, ROC stands still and P-R falls."""

from functools import cache

import numpy as np

from cutline.figures.curves import precision_recall_axes
from cutline.figures.theme import ACCENT, MUTED, SECOND, live_figure
from cutline.learn.cases import bell
from cutline.learn.lesson import Formula, Frame, Lesson, Plot, Position, Slider
from cutline.learn.marks import label, ring, spots, stroke
from cutline.learn.shared import roc_plot
from cutline.text import numbers
from cutline.text.numbers import rate
from metrics_core import OperatingPoint, Sweep, sweep

_POSITIVES, _NEGATIVES = bell(50, 1, 1), bell(1000, -1, 1)
_PREVALENCES = (0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)
_BETAS = (0.25, 0.35, 0.5, 0.7, 1, 1.5, 2, 3, 4)
THRESHOLD = 0.0
EVEN, RARE = 0.5, 0.01


@cache
def model_at(prevalence: float) -> Sweep:
    """The same scores, weighted so that this share of the cases is positive."""
    sizes = [len(_POSITIVES), len(_NEGATIVES)]
    weights = np.repeat([prevalence / sizes[0], (1 - prevalence) / sizes[1]], sizes)
    return sweep(np.repeat([True, False], sizes), _POSITIVES + _NEGATIVES, weights)


def always_negative(curve: Sweep) -> OperatingPoint:
    return curve.at(curve.flag_nothing)


def best_for_beta(curve: Sweep, beta: float) -> OperatingPoint:
    corners = curve.corners
    return max((corners[index] for index in range(len(corners))), key=lambda point: point.f_beta(beta))


class AccuracyLesson(Lesson):
    key = "accuracy"

    def sliders(self) -> list[Slider]:
        return [
            Slider("prevalence", self.t("lesson.prevalence"), _PREVALENCES, EVEN, numbers.percent),
            Slider("beta", self.say("beta"), _BETAS, 1),
        ]

    def plots(self) -> dict[str, Plot]:
        backdrop = live_figure([], *precision_recall_axes(self.t), square=True)
        return {
            "roc": roc_plot(self.t, caption=self.say("roc_caption")),
            "precision_recall": Plot(self.t("chart.precision_recall"), backdrop, self.say("pr_caption")),
        }

    def frame(self, at: Position) -> Frame:
        prevalence, beta = at["prevalence"], at["beta"]
        curve = model_at(prevalence)
        point, lazy, best = curve.at(THRESHOLD), always_negative(curve), best_for_beta(curve, beta)
        recall, precision = curve.precision_recall()
        marks = {
            "roc": [
                stroke(*curve.roc(), ACCENT),
                ring(point.fpr, point.recall),
                label(1, 0.02, f"AUC = {rate(curve.auc)}", -1, 1),
            ],
            "precision_recall": [
                stroke([0, 1], [prevalence, prevalence], MUTED, 1.5, "dot"),
                stroke(np.repeat(recall, 2)[:-1], np.repeat(precision, 2)[1:], ACCENT),
                spots(best.recall, best.precision, SECOND, 14, "diamond"),
                ring(point.recall, point.precision),
                label(0, prevalence, f"AP = {rate(curve.average_precision)}", 1, 1),
            ],
        }
        sentence = self.say(
            "lazy_wins" if lazy.accuracy > point.accuracy else "model_wins",
            model=numbers.percent(point.accuracy),
            lazy=numbers.percent(lazy.accuracy),
        )
        return Frame(marks, sentence, [*self._rates(point, lazy, prevalence), self._f_beta(best, beta)])

    def _rates(self, point: OperatingPoint, lazy: OperatingPoint, prevalence: float) -> list[Formula]:
        hits, rest = f"{prevalence:g} × {rate(point.recall)}", f"{1 - prevalence:g}"
        accuracy = ["p·TPR + (1 − p)(1 − FPR)", f"{hits} + {rest} × {rate(point.specificity)}", rate(point.accuracy)]
        precision = [
            "p·TPR / (p·TPR + (1 − p)·FPR)",
            f"{hits} / ({hits} + {rest} × {rate(point.fpr)})",
            rate(point.precision),
        ]
        return [
            Formula(self.say("model_accuracy"), accuracy),
            Formula(self.say("lazy_accuracy"), ["1 − p", f"1 − {prevalence:g}", rate(lazy.accuracy)]),
            Formula(self.say("model_precision"), precision),
        ]

    def _f_beta(self, best: OperatingPoint, beta: float) -> Formula:
        precision, recall = rate(best.precision), rate(best.recall)
        filled_in = f"(1 + {beta:g}²) × {precision} × {recall} / ({beta:g}² × {precision} + {recall})"
        name = self.say("best_f_beta", precision=precision, recall=recall)
        return Formula(name, ["(1 + β²)·P·R / (β²·P + R)", filled_in, rate(best.f_beta(beta))])

    def quiz_values(self) -> dict[str, object]:
        even, rare = model_at(EVEN), model_at(RARE)
        return {
            "rare": numbers.percent(RARE),
            "lazy": numbers.percent(always_negative(rare).accuracy),
            "model": numbers.percent(rare.at(THRESHOLD).accuracy),
            "auc": rate(rare.auc),
            "precision_before": rate(even.at(THRESHOLD).precision),
            "precision_after": rate(rare.at(THRESHOLD).precision),
        }
