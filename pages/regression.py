"""How far numeric predictions are off."""

from cutline.text import Translator, numbers
from cutline.ui.controls.offers import advice_offer, result_notices
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Details, Field, Line, Row, Stack
from cutline.views.checks.gate import changes_view
from cutline.views.checks.parts import parts_view
from cutline.views.rules.formula import rule_view
from cutline.views.tasks.regression import RegressionPresenter


def regression(workspace: Workspace, t: Translator) -> list[Block]:
    presenter = RegressionPresenter(workspace.evaluation, t)
    prices = workspace.settings.error_prices
    over, under = prices or (1.0, 1.0)
    sliders = [
        Field("cost_over", t("form.cost_over"), numbers.exact(over), "slider"),
        Field("cost_under", t("form.cost_under"), numbers.exact(under), "slider"),
    ]
    download = Button(t("download.decisions"), "download", "decisions.csv")
    return [
        *presenter.answer(),
        *advice_offer(presenter.result, t),
        *presenter.against_other_models(),
        *result_notices(workspace.evaluation, t),
        *changes_view(workspace.evaluation, t),
        *parts_view(presenter.result, t),
        Details(t("app.error_costs"), [Row([Stack(sliders), presenter.shift_chart()])], is_open=prices is not None),
        *presenter.errors(with_rows=True),
        *rule_view(presenter.result, t, [Line([download])]),
    ]


draw(regression)
