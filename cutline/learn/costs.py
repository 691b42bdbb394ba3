"""Lesson 5: the cost matrix sets a slope, and the line of that slope touches the hull at the cheapest point."""

from cutline.figures.theme import ACCENT, MUTED, SECOND, dots, line
from cutline.learn.cases import TWENTY_CASES
from cutline.learn.lesson import Formula, Frame, Lesson, Matrix, Plot, Position, Slider, outcome_counts
from cutline.learn.marks import Mark, ring, stroke
from cutline.learn.shared import roc_plot
from cutline.text import numbers
from cutline.text.numbers import amount
from metrics_core import Costs, OperatingPoint

_PRICES = range(1, 11)
_SLIDE = [twentieths / 20 for twentieths in range(21)]
QUIZ_COSTS = Costs(fn=5, fp=1)


def iso_cost_slope(costs: Costs, point: OperatingPoint) -> float:
    weight = costs.probability_cost(point.prevalence)
    return (1 - weight) / weight


def iso_cost_line(costs: Costs, cheapest: OperatingPoint, slide: float) -> Mark:
    """At `slide` 0 it passes through the perfect corner, and at 1 through the cheapest point."""
    slope = iso_cost_slope(costs, cheapest)
    intercept = 1 - slide * (cheapest.fnr + slope * cheapest.fpr)
    ends = [-1, 2]
    return stroke(ends, [intercept + slope * fpr for fpr in ends], SECOND, dash="dash")


class CostsLesson(Lesson):
    key = "costs"

    def sliders(self) -> list[Slider]:
        return [
            Slider("c01", self.t("cost.fn"), _PRICES, 1),
            Slider("c10", self.t("cost.fp"), _PRICES, 1),
            Slider("slide", self.say("slide"), _SLIDE, 1, numbers.percent, playable=True),
        ]

    def plots(self) -> dict[str, Plot]:
        points, hull = TWENTY_CASES.curve.points(), TWENTY_CASES.curve.hull
        traces = [dots(points.fpr, points.tpr, color=MUTED, size=8), line(hull.fpr, hull.tpr, color=ACCENT)]
        return {"roc": roc_plot(self.t, traces, self.say("caption"))}

    def frame(self, at: Position) -> Frame:
        costs, slide = Costs(fn=at["c01"], fp=at["c10"]), at["slide"]
        best = TWENTY_CASES.curve.cheapest(costs)
        cost = costs.per_row(best)
        marks = [iso_cost_line(costs, best, slide)]
        if slide == 1:
            marks.append(ring(best.fpr, best.recall))
            sentence = self.say(
                "touches", threshold=numbers.exact(best.threshold), cost=amount(cost), **outcome_counts(best)
            )
        else:
            sentence = self.say("out_of_reach", cost=amount(slide * cost))
        cells = {"tp": "c00 = 0", "fn": f"c01 = {costs.fn:g}", "fp": f"c10 = {costs.fp:g}", "tn": "c11 = 0"}
        error = [
            "(c01·FN + c10·FP) / n",
            f"({costs.fn:g} × {best.fn:g} + {costs.fp:g} × {best.fp:g}) / {best.total:g}",
            amount(cost),
        ]
        slope = [
            "(c10·m⁻) / (c01·m⁺)",
            f"({costs.fp:g} × {best.negatives:g}) / ({costs.fn:g} × {best.positives:g})",
            amount(iso_cost_slope(costs, best)),
        ]
        formulas = [Formula(self.say("slope"), slope), Formula(self.say("error"), error)]
        return Frame({"roc": marks}, sentence, formulas, Matrix(self.say("matrix"), cells))

    def quiz_values(self) -> dict[str, object]:
        before, after = (TWENTY_CASES.curve.cheapest(costs) for costs in (Costs(), QUIZ_COSTS))
        return {
            "miss": QUIZ_COSTS.fn,
            "threshold_before": numbers.exact(before.threshold),
            "threshold_after": numbers.exact(after.threshold),
            "errors_before": before.fn + before.fp,
            "errors_after": after.fn + after.fp,
            "cost_before": amount(QUIZ_COSTS.per_row(before)),
            "cost_after": amount(QUIZ_COSTS.per_row(after)),
        }
