"""Charts for costs beyond four constants: stakes, review capacity, coverage and a shift."""

import numpy as np

from cutline.analysis.tasks.binary.stakes import Boundary
from cutline.text import Translator
from cutline.views.figures.curves import rings
from cutline.views.figures.theme import OUTCOME_COLORS, SECOND, Figure, axis, dots, figure, guide, line, translucent
from metrics_core.inputs import Floats
from metrics_core.points import Points


def boundary_figure(boundary: Boundary, names: tuple[str, str], label: str, with_rows: bool, t: Translator) -> Figure:
    """The score that flags a row against its amount. `names` are for the plain threshold and for the boundary."""
    traces = []
    if with_rows:
        negative_color = translucent(OUTCOME_COLORS["tn"], 0.5)
        positive_color = translucent(OUTCOME_COLORS["fn"], 0.6)
        traces.append(dots(*boundary.negatives, t("explorer.the_rest"), color=negative_color, size=4))
        traces.append(dots(*boundary.positives, label, color=positive_color, size=5, symbol="diamond"))
    threshold_name, boundary_name = names
    ends = boundary.amounts[[0, -1]]
    traces.append(line(ends, [boundary.plain_threshold] * 2, threshold_name, color=SECOND, dash="dash"))
    traces.append(line(boundary.amounts, boundary.scores, boundary_name))
    return figure(traces, axis(boundary.column, type="log", dtick=1), axis(t("role.score"), (-0.02, 1.02)))


def capacity_figure(capacities: Floats, costs: Floats, band: tuple[float, float], title: str, t: Translator) -> Figure:
    """Cost against review capacity, with a ring at the `band`'s share reviewed and cost."""
    return figure(
        [line(capacities, costs), rings([band], t("band.this_band"))],
        axis(t("band.capacity_axis"), tickformat=".2~%"),
        axis(title, rangemode="tozero", tickformat=",~r"),
    )


def coverage_figure(points: Points, t: Translator) -> Figure:
    """Accuracy on the most confident rows against their share of all rows."""
    coverage = points.flagged_share[1:]
    accuracy = points.precision[1:]
    traces = [guide([0, 1], [accuracy[-1]] * 2, t("chart.all_rows")), line(coverage, accuracy)]
    return figure(
        traces,
        axis(t("coverage.coverage"), (0, 1.02), tickformat=".0%"),
        axis(t("coverage.accuracy"), tickformat=".1~%"),
    )


def shift_figure(shifts: Floats, costs: Floats, marked: float | None, label: str, t: Translator) -> Figure:
    """Cost against the shift, with a ring named `label` at the `marked` one."""
    unshifted_cost = float(np.interp(0.0, shifts, costs))
    traces = [
        line(shifts, costs),
        dots([0.0], [unshifted_cost], t("shift.as_it_is"), color=SECOND, symbol="diamond", size=11),
    ]
    if marked is not None:
        marked_cost = float(np.interp(marked, shifts, costs))
        traces.append(rings([(marked, marked_cost)], label))
    return figure(traces, axis(t("shift.axis")), axis(t("metric.cost_per_row.name"), rangemode="tozero"))
