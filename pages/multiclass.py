"""The K x K matrix, and each class against the rest."""

from cutline.text import Translator
from cutline.ui.controls.fields import number
from cutline.ui.controls.listings import listing_view
from cutline.ui.controls.offers import advice_offer, result_notices
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Field, Heading, Line
from cutline.views.checks.gate import changes_view
from cutline.views.checks.pairs import pairs_view
from cutline.views.checks.parts import parts_view
from cutline.views.figures.groups import MATRIX_SCALES
from cutline.views.rules.formula import rule_view
from cutline.views.tasks.multiclass import MulticlassPresenter


def multiclass(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation = workspace.evaluation
    presenter = MulticlassPresenter(evaluation, t)
    result = presenter.result

    ways = {"": t("priced.by_model"), "cost": t("priced.by_cost")}
    decide_by = Field("choose", t("priced.decide_by"), "cost" if result.rule.by_cost else "", "radio", ways)
    scale = workspace.selection("scale", MATRIX_SCALES, MATRIX_SCALES[0])
    scales = {str(name): t(f"app.scale_{name}") for name in MATRIX_SCALES}
    matrix_controls = [
        Field("scale", t("app.matrix_scale"), scale, "radio", scales, action="select"),
        number("beta", t("app.beta"), workspace.settings, tip=t("metric.f_beta.meaning")),
    ]
    blocks = [
        *presenter.answer(),
        *advice_offer(result, t),
        *presenter.against_other_models(),
        *result_notices(evaluation, t),
        *changes_view(evaluation, t),
        *parts_view(result, t),
        *presenter.costs([decide_by]),
        Line(matrix_controls, "inline"),
        *presenter.classes(scale),
        Details(t("app.rows_behind"), listing_view("confusion", workspace, t)),
    ]
    if evaluation.pairs:
        blocks += pairs_view(evaluation, t, [Heading(t("app.only_one_right")), *listing_view("pair", workspace, t)])
    download = Button(t("download.decisions"), "download", "decisions.csv")
    return blocks + rule_view(result, t, [Line([download])])


draw(multiclass)
