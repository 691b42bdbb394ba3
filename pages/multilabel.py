"""Each label at its own threshold, and the averages over them."""

from cutline.text import Translator
from cutline.ui.controls.fields import number
from cutline.ui.controls.offers import advice_offer, result_notices
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw
from cutline.views.blocks import Block, Button, Line
from cutline.views.checks.gate import changes_view
from cutline.views.checks.parts import parts_view
from cutline.views.rules.formula import rule_view
from cutline.views.tasks.multilabel import MultilabelPresenter


def multilabel(workspace: Workspace, t: Translator) -> list[Block]:
    presenter = MultilabelPresenter(workspace.evaluation, t)
    beta = number("beta", t("app.beta"), workspace.settings, tip=t("metric.f_beta.meaning"))
    download = Button(t("download.decisions"), "download", "decisions.csv")
    return [
        *presenter.answer(),
        *advice_offer(presenter.result, t),
        *result_notices(workspace.evaluation, t),
        *changes_view(workspace.evaluation, t),
        *parts_view(presenter.result, t),
        *presenter.labels(),
        Line([beta], "inline"),
        *rule_view(presenter.result, t, [Line([download])]),
    ]


draw(multilabel)
