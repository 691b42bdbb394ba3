"""Lesson 9: which regression errors react to an outlier, a bias, a change of unit and a true value near 0."""

import math

import numpy as np

from cutline.figures.theme import ACCENT, MUTED, SECOND, axis, live_figure
from cutline.learn.lesson import Drag, Frame, Lesson, Plot, Position, Slider
from cutline.learn.marks import spots, stroke
from cutline.text.glossary import METRICS
from cutline.text.numbers import amount
from cutline.views.blocks import Cell, Table
from cutline.views.cells import metric_cell, metric_label, reason
from metrics_core import regression_errors
from metrics_core.inputs import Floats

SHOWN = ("mae", "mbe", "rae", "mape_percent", "mse", "rmse", "rse", "nrmse_std_pred")
START: Position = {"outlier": 0, "bias": 0, "scale": 1, "smallest": 10}
QUIZ_OUTLIER = 40
_OTHER_TRUTHS = (20, 30, 40, 50, 60, 70, 80)
_ERRORS = (5, -7, 4, -6, 7, -4, 6, -5)
_OUTLIER_INDEX = 4
_OUTLIERS = range(0, 51, 2)
_Y_RANGE = (-16, 120)


def values_at(at: Position) -> tuple[Floats, Floats]:
    """The true values and the predictions. The smallest true value keeps its error as it moves."""
    truth = np.array([at["smallest"], *_OTHER_TRUTHS], dtype=float)
    predicted = truth + _ERRORS + at["bias"]
    predicted[_OUTLIER_INDEX] += at["outlier"]
    return truth * at["scale"], predicted * at["scale"]


def metrics_at(at: Position) -> dict[str, float]:
    errors = regression_errors(*values_at(at))
    found: dict[str, float] = {key: getattr(errors, key) for key in SHOWN}
    # Scaling by 0.1 leaves a rounding residue where the errors cancel exactly.
    return found | {"mbe": round(errors.mbe, 9)}


def _filled_in(truth: Floats, predicted: Floats) -> dict[str, str]:
    """The right-hand side of each formula, with its sums worked out."""
    errors, deviations, rows = predicted - truth, truth - truth.mean(), len(truth)
    absolute, squared = amount(np.abs(errors).sum(), 4), amount(np.square(errors).sum(), 4)
    relative = amount(np.abs(errors / truth).sum(), 4) if truth.all() else f"({amount(abs(errors[0]))} / 0 + …)"
    return {
        "mae": f"{absolute} / {rows}",
        "mbe": f"{amount(round(errors.sum(), 9), 4)} / {rows}",
        "rae": f"{absolute} / {amount(np.abs(deviations).sum(), 4)}",
        "mape_percent": f"100 × {relative} / {rows}",
        "mse": f"{squared} / {rows}",
        "rmse": f"√({squared} / {rows})",
        "rse": f"{squared} / {amount(np.square(deviations).sum(), 4)}",
        "nrmse_std_pred": f"{amount(regression_errors(truth, predicted).rmse, 4)} / {amount(predicted.std(), 4)}",
    }


class RegressionLesson(Lesson):
    key = "regression"

    def sliders(self) -> list[Slider]:
        stops = {
            "outlier": _OUTLIERS,
            "bias": range(-10, 11),
            "scale": (0.1, 0.2, 0.5, 1, 2, 5, 10),
            "smallest": (0, 0.1, 0.2, 0.5, 1, 2, 3, 5, 7, 10),
        }
        return [Slider(name, self.say(name), stops[name], default) for name, default in START.items()]

    def plots(self) -> dict[str, Plot]:
        x = axis(self.say("case"), (0.5, len(_ERRORS) + 0.5), dtick=1)
        y = axis("", _Y_RANGE, showticklabels=False, ticks="")
        return {"values": Plot(self.say("chart"), live_figure([], x, y), self.say("caption"))}

    def drags(self, at: Position) -> dict[str, Drag]:
        heights = [float(values_at({**at, "outlier": extra})[1][_OUTLIER_INDEX]) for extra in _OUTLIERS]
        return {"values": Drag("outlier", y=heights)}

    def frame(self, at: Position) -> Frame:
        truth, predicted = values_at(at)
        places = np.arange(1, len(truth) + 1)
        marks = [
            stroke([0, len(truth) + 1], [0, 0], MUTED, 1, "dot"),
            *(stroke([x, x], ends, MUTED, 2) for x, *ends in zip(places, truth, predicted, strict=True)),
            spots(places, truth, ACCENT, 12),
            spots(places, predicted, SECOND, 11, "diamond"),
        ]
        now, start, filled_in = metrics_at(at), metrics_at(START), _filled_in(truth, predicted)
        rows: list[list[Cell | str]] = [
            [
                metric_label(key, self.t),
                f"{METRICS[key].formula} = {filled_in[key]}",
                Cell(metric_cell(key, now[key], self.t).text, strong=True),
                self._change(now[key], start[key]),
            ]
            for key in SHOWN
        ]
        header = [self.t("column.metric"), self.t("glossary.formula"), self.say("now"), self.say("change")]
        low, high = _Y_RANGE
        return Frame(
            {"values": marks},
            self.say("sentence", moved=sum(not math.isclose(now[key], start[key]) for key in SHOWN), count=len(SHOWN)),
            blocks=[Table(header, rows, (0, 1))],
            y_range=(low * at["scale"], high * at["scale"]),
        )

    def _change(self, now: float, start: float) -> Cell:
        if math.isnan(now):
            return Cell(reason(now, self.t), strong=True)
        if math.isclose(now, start):
            return Cell(self.say("same"))
        size = f"×{amount(now / start)}" if start else amount(abs(now))
        return Cell(f"{'▲' if now > start else '▼'} {size}", strong=True)

    def quiz_values(self) -> dict[str, object]:
        before, after = metrics_at(START), metrics_at({**START, "outlier": QUIZ_OUTLIER})
        return {"outlier": QUIZ_OUTLIER} | {key: amount(after[key] / before[key]) for key in ("mae", "rmse", "mse")}
