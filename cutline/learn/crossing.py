"""Lesson 7: when two ROC curves cross, the costs decide which model is better."""

from cutline.figures.curves import cost_axes
from cutline.figures.theme import SERIES, Trace, line, live_figure, series_style
from cutline.learn.cases import Cases, bell
from cutline.learn.lesson import Drag, Formula, Frame, Lesson, Plot, Position, Slider
from cutline.learn.marks import Mark, Symbol, label, spots
from cutline.learn.shared import (
    miss_cost_drag,
    miss_cost_slider,
    probability_cost_formula,
    probability_cost_marks,
    roc_plot,
)
from cutline.text.numbers import amount, rate
from metrics_core import Costs
from metrics_core.cost_curve import CostCurve, cost_ratio, leads
from metrics_core.inputs import Floats

_CLASS_SIZE = 200
_NEGATIVES = bell(_CLASS_SIZE, 0, 1)
# A is sure of most positives and lost on the rest; B is sure of none and lost on none.
MODELS = {
    "A": Cases.of(bell(_CLASS_SIZE, 2.6, 1.9), _NEGATIVES).curve,
    "B": Cases.of(bell(_CLASS_SIZE, 1.05, 0.4), _NEGATIVES).curve,
}
_PREVALENCE = MODELS["A"].hull.prevalence
_COST_CURVES = [CostCurve.from_hull(model.hull.fpr, model.hull.tpr) for model in MODELS.values()]
_SYMBOLS: tuple[Symbol, ...] = ("circle", "diamond")
_TOP = 0.3
QUIZ_COSTS = Costs(fn=5, fp=1)


def least_costs(costs: Costs) -> dict[str, float]:
    """Each model's cost per case at its own cheapest threshold."""
    return {name: costs.per_row(model.cheapest(costs)) for name, model in MODELS.items()}


def break_even_miss_cost() -> float:
    return cost_ratio(leads(_COST_CURVES)[0].end, _PREVALENCE)


def _bold_line(x: Floats, y: Floats, index: int) -> Trace:
    return line(x, y) | {"line": {**series_style(index), "width": 3}}


class CrossingLesson(Lesson):
    key = "crossing"

    def sliders(self) -> list[Slider]:
        return [miss_cost_slider(self.t)]

    def plots(self) -> dict[str, Plot]:
        rocs = [_bold_line(*model.roc(), index) for index, model in enumerate(MODELS.values())]
        envelopes = [
            _bold_line(curve.probability_cost, curve.normalized_cost, index) for index, curve in enumerate(_COST_CURVES)
        ]
        backdrop = live_figure(envelopes, *cost_axes(self.t, _TOP))
        return {
            "roc": roc_plot(self.t, rocs, self.say("roc_caption")),
            "cost": Plot(self.t("chart.cost_curve"), backdrop, self.say("cost_caption")),
        }

    def drags(self, at: Position) -> dict[str, Drag]:
        return {"cost": miss_cost_drag(_PREVALENCE)}

    def frame(self, at: Position) -> Frame:
        costs = Costs(fn=at["c01"])
        weight = costs.probability_cost(_PREVALENCE)
        on_roc: list[Mark] = []
        on_cost = probability_cost_marks(weight, _TOP)
        formulas = [probability_cost_formula(self, costs, _PREVALENCE)]
        for index, (name, model) in enumerate(MODELS.items()):
            best, look = model.cheapest(costs), (SERIES[index], 15, _SYMBOLS[index])
            row = 0.16 - 0.1 * index
            on_roc += [
                spots([best.fpr, 0.42], [best.recall, row], *look),
                label(0.45, row, self.say("legend", name=name, auc=rate(model.auc)), 1),
            ]
            on_cost.append(spots(weight, costs.normalized(best), *look))
            filled_in = f"({costs.fn:g} × {best.fn:g} + {costs.fp:g} × {best.fp:g}) / {best.total:g}"
            steps = ["(c01·FN + c10·FP) / n", filled_in, amount(costs.per_row(best))]
            formulas.append(Formula(self.say("least_cost", name=name), steps))
        least = least_costs(costs)
        verdict = "a_cheaper" if least["A"] < least["B"] else "b_cheaper" if least["B"] < least["A"] else "tied"
        sentence = self.say(verdict, a=amount(least["A"]), b=amount(least["B"]))
        return Frame({"roc": on_roc, "cost": on_cost}, sentence, formulas)

    def quiz_values(self) -> dict[str, object]:
        least = least_costs(QUIZ_COSTS)
        return {
            "miss": QUIZ_COSTS.fn,
            "auc_a": rate(MODELS["A"].auc),
            "auc_b": rate(MODELS["B"].auc),
            "a": amount(least["A"]),
            "b": amount(least["B"]),
            "crossing": amount(break_even_miss_cost()),
        }
