"""Regression errors. Large data is drawn as a density, with the loneliest cells as dots so that outliers show."""

import numpy as np

from cutline.analysis.tasks.regression.assessment import Cloud, ErrorShapes
from cutline.text import Translator
from cutline.views.figures.theme import ACCENT, Figure, Trace, axis, dots, figure, guide, translucent, values

_MOST_DOTS = 1_500


def against_actual_figure(cloud: Cloud, exact: bool, t: Translator) -> Figure:
    span = _span(cloud.x_centres)
    traces = [*_cloud(cloud, exact), guide(span, span)]
    return figure(traces, axis(t("axis.actual"), span), axis(t("axis.predicted"), span), square=True)


def residual_figure(cloud: Cloud, exact: bool, t: Translator) -> Figure:
    span = _span(cloud.x_centres)
    traces = [*_cloud(cloud, exact), guide(span, [0, 0])]
    return figure(traces, axis(t("axis.predicted"), span), axis(t("axis.error"), _span(cloud.y_centres)))


def error_histogram_figure(shapes: ErrorShapes, t: Translator) -> Figure:
    bars = {"type": "bar", "x": values(shapes.error_centres), "y": values(shapes.error_counts), "showlegend": False}
    traces = [
        bars | {"marker": {"color": translucent(ACCENT, 0.8)}, "hoverinfo": "x+y"},
        guide([0, 0], [0, shapes.error_counts.max()]),
    ]
    return figure(traces, axis(t("axis.error")), axis(t("column.rows")), bargap=0.08)


def _span(centres: np.ndarray) -> list[float]:
    margin = 0.03 * float(np.ptp(centres))
    return [float(centres[0]) - margin, float(centres[-1]) + margin]


def _cloud(cloud: Cloud, exact: bool) -> list[Trace]:
    """Without `exact`, no row's own values enter the figure."""
    if exact and cloud.points is not None:
        return [dots(*cloud.points, color=translucent(ACCENT, 0.55), size=6) | {"hoverinfo": "x+y"}]
    down, across = np.nonzero(cloud.counts)
    lonely = np.argsort(cloud.counts[down, across], kind="stable")[:_MOST_DOTS]
    if len(down) > _MOST_DOTS or cloud.counts.max() > 20:
        lonely = lonely[cloud.counts[down, across][lonely] <= 2 * cloud.counts[down, across].min()]
    dense = cloud.counts.copy()
    dense[down[lonely], across[lonely]] = 0
    size = 4 if dense.any() else 6
    traces = [
        dots(cloud.x_centres[across[lonely]], cloud.y_centres[down[lonely]], color=translucent(ACCENT, 0.6), size=size)
        | {"hoverinfo": "x+y"}
    ]
    if dense.any():
        with np.errstate(divide="ignore"):
            shades = [values(row, 3) for row in np.log10(dense)]
        scale = [[0, translucent(ACCENT, 0.3)], [0.6, ACCENT], [1, "#dba10e"]]
        grid = {"x": values(cloud.x_centres, None), "y": values(cloud.y_centres, None), "z": shades}
        traces.insert(0, {"type": "heatmap", **grid, "colorscale": scale, "showscale": False, "hoverinfo": "skip"})
    return traces
