"""Charts for costs beyond four constants: stakes, review capacity, coverage and a shift."""

import numpy as np

from cutline.analysis.tasks.binary.stakes import Boundary
from cutline.text import Translator
from cutline.views.figures.curves import rings
from cutline.views.figures.theme import OUTCOME_COLORS, SECOND, Figure, axis, dots, figure, guide, line, translucent
from metrics_core.inputs import Floats
from metrics_core.points import Points


def boundary_figure(found: Boundary, names: tuple[str, str], label: str, with_rows: bool, t: Translator) -> Figure:
    ends = found.amounts[[0, -1]]
    rows = [
        dots(*found.negatives, t("explorer.the_rest"), color=translucent(OUTCOME_COLORS["tn"], 0.5), size=4),
        dots(*found.positives, label, color=translucent(OUTCOME_COLORS["fn"], 0.6), size=5, symbol="diamond"),
    ]
    lines = [
        line(ends, [found.plain_threshold] * 2, names[0], color=SECOND, dash="dash"),
        line(found.amounts, found.scores, names[1]),
    ]
    return figure(
        [*rows * with_rows, *lines], axis(found.column, type="log", dtick=1), axis(t("role.score"), (-0.02, 1.02))
    )


def capacity_figure(capacities: Floats, costs: Floats, own: tuple[float, float], title: str, t: Translator) -> Figure:
    x = axis(t("band.capacity_axis"), tickformat=".2~%")
    return figure(
        [line(capacities, costs), rings([own], t("band.this_band"))],
        x,
        axis(title, rangemode="tozero", tickformat=",~r"),
    )


def coverage_figure(points: Points, t: Translator) -> Figure:
    coverage, accuracy = points.flagged_share[1:], points.precision[1:]
    traces = [guide([0, 1], [accuracy[-1]] * 2, t("chart.all_rows")), line(coverage, accuracy)]
    return figure(
        traces,
        axis(t("coverage.coverage"), (0, 1.02), tickformat=".0%"),
        axis(t("coverage.accuracy"), tickformat=".1~%"),
    )


def shift_figure(shifts: Floats, costs: Floats, best: float | None, t: Translator) -> Figure:
    now, shifted = ((each, float(np.interp(each, shifts, costs))) for each in (0.0, best or 0.0))
    traces = [
        line(shifts, costs),
        dots([now[0]], [now[1]], t("shift.as_it_is"), color=SECOND, symbol="diamond", size=11),
        *[rings([shifted], t("metric.best_shift.name"))] * (best is not None),
    ]
    return figure(traces, axis(t("shift.axis")), axis(t("metric.cost_per_row.name"), rangemode="tozero"))
