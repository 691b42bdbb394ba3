"""The lessons in order, and the address of a lesson with its settings."""

from collections.abc import Mapping
from dataclasses import dataclass

from cutline.learn.accuracy import AccuracyLesson
from cutline.learn.averages import AveragesLesson
from cutline.learn.cases import WORKED_EXAMPLE, Cases
from cutline.learn.cost_curve import CostCurveLesson
from cutline.learn.costs import CostsLesson
from cutline.learn.crossing import CrossingLesson
from cutline.learn.lesson import Lesson, Position, Slider
from cutline.learn.ranking import RankingLesson
from cutline.learn.regression import RegressionLesson
from cutline.learn.roc import RocLesson
from cutline.learn.threshold import ThresholdLesson
from cutline.text import Translator, numbers

_IN_ORDER: tuple[type[Lesson], ...] = (
    ThresholdLesson,
    AccuracyLesson,
    RocLesson,
    RankingLesson,
    CostsLesson,
    CostCurveLesson,
    CrossingLesson,
    AveragesLesson,
    RegressionLesson,
)
LESSONS = {lesson.key: lesson for lesson in _IN_ORDER}


@dataclass(frozen=True)
class Place:
    lesson: Lesson
    position: Position

    @classmethod
    def from_query(cls, query: Mapping[str, str], t: Translator) -> "Place":
        """Whatever is missing or makes no sense takes its default."""
        cases = Cases.parse(query.get("cases", "")) or WORKED_EXAMPLE
        lesson = LESSONS.get(query.get("lesson", ""), _IN_ORDER[0])(t, cases)
        return cls(lesson, {each.name: _nearest_stop(each, query.get(each.name, "")) for each in lesson.sliders()})

    def query(self) -> dict[str, str]:
        """Defaults are left out. An edited table stays, so that it outlasts a visit to another lesson."""
        moved = [each.name for each in self.lesson.sliders() if self.position[each.name] != each.default]
        table = {} if self.lesson.cases == WORKED_EXAMPLE else {"cases": str(self.lesson.cases)}
        return {"lesson": self.lesson.key, **{name: numbers.exact(self.position[name]) for name in moved}, **table}


def _nearest_stop(slider: Slider, text: str) -> float:
    try:
        wanted = float(text)
    except ValueError:
        return slider.default
    if not slider.stops[0] <= wanted <= slider.stops[-1]:
        return slider.default
    return min(slider.stops, key=lambda stop: abs(stop - wanted))
