"""Every chart of an evaluation by its name, as a Plotly figure for a paper or a slide."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cutline.analysis.evaluation import Evaluation
from cutline.outputs.report.sections import findings
from cutline.text import Translator
from cutline.text.messages import CutlineError
from cutline.views.blocks import Chart, charts_among
from cutline.views.figures.paper import in_paper_words
from cutline.views.tasks import presenter_for

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_INK = "#14181f"
_FONT = 'Helvetica, Arial, "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif'


def charts_of(evaluation: Evaluation, t: Translator) -> Iterator[Chart]:
    """The usual ones first, so that asking for those computes no other."""
    yield from presenter_for(evaluation, t).extra_charts()
    for section in findings(evaluation, True, t):
        yield from charts_among(section.blocks)


def plotly_figure(evaluation: Evaluation, name: str, t: Translator) -> "Figure":
    from plotly.graph_objects import Figure  # slow to import

    t = t.under(evaluation.settings)
    known_names = []
    for chart in charts_of(evaluation, t):
        if chart.name == name:
            font = {"family": _FONT, "size": 14, "color": _INK}
            return Figure(in_paper_words(chart.figure, t)).update_layout(
                template="simple_white", width=560, height=520, font=font
            )
        known_names.append(chart.name)
    raise CutlineError("unknown_figure", name=name, names=", ".join(dict.fromkeys(known_names)))
