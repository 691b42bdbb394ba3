"""Lesson 1: a threshold sorts the cases into the four cells of the matrix."""

from cutline.figures.theme import ACCENT, OUTCOME_COLORS, UNIT_RANGE, axis, guide, live_figure
from cutline.learn.cases import TWENTY_CASES
from cutline.learn.lesson import Drag, Frame, Lesson, Matrix, Plot, Position, Slider, outcome_counts
from cutline.learn.marks import Mark, Symbol, box, label, spots, stroke
from cutline.text import numbers

_THRESHOLDS = [hundredths / 100 for hundredths in range(101)]
_POSITIVE_LANE, _NEGATIVE_LANE, _TOP = 1.5, 0.5, 2.25
QUIZ_THRESHOLDS = (0.7, 0.8)


class ThresholdLesson(Lesson):
    key = "threshold"

    def sliders(self) -> list[Slider]:
        return [Slider("threshold", self.t("metric.threshold.name"), _THRESHOLDS, 0.5, "{:.2f}".format)]

    def plots(self) -> dict[str, Plot]:
        lanes = axis(
            self.t("axis.actual"),
            (0, _TOP),
            tickvals=[_POSITIVE_LANE, _NEGATIVE_LANE],
            ticktext=[self.t("lesson.positive"), self.t("lesson.negative")],
            tickangle=-90,
        )
        backdrop = live_figure([guide(UNIT_RANGE, [1, 1])], axis(self.t("lesson.score"), UNIT_RANGE, dtick=0.1), lanes)
        return {"cases": Plot(self.say("chart"), backdrop, self.say("caption"))}

    def drags(self, at: Position) -> dict[str, Drag]:
        return {"cases": Drag("threshold", x=_THRESHOLDS)}

    def frame(self, at: Position) -> Frame:
        threshold = at["threshold"]
        point = TWENTY_CASES.curve.at(threshold)
        counts = outcome_counts(point)
        marks = [
            box(threshold, UNIT_RANGE[1], 0, 2, ACCENT, 0.1),
            stroke([threshold, threshold], [0, 2]),
            label(threshold, 2, self.say("cut", threshold=f"{threshold:.2f}"), up=1),
            *self._lane(TWENTY_CASES.positives, threshold, _POSITIVE_LANE, ("fn", "tp"), "circle"),
            *self._lane(TWENTY_CASES.negatives, threshold, _NEGATIVE_LANE, ("tn", "fp"), "square"),
        ]
        formulas = [
            self.worked("accuracy", "({tp} + {tn}) / {n:g}".format(n=point.total, **counts), point.accuracy),
            self.worked("precision", "{tp} / ({tp} + {fp})".format(**counts), point.precision),
            self.worked("recall", "{tp} / ({tp} + {fn})".format(**counts), point.recall),
            self.worked("fpr", "{fp} / ({fp} + {tn})".format(**counts), point.fpr),
        ]
        sentence = self.say("sentence" if point.flagged else "nothing_flagged", positives=point.positives, **counts)
        return Frame({"cases": marks}, sentence, formulas, Matrix(self.t("chart.matrix"), counts))

    def _lane(
        self, scores: list[float], threshold: float, height: float, outcomes: tuple[str, str], symbol: Symbol
    ) -> list[Mark]:
        """One class, as the outcome left of the threshold and the outcome right of it."""
        # Neighbours are staggered, so that they can be counted on a narrow chart.
        places = [(score, height + (-0.09 if index % 2 else 0.09)) for index, score in enumerate(scores)]
        sides = [each for each in places if each[0] < threshold], [each for each in places if each[0] >= threshold]
        marks = []
        for outcome, side, lean in zip(outcomes, sides, (-1, 1), strict=True):
            if side:
                x, y = zip(*side, strict=True)
                marks.append(spots(x, y, OUTCOME_COLORS[outcome], 18, symbol))
                marks.append(label(threshold + lean / 100, height + 0.34, f"{outcome.upper()} = {len(side)}", lean))
        return marks

    def quiz_values(self) -> dict[str, object]:
        before, after = (TWENTY_CASES.curve.at(threshold) for threshold in QUIZ_THRESHOLDS)
        return {
            "low": numbers.exact(before.threshold),
            "high": numbers.exact(after.threshold),
            "recall_before": numbers.rate(before.recall),
            "recall_after": numbers.rate(after.recall),
            "precision_before": numbers.rate(before.precision),
            "precision_after": numbers.rate(after.precision),
        }
