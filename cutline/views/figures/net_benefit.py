"""The decision curves of all models."""

from collections.abc import Mapping

import numpy as np

from cutline.analysis.checks.net_benefit import DecisionCurves
from cutline.text import Translator
from cutline.views.figures.theme import Figure, axis, figure, guide, line, series_style


def decision_curves_figure(curves: DecisionCurves, legends: Mapping[str, str], t: Translator) -> Figure:
    """Net benefit against the risk, beside flagging all and nothing (Vickers and Elkin, 2006).

    `legends` are by the models' names, and ready for Plotly.
    """
    traces = [
        guide(curves.risks, curves.flag_all, t("chart.flag_all"), "solid"),
        guide(curves.risks[[0, -1]], [0, 0], t("chart.flag_nothing")),
    ]
    for index, (name, benefits) in enumerate(curves.models.items()):
        traces.append(line(curves.risks, benefits, name, **series_style(index)) | {"name": legends[name]})
    top = float(np.max([curves.flag_all, *curves.models.values()]))
    if not top > 0:
        top = 1.0
    # Far below 0, a line says only that flagging nothing is better.
    benefit_axis = axis(t("metric.net_benefit.name"), (-0.2 * top, 1.08 * top))
    return figure(traces, axis(t("benefit.risk"), curves.risks[[0, -1]].tolist()), benefit_axis)
