"""The boxes for the user's own cut-offs, and for the decision curve's range of risks."""

from cutline.analysis.checks.net_benefit import risk_range
from cutline.text import Translator, numbers
from cutline.ui.controls.fields import number
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Details, Field, Line
from cutline.views.checks.cutoffs import cutoffs_view


def cutoffs_box(workspace: Workspace, t: Translator) -> list[Block]:
    """Folded; and only for a binary truth, where some model has scores."""
    comparison = workspace.evaluation.comparison
    if comparison is None or not (comparison.scored or workspace.settings.at):
        return []
    return [Details(t("cutoffs.title"), [_cutoffs_field(workspace, t), *cutoffs_view(workspace.evaluation, t)])]


def risk_fields(workspace: Workspace, t: Translator) -> list[Block]:
    """An empty box shows the end that is used."""
    fields: list[Block] = []
    for name, end in zip(("min_risk", "max_risk"), risk_range(workspace.comparison.results), strict=True):
        fields.append(number(name, t(f"benefit.{name}"), workspace.settings, numbers.amount(end)))
    if workspace.evaluation.comparison:
        fields.append(_cutoffs_field(workspace, t))
    return [Line(fields, "inline")]


def _cutoffs_field(workspace: Workspace, t: Translator) -> Field:
    typed = ", ".join(map(numbers.exact, workspace.settings.at))
    return Field("at", t("cutoffs.field"), typed, placeholder=t("cutoffs.example"), tip=t("cutoffs.tip"))
