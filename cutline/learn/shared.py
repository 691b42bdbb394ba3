"""The plots, sliders and formulas that several lessons use."""

from collections.abc import Sequence

from cutline.figures.curves import chance_line, roc_axes
from cutline.figures.theme import Trace, live_figure
from cutline.learn.lesson import Drag, Formula, Lesson, Plot, Slider
from cutline.learn.marks import Mark, label, stroke
from cutline.text import Translator, numbers
from metrics_core import Costs

_MISS_COSTS = (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10, 15, 20)


def roc_plot(t: Translator, traces: Sequence[Trace] = (), caption: str = "") -> Plot:
    return Plot(t("chart.roc"), live_figure([chance_line(), *traces], *roc_axes(t), square=True), caption)


def miss_cost_slider(t: Translator) -> Slider:
    """For lessons in which a false alarm always costs 1."""
    return Slider("c01", t("cost.fn"), _MISS_COSTS, 1)


def miss_cost_drag(prevalence: float) -> Drag:
    """Dragging P(+) along a cost curve sets the cost of a miss."""
    return Drag("c01", x=[Costs(fn=cost).probability_cost(prevalence) for cost in _MISS_COSTS])


def probability_cost_marks(weight: float, top: float) -> list[Mark]:
    """An upright line at P(+), on a cost curve whose y axis ends at `top`."""
    upright = stroke([weight, weight], [0, 0.92 * top], size=1.5, dash="dash")
    return [upright, label(weight, top, f"P(+) = {numbers.rate(weight)}", up=-1)]


def probability_cost_formula(lesson: Lesson, costs: Costs, prevalence: float) -> Formula:
    misses = f"{prevalence:g} × {costs.fn:g}"
    filled_in = f"{misses} / ({misses} + {1 - prevalence:g} × {costs.fp:g})"
    symbols = "p·c01 / (p·c01 + (1 − p)·c10)"
    return lesson.worked("probability_cost", filled_in, costs.probability_cost(prevalence), symbols)
