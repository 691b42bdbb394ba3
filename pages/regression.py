"""How far numeric predictions are off."""

from cutline.text import Translator, numbers
from cutline.ui.controls.offers import result_notices
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Field, Line, Row, Stack
from cutline.views.parts import parts_view
from cutline.views.rules.formula import rule_view
from cutline.views.tasks.regression import regression_answer, regression_details
from cutline.views.tasks.task_costs import shift_view


def regression(workspace: Workspace, t: Translator) -> list[Block]:
    evaluation = workspace.evaluation
    result = evaluation.leading
    answer = [*regression_answer(result, evaluation, t), *result_notices(evaluation, t), *parts_view(result, t)]
    prices = workspace.settings.error_prices
    sliders: list[Block] = [
        Field(name, t(f"form.{name}"), numbers.exact(price), "slider")
        for name, price in zip(("cost_over", "cost_under"), prices or (1.0, 1.0), strict=True)
    ]
    costs = Details(t("app.error_costs"), [Row([Stack(sliders), *shift_view(result, t)])], bool(prices))
    rule = rule_view(result, t, [Line([Button(t("download.decisions"), "download", "decisions.csv")])])
    return [*answer, costs, *regression_details(result, evaluation, True, t), *rule]


draw(regression)
