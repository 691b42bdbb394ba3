"""Regression errors. Large data is drawn as a density, with the sparsest cells as dots so that outliers show."""

import numpy as np

from cutline.analysis.tasks.regression.shapes import Cloud, ErrorShapes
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
    """The rows as dots, or as a density. Without `exact`, no row's own values enter the figure."""
    if exact and cloud.points is not None:
        return [dots(*cloud.points, color=translucent(ACCENT, 0.55), size=6) | {"hoverinfo": "x+y"}]
    rows, columns = _sparsest_cells(cloud.counts)
    dense = cloud.counts.copy()
    dense[rows, columns] = 0
    size = 4 if dense.any() else 6
    points = dots(cloud.x_centres[columns], cloud.y_centres[rows], color=translucent(ACCENT, 0.6), size=size)
    points["hoverinfo"] = "x+y"
    if not dense.any():
        return [points]
    with np.errstate(divide="ignore"):
        shades = [values(row, 3) for row in np.log10(dense)]
    heatmap = {
        "type": "heatmap",
        "x": values(cloud.x_centres, None),
        "y": values(cloud.y_centres, None),
        "z": shades,
        "colorscale": [[0, translucent(ACCENT, 0.3)], [0.6, ACCENT], [1, "#dba10e"]],
        "showscale": False,
        "hoverinfo": "skip",
    }
    return [heatmap, points]


def _sparsest_cells(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of the cells to draw as dots: all of a thin cloud, and the emptiest of a thick one."""
    rows, columns = np.nonzero(counts)
    occupied = counts[rows, columns]
    sparsest = np.argsort(occupied, kind="stable")[:_MOST_DOTS]
    if len(occupied) > _MOST_DOTS or counts.max() > 20:
        sparsest = sparsest[occupied[sparsest] <= 2 * occupied.min()]
    return rows[sparsest], columns[sparsest]
