"""The K x K matrix, and each class against the rest."""

from cutline.text import Translator
from cutline.ui.controls.cost_menus import number
from cutline.ui.controls.listings import listing_view
from cutline.ui.controls.offers import result_notices
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Field, Heading, Line, Paragraph
from cutline.views.checks.pairs import contest_sentence, pairs_view
from cutline.views.figures.groups import MATRIX_SCALES
from cutline.views.parts import parts_view
from cutline.views.rules.formula import rule_view
from cutline.views.tasks.classes import multiclass_answer, multiclass_details
from cutline.views.tasks.task_costs import class_costs_view


def multiclass(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation, result = workspace.evaluation, workspace.evaluation.leading
    scale = workspace.selection("scale", MATRIX_SCALES, MATRIX_SCALES[0])
    scales = {str(each): t(f"app.scale_{each}") for each in MATRIX_SCALES}
    controls = [
        Field("scale", t("app.matrix_scale"), scale, "radio", scales, action="select"),
        number("beta", t("app.beta"), workspace.settings, tip=t("metric.f_beta.meaning")),
    ]
    ways = {"": t("priced.by_model"), "cost": t("priced.by_cost")}
    decide_by = Field("choose", t("priced.decide_by"), "cost" * result.rule.by_cost, "radio", ways)
    contest = evaluation.contest(result)
    only_one = [Heading(t("app.only_one_right")), *listing_view("pair", workspace, t)] if contest else []
    return [
        *multiclass_answer(result, t),
        *([Paragraph(contest_sentence(contest, t))] if contest else []),
        *result_notices(evaluation, t),
        *parts_view(result, t),
        *class_costs_view(result, t, [decide_by]),
        Line(controls, "inline"),
        *multiclass_details(result, t, scale),
        Details(t("app.rows_behind"), listing_view("confusion", workspace, t)),
        *pairs_view(evaluation.pairs, result, t, only_one),
        *rule_view(result, t, [Line([Button(t("download.decisions"), "download", "decisions.csv")])]),
    ]


draw(multiclass)
