"""Lesson 6: each ROC point is a line in cost space, and the cost curve is their lower envelope."""

import numpy as np

from cutline.figures.curves import cost_axes
from cutline.figures.theme import ACCENT, MUTED, SECOND, dots, guide, line, live_figure
from cutline.learn.cases import TWENTY_CASES
from cutline.learn.lesson import Drag, Formula, Frame, Lesson, Plot, Position, Slider
from cutline.learn.marks import Mark, area, label, ring, spots, stroke
from cutline.learn.shared import (
    miss_cost_drag,
    miss_cost_slider,
    probability_cost_formula,
    probability_cost_marks,
    roc_plot,
)
from cutline.text import numbers
from cutline.text.numbers import amount, rate
from metrics_core import Costs, OperatingPoint
from metrics_core.cost_curve import CostCurve
from metrics_core.hull import upper_hull

POINTS = TWENTY_CASES.curve.points()
_PREVALENCES = [twentieths / 20 for twentieths in range(1, 20)]
_OPENING_POINT = 7
# Beside and above the unit square, so that no line runs through a label.
_LABEL_ROOM, _TOP = 0.16, 1.1


def envelope(count: int) -> CostCurve:
    """The lower envelope of the lines of the first `count` ROC points."""
    hull = POINTS.take(upper_hull(POINTS.fp[:count], POINTS.tp[:count]))
    corners = CostCurve.from_hull(hull.fpr, hull.tpr)
    # A whole hull reaches TPR 1, so its envelope ends at 0. A part of one ends at its lowest FNR.
    return CostCurve(corners.probability_cost, np.append(corners.normalized_cost[:-1], POINTS[count - 1].fnr))


class CostCurveLesson(Lesson):
    key = "cost-curve"

    def sliders(self) -> list[Slider]:
        count = len(POINTS)
        return [
            Slider("point", self.say("point"), range(1, count + 1), _OPENING_POINT),
            Slider("lines", self.say("lines"), range(count + 1), 0, playable=True),
            miss_cost_slider(self.t),
            Slider("prevalence", self.t("lesson.prevalence"), _PREVALENCES, POINTS.prevalence, numbers.percent),
        ]

    def plots(self) -> dict[str, Plot]:
        traces = [line(POINTS.fpr, POINTS.tpr, color=MUTED), dots(POINTS.fpr, POINTS.tpr, color=MUTED, size=7)]
        x, y = cost_axes(self.t, _TOP)
        edges = [guide([end, end], [0, 1]) for end in (0, 1)]
        backdrop = live_figure(edges, x | {"range": [-_LABEL_ROOM, 1 + _LABEL_ROOM]}, y)
        return {
            "roc": roc_plot(self.t, traces, self.say("roc_caption")),
            "cost": Plot(self.t("chart.cost_curve"), backdrop, self.say("cost_caption")),
        }

    def drags(self, at: Position) -> dict[str, Drag]:
        return {
            "roc": Drag("point", POINTS.fpr.tolist(), POINTS.tpr.tolist()),
            "cost": miss_cost_drag(at["prevalence"]),
        }

    def frame(self, at: Position) -> Frame:
        point, count = POINTS[int(at["point"]) - 1], int(at["lines"])
        costs, prevalence = Costs(fn=at["c01"]), at["prevalence"]
        weight, height = costs.probability_cost(prevalence), costs.normalized(point.at_prevalence(prevalence))
        marks = {
            "roc": [
                spots(POINTS.fpr[:count], POINTS.tpr[:count], ACCENT, 10, "square"),
                spots(point.fpr, point.recall, SECOND, 14),
                ring(point.fpr, point.recall),
            ],
            "cost": [
                *_added_lines(count),
                *probability_cost_marks(weight, _TOP),
                *_own_line(point),
                ring(weight, height),
            ],
        }
        formulas = [
            probability_cost_formula(self, costs, prevalence),
            self.worked(
                "normalized_cost",
                f"{amount(point.fnr)} × {amount(weight)} + {amount(point.fpr)} × {amount(1 - weight)}",
                height,
            ),
        ]
        if count:
            formulas.append(self._area(count))
        sentence = self.say("sentence", fpr=amount(point.fpr), tpr=amount(point.recall), fnr=amount(point.fnr))
        return Frame(marks, sentence, formulas)

    def _area(self, count: int) -> Formula:
        name = self.say("expected_cost") if count == len(POINTS) else self.say("area_so_far", count=count)
        return Formula(name, ["∫ min (FNR · x + FPR · (1 − x)) dx", rate(envelope(count).area)])

    def quiz_values(self) -> dict[str, object]:
        whole = envelope(len(POINTS))
        return {"points": len(POINTS), "useful": len(whole.probability_cost) - 1, "area": rate(whole.area)}


def _added_lines(count: int) -> list[Mark]:
    if not count:
        return []
    lowest = envelope(count)
    x, y = lowest.probability_cost, lowest.normalized_cost
    lines = [stroke([0, 1], [POINTS[index].fpr, POINTS[index].fnr], MUTED, 1, opacity=0.7) for index in range(count)]
    return [area([*x, 1], [*y, 0], ACCENT, 0.25), *lines, stroke(x, y, ACCENT, 5)]


def _own_line(point: OperatingPoint) -> list[Mark]:
    ends = [0, 1], [point.fpr, point.fnr]
    names = [label(-0.015, point.fpr, "FPR", -1), label(1.015, point.fnr, "FNR", 1)]
    return [stroke(*ends, SECOND), spots(*ends, SECOND, 12), *names]
