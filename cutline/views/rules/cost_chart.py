"""What a rule would cost if it flagged, or reviewed, more or fewer cases."""

import numpy as np

from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator, numbers
from cutline.views.blocks import Chart
from cutline.views.cells import money, scope
from cutline.views.figures.costs import capacity_figure
from cutline.views.figures.curves import cost_by_share_figure


def cost_chart(result: BinaryResult, t: Translator) -> Chart:
    """Cost by the share flagged; with a review band, by the share that can be reviewed."""
    projection = result.projection
    axis_title = t("decide.cost_axis", scope=scope(result, t))
    caption = t("decide.own_rows_only") if result.estimate else ""
    if result.rule.low is not None:
        marked = (result.measured.reviewed_share, projection.on_own_rows.cost)
        figure = capacity_figure(*projection.cost_by_capacity, marked, axis_title, t)
        return Chart(t("band.chart"), figure, t.sentences(_worth_of_capacity(result, t), caption), 310, name="capacity")
    marked = (result.measured.deployed.flagged_share, projection.on_own_rows.cost)
    most_flagged = result.objective.limits.max_flagged
    figure = cost_by_share_figure(*projection.cost_by_share(), marked, most_flagged, axis_title, t)
    return Chart(t("decide.cost_chart"), figure, caption, 310, name="cost_by_share")


def _worth_of_capacity(result: BinaryResult, t: Translator) -> str:
    """What about a tenth of the charted capacity more would save. Empty if that is nothing, or there is no limit."""
    if not result.settings.max_reviewed:
        return ""
    capacities, costs = result.projection.cost_by_capacity
    volume = result.objective.volume
    share = result.measured.reviewed_share
    more_reviews = numbers.supported(0.1 * capacities[-1] * volume, 1e15)
    before, after = np.interp([share, share + more_reviews / volume], capacities, costs).tolist()
    if not before - after > 1e-9 * abs(before):
        return ""
    saving = money(float(f"{before - after:.2g}"), result.settings)
    return t("band.worth", count=more_reviews, scope=scope(result, t), saving=saving)
