"""Lesson 3: walk down the ranking to build the ROC curve, and add up its trapezoids."""

import numpy as np

from cutline.figures.theme import ACCENT, SECOND
from cutline.learn.lesson import Drag, Formula, Frame, Lesson, Plot, Position, RankedCase, Slider
from cutline.learn.marks import Mark, area, ring, spots, stroke
from cutline.learn.shared import roc_plot
from cutline.text import numbers
from cutline.text.glossary import METRICS
from cutline.text.numbers import amount, rate
from metrics_core.caching import cached_property
from metrics_core.points import Points

# A few steps in, so that the lesson opens with something on its chart.
_OPENING_STEP = 3


class RocLesson(Lesson):
    key = "roc"
    has_case_table = True

    @cached_property
    def points(self) -> Points:
        """Point `step` is where the curve stands after that many steps."""
        return self.cases.curve.points()

    @cached_property
    def trapezoids(self) -> list[float]:
        """The area that each step adds, from step 1."""
        curve = self.cases.curve
        pairs = curve.positives.total * curve.negatives.total
        so_far = [curve.steps.area_until(alarms) / pairs if alarms else 0.0 for alarms in self.points.fp]
        return [float(each) for each in np.diff(so_far)]

    def sliders(self) -> list[Slider]:
        last = len(self.points) - 1
        return [
            Slider(
                "step",
                self.say("step"),
                range(last + 1),
                min(_OPENING_STEP, last),
                lambda step: f"{step:g} / {last}",
                playable=True,
            )
        ]

    def plots(self) -> dict[str, Plot]:
        return {"roc": roc_plot(self.t)}

    def drags(self, at: Position) -> dict[str, Drag]:
        return {"roc": Drag("step", self.points.fpr.tolist(), self.points.tpr.tolist())}

    def frame(self, at: Position) -> Frame:
        step = int(at["step"])
        threshold = self.points[step].threshold
        ranking = [
            RankedCase(
                row.is_positive,
                numbers.exact(row.score),
                "passed" if row.score > threshold else "current" if row.score == threshold else "waiting",
            )
            for row in self.cases.ranked().rows
        ]
        return Frame({"roc": self._marks(step)}, self._sentence(step), self._formulas(step), ranking=ranking)

    def _marks(self, step: int) -> list[Mark]:
        x, y = self.points.fpr[: step + 1], self.points.tpr[: step + 1]
        marks = []
        for end in range(1, step + 1):
            if self.trapezoids[end - 1]:
                outline = [x[end - 1], x[end - 1], x[end], x[end]], [0, y[end - 1], y[end], 0]
                marks += [area(*outline, SECOND if end == step else ACCENT, 0.25), stroke(*outline, ACCENT, 1)]
        latest = stroke(x[-2:], y[-2:], SECOND, 6)
        return [*marks, stroke(x, y, ACCENT), latest, spots(x, y, ACCENT, 9), ring(x[-1], y[-1])]

    def _sentence(self, step: int) -> str:
        if not step:
            return self.say("start")
        before, after = self.points[step - 1], self.points[step]
        hits, alarms = after.tp - before.tp, after.fp - before.fp
        move = self.say(
            "diagonal" if hits and alarms else "up" if hits else "right",
            score=numbers.exact(after.threshold),
            rise=f"{hits:g}/{after.positives:g}",
            run=f"{alarms:g}/{after.negatives:g}",
        )
        is_last = step == len(self.trapezoids)
        return self.t.sentences(move, self.say("done", auc=rate(self.cases.curve.auc)) if is_last else "")

    def _formulas(self, step: int) -> list[Formula]:
        before, after = self.points[max(step - 1, 0)], self.points[step]
        added = self.trapezoids[:step]
        place = [
            "(FP / m⁻, TP / m⁺)",
            f"({after.fp:g} / {after.negatives:g}, {after.tp:g} / {after.positives:g})",
            f"({amount(after.fpr)}, {amount(after.recall)})",
        ]
        trapezoid = [
            self.say("trapezoid_rule"),
            f"½ × ({amount(after.fpr)} − {amount(before.fpr)}) × ({amount(before.recall)} + {amount(after.recall)})",
            rate(added[-1] if added else 0),
        ]
        terms = " + ".join(amount(each) for each in added if each) or "0"
        total_name = self.t("metric.auc.name") if step == len(self.trapezoids) else self.say("area_so_far")
        return [
            Formula(self.say("place"), place),
            Formula(self.say("trapezoid"), trapezoid),
            Formula(total_name, [METRICS["auc"].formula, terms, rate(sum(added))]),
        ]

    def quiz_values(self) -> dict[str, object]:
        return {
            "adding": sum(map(bool, self.trapezoids)),
            "steps": len(self.trapezoids),
            "auc": rate(self.cases.curve.auc),
        }
