"""Lesson 8: micro F1 hardly notices a rare class, and macro F1 does."""

import numpy as np

from cutline.figures.theme import ACCENT, MUTED, SECOND, axis, guide, live_figure, named_axis
from cutline.learn.lesson import Drag, Frame, Lesson, Plot, Position, Slider
from cutline.learn.marks import box, label
from cutline.text.numbers import count, rate
from cutline.views.blocks import Cell, Table
from metrics_core.multiclass import ClassMatrix

_CLASSES = ("cat", "dog", "fox")
FOXES, MOST_FOUND, FEWEST_FOUND = 20, 18, 2
_STOPS = range(FOXES + 1)
_BAR_COLORS = (MUTED, MUTED, SECOND, ACCENT, ACCENT)
_RIGHT_EDGE = 1.14


def matrix_with(found: int) -> ClassMatrix:
    """The foxes that are not found are taken for dogs."""
    return ClassMatrix(np.array([[475, 24, 1], [23, 456, 1], [0, FOXES - found, found]], dtype=float))


class AveragesLesson(Lesson):
    key = "averages"

    def sliders(self) -> list[Slider]:
        return [Slider("found", self.say("found"), _STOPS, MOST_FOUND, lambda found: f"{found:g} / {FOXES}")]

    def plots(self) -> dict[str, Plot]:
        names = [self.say(name) for name in (*_CLASSES, "micro", "macro")]
        rows = named_axis(names) | {"range": [len(names) - 0.5, -0.5]}
        divider = guide([0, _RIGHT_EDGE], [len(_CLASSES) - 0.5] * 2)
        backdrop = live_figure([divider], axis(self.t("metric.f1.name"), (0, _RIGHT_EDGE)), rows)
        return {"bars": Plot(self.say("chart"), backdrop)}

    def drags(self, at: Position) -> dict[str, Drag]:
        return {"bars": Drag("found", x=[matrix_with(found).averages.per_class[-1].f1 for found in _STOPS])}

    def frame(self, at: Position) -> Frame:
        matrix = matrix_with(int(at["found"]))
        averages, pooled = matrix.averages, matrix.averages.pooled
        per_class, micro, macro = [each.f1 for each in averages.per_class], averages.micro("f1"), averages.macro("f1")
        marks = []
        for row, (value, color) in enumerate(zip([*per_class, micro, macro], _BAR_COLORS, strict=True)):
            marks += [box(0, value, row - 0.3, row + 0.3, color, 0.85), label(value, row, rate(value), 1)]
        precision, recall = rate(averages.macro("precision")), rate(averages.macro("recall"))
        formulas = [
            self.worked("f1_micro", f"2 × {pooled.tp:g} / (2 × {pooled.tp:g} + {pooled.fn:g} + {pooled.fp:g})", micro),
            self.worked("f1_macro", f"({' + '.join(map(rate, per_class))}) / {len(per_class)}", macro),
            self.worked(
                "f1_of_macro_means",
                f"2 × {precision} × {recall} / ({precision} + {recall})",
                averages.f1_of_macro_means,
            ),
        ]
        sentence = self.say("sentence", found=at["found"], foxes=FOXES, micro=rate(micro), macro=rate(macro))
        return Frame({"bars": marks}, sentence, formulas, blocks=[self._table(matrix)])

    def _table(self, matrix: ClassMatrix) -> Table:
        names = [self.say(name) for name in _CLASSES]
        rows: list[list[Cell | str]] = [
            [names[actual], *(Cell(count(each), strong=actual == called) for called, each in enumerate(counts))]
            for actual, counts in enumerate(matrix.counts.tolist())
        ]
        return Table([self.say("corner"), *names], rows)

    def quiz_values(self) -> dict[str, object]:
        before, after = matrix_with(MOST_FOUND).averages, matrix_with(FEWEST_FOUND).averages
        return {
            "most": MOST_FOUND,
            "fewest": FEWEST_FOUND,
            "micro_before": rate(before.micro("f1")),
            "micro_after": rate(after.micro("f1")),
            "macro_before": rate(before.macro("f1")),
            "macro_after": rate(after.macro("f1")),
        }
