"""What `web/static/lesson.js` is sent: the page, and a frame for every stop of each slider.

Each slider's frames hold the other sliders where they are, so the size is a sum and not a product. Releasing a
slider fetches the others' frames anew.
"""

from dataclasses import asdict
from typing import Any

from cutline.figures.theme import OUTCOME_COLORS
from cutline.learn import cases
from cutline.learn.course import LESSONS, Place
from cutline.learn.lesson import Position
from cutline.learn.marks import Mark
from cutline.web.markup import render


def lesson_payload(place: Place) -> dict[str, Any]:
    lesson, position = place.lesson, place.position
    sliders, plots = lesson.sliders(), lesson.plots()
    mark_numbers: dict[Mark, int] = {}

    def frame_at(at: Position) -> dict[str, Any]:
        frame = lesson.frame(at)
        return {
            "marks": {
                plot: [mark_numbers.setdefault(mark, len(mark_numbers)) for mark in marks]
                for plot, marks in frame.marks.items()
            },
            "yRange": frame.y_range,
            "sentence": frame.sentence,
            "readout": render("lesson_readout", lesson.t, frame=frame, colors=OUTCOME_COLORS),
        }

    tracks = {
        slider.name: {
            "stops": list(slider.stops),
            "labels": [slider.write(stop) for stop in slider.stops],
            "frames": [frame_at({**position, slider.name: stop}) for stop in slider.stops],
        }
        for slider in sliders
    }
    html = render(
        "lesson",
        lesson.t,
        lesson=lesson,
        keys=list(LESSONS),
        sliders=sliders,
        plots=plots,
        quiz=lesson.quiz_values(),
        most_cases=cases.MOST_CASES,
        largest_score=cases.LARGEST_SCORE,
        score_step=10**-cases.MOST_DECIMALS,
    )
    return {
        "html": html,
        "lesson": lesson.key,
        "cases": str(lesson.cases),
        "position": {slider.name: slider.stops.index(position[slider.name]) for slider in sliders},
        "tracks": tracks,
        "marks": [{name: value for name, value in vars(mark).items() if value is not None} for mark in mark_numbers],
        "drags": {plot: asdict(drag) for plot, drag in lesson.drags(position).items()},
    }
