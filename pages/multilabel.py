"""Each label at its own threshold, and the averages over them."""

from cutline.text import Translator
from cutline.ui.controls.cost_menus import number
from cutline.ui.controls.offers import result_notices
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Line
from cutline.views.parts import parts_view
from cutline.views.rules.formula import rule_view
from cutline.views.tasks.classes import multilabel_answer, multilabel_details


def multilabel(workspace: Workspace, t: Translator) -> list[Block]:
    result = workspace.evaluation.leading
    beta = number("beta", t("app.beta"), workspace.settings, tip=t("metric.f_beta.meaning"))
    answer = [*multilabel_answer(result, t), *result_notices(workspace.evaluation, t), *parts_view(result, t)]
    rule = rule_view(result, t, [Line([Button(t("download.decisions"), "download", "decisions.csv")])])
    return [*answer, *multilabel_details(result, t), Line([beta], "inline"), *rule]


draw(multilabel)
