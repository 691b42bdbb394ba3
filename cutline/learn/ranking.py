"""Lesson 4: the AUC is the share of positive-negative pairs that are in the right order."""

from itertools import pairwise, product

from cutline.figures.theme import ACCENT, MUTED, OUTCOME_COLORS, Figure, axis, live_figure
from cutline.learn.cases import MOST_DECIMALS, Cases
from cutline.learn.lesson import Frame, Lesson, Plot, Position, Slider
from cutline.learn.marks import Mark, area, box, label, stroke
from cutline.learn.shared import roc_plot
from cutline.text import numbers

RIGHT, WRONG, TIED = "✓", "✗", "½"
_COLORS = {RIGHT: ACCENT, WRONG: OUTCOME_COLORS["fn"], TIED: MUTED}
# Room left of the grid for the positives' scores, which change places and so cannot be ticks.
_LABEL_ROOM = 0.24
_CELL_GAP = 0.004
# Beyond this many characters the negatives' scores stand upright, and need a deeper margin.
_CHARACTERS_ACROSS, _CHARACTER_PIXELS = 20, 6


class RankingLesson(Lesson):
    key = "ranking"
    has_case_table = True

    def sliders(self) -> list[Slider]:
        """Stops on every score and between them: all the places that a case can take in the ranking."""
        scores = sorted({row.score for row in self.cases.rows})
        beyond = min((high - low for low, high in pairwise(scores)), default=1) / 2
        between = [scores[0] - beyond, *((low + high) / 2 for low, high in pairwise(scores)), scores[-1] + beyond]
        stops = sorted(scores + [round(each, MOST_DECIMALS + 1) for each in between])
        return [Slider("score", self.say("score"), stops, self.cases.positives[-1])]

    def plots(self) -> dict[str, Plot]:
        return {
            "pairs": Plot(self.say("chart"), self._grid_backdrop(), self.say("caption")),
            "roc": roc_plot(self.t, caption=self.say("roc_caption")),
        }

    def _grid_backdrop(self) -> Figure:
        scores = [numbers.exact(score) for score in self.cases.negatives]
        longest = max(map(len, scores))
        is_crowded = len(scores) * longest > _CHARACTERS_ACROSS
        columns = axis(
            self.say("negative_scores"),
            (-_LABEL_ROOM, 1),
            tickvals=[(index + 0.5) / len(scores) for index in range(len(scores))],
            ticktext=scores,
            tickangle=-90 if is_crowded else 0,
            showline=False,
        )
        rows = axis(self.say("positive_scores"), (-0.02, 1.02), showticklabels=False, showline=False, ticks="")
        backdrop = live_figure([], columns, rows, square=True)
        if is_crowded:
            backdrop["layout"]["margin"]["b"] += _CHARACTER_PIXELS * (longest - 1)
        return backdrop

    def moved(self, score: float) -> Cases:
        """The table with its lowest positive given this score."""
        return Cases.of([*self.cases.positives[:-1], score], self.cases.negatives)

    def frame(self, at: Position) -> Frame:
        cases = self.moved(at["score"])
        curve, rows = cases.curve, len(cases.rows)
        pairs = len(cases.positives) * len(cases.negatives)
        wrong, tied = curve.steps.pairs()
        right = pairs - wrong - tied
        over_pairs = f"({len(cases.positives)} × {len(cases.negatives)})"
        fpr, tpr = curve.roc()
        roc = [
            area([*fpr, 1], [*tpr, 0], _COLORS[RIGHT], 0.25),
            area([*fpr, 0], [*tpr, 1], _COLORS[WRONG], 0.25),
            stroke(fpr, tpr, ACCENT),
            label(0.97, 0.05, f"AUC = {numbers.rate(curve.auc)}", -1, 1),
        ]
        formulas = [
            self.worked(
                "auc", f"({right:g} + ½ × {tied:g}) / {over_pairs}", curve.auc, "(#(s⁺ > s⁻) + ½ #(s⁺ = s⁻)) / (m⁺m⁻)"
            ),
            self.worked(
                "rank_loss",
                f"({wrong:g} + ½ × {tied:g}) / {over_pairs}",
                curve.rank_loss,
                "(#(s⁺ < s⁻) + ½ #(s⁺ = s⁻)) / (m⁺m⁻)",
            ),
            self.worked("rank_loss_all_pairs", f"{wrong:g} / ({rows} × {rows - 1})", curve.rank_loss_all_pairs),
        ]
        sentence = self.say("sentence", pairs=pairs, right=right, wrong=wrong, tied=tied)
        return Frame({"pairs": _grid(cases, at["score"]), "roc": roc}, sentence, formulas)

    def quiz_values(self) -> dict[str, object]:
        pairs = len(self.cases.positives) * len(self.cases.negatives)
        return {"pairs": pairs, "whole": numbers.amount(1 / pairs), "half": numbers.amount(0.5 / pairs)}


def _grid(cases: Cases, moved_score: float) -> list[Mark]:
    """Highest scores at the bottom left, so that the right pairs take the shape of the area under the ROC curve."""
    positives, negatives = cases.positives, cases.negatives
    width, height = 1 / len(negatives), 1 / len(positives)
    marks = []
    for (row, positive), (column, negative) in product(enumerate(positives), enumerate(negatives)):
        verdict = RIGHT if positive > negative else WRONG if positive < negative else TIED
        left, bottom = column * width, row * height
        edges = left + _CELL_GAP, left + width - _CELL_GAP, bottom + _CELL_GAP, bottom + height - _CELL_GAP
        marks += [box(*edges, _COLORS[verdict], 0.3), label(left + width / 2, bottom + height / 2, verdict)]
    marks += [label(0, (row + 0.5) * height, numbers.exact(score), -1) for row, score in enumerate(positives)]
    bottom = positives.index(moved_score) * height
    left, top = 0.01 - _LABEL_ROOM, bottom + height
    return [*marks, stroke([left, 0.997, 0.997, left, left], [bottom, bottom, top, top, bottom], size=2)]
