"""The bar's menu of costs: four for a yes/no question, a matrix for classes, and two for numbers."""

import numpy as np

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.settings import PERIODS, Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.text import Translator, numbers
from cutline.ui.controls.columns import amount_columns
from cutline.ui.controls.fields import as_options, checkbox, number
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Details, Field, Line, Menu, Paragraph, Row, Table, Upload
from cutline.views.cells import money, price_words
from cutline.views.sampling import shown_count

_MOST_EDITED = 12
_CELLS = ("fn", "fp", "tp", "tn")


def _unit_and_volume(result: AnyResult, t: Translator, *beside_unit: Block) -> list[Block]:
    settings = result.settings
    unit = Field("unit", t("form.unit"), settings.unit, placeholder=t("form.unit_example"), most=12)
    volume = number("volume", t("form.volume"), settings, t("form.own_volume"))
    periods = {str(period): t(f"scope.{period}") for period in PERIODS}
    period = Field("period", t("form.period"), settings.period, "select", periods)
    blocks: list[Block] = [Row([unit, *beside_unit]), Row([volume, period])]
    if not settings.volume:
        count = shown_count(result.objective.volume, result.rows)
        blocks.append(Paragraph(t("bar.period_needs_volume", count=count), "caption"))
    return blocks


def binary_costs(result: BinaryResult, workspace: Workspace, t: Translator) -> Menu:
    is_binary_truth = result.class_index is None
    settings = result.settings if is_binary_truth else result.settings.for_classes
    costs = {cell: number(f"cost_{cell}", t(f"cost.{cell}"), settings) for cell in _CELLS}
    in_file = t("form.own_prevalence", share=numbers.amount(100 * result.ranking.prevalence))
    fields: list[Block] = [
        Row([costs["fn"], costs["fp"]]),
        *_unit_and_volume(result, t, number("prevalence", t("explorer.prevalence"), settings, in_file)),
        Details(t("form.right_calls"), [Row([costs["tp"], costs["tn"]])]),
    ]
    if is_binary_truth:
        fields += _cost_columns(workspace, t)
    if is_binary_truth and result.ranking.has_scores:
        price = number("cost_review", t("form.cost_review"), settings, t("form.no_review"))
        capacity = number("max_reviewed", t("form.max_reviewed"), settings, t("form.no_limit"))
        fields.append(Details(t("form.review"), [Row([price, capacity])], result.objective.review is not None))
    return Menu("costs", t("form.costs"), _binary_summary(result, settings, t), fields)


def _binary_summary(result: BinaryResult, settings: Settings, t: Translator) -> str:
    if settings.has_costs:
        summary = [t("bar.costs", fn=price_words("fn", settings, t), fp=price_words("fp", settings, t))]
    else:
        summary = [t("bar.not_set")]
    if result.objective.review:
        summary.append(t("bar.review", cost=money(settings.prices.review, settings)))
    if settings.prevalence:
        summary.append(t("phrase.at_prevalence", prevalence=numbers.percent(settings.prevalence)))
    return " · ".join(summary)


def _cost_columns(workspace: Workspace, t: Translator) -> list[Block]:
    used = workspace.settings.cost_columns
    names = [*used.values(), *(column.name for column in amount_columns(workspace))]
    if not names:
        return []
    options = {"": t("form.same_for_all")} | as_options(names)
    columns = [
        Field(f"cost_{cell}_column", t(f"form.column_{cell}"), used.get(cell, ""), "select", options) for cell in _CELLS
    ]
    blocks: list[Block] = [Row(columns), Paragraph(t("form.by_row_hint"), "caption")]
    if used:
        blocks.append(checkbox("by_stakes", t("form.by_stakes"), workspace.settings.by_stakes))
    return [Details(t("form.by_row"), blocks, bool(used))]


def class_costs(result: MulticlassResult, t: Translator) -> Menu:
    fields: list[Block] = []
    if len(result.rows.data.classes) <= _MOST_EDITED:
        fields.append(_cost_matrix(result, t))
    fields.append(Upload("cost_matrix", t("form.matrix_upload"), t("form.matrix")))
    if result.costs is None:
        return Menu("costs", t("form.costs"), t("bar.not_set"), fields)
    fields += _unit_and_volume(result, t)
    fields.append(Line([Button(t("form.matrix_remove"), "set", "cost_matrix")]))
    return Menu("costs", t("form.costs"), t("bar.matrix"), fields)


def _cost_matrix(result: MulticlassResult, t: Translator) -> Table:
    classes = result.rows.data.classes
    costs = 1 - np.eye(len(classes)) if result.costs is None else result.costs
    rows = []
    for row, actual in enumerate(classes):
        cells: list[Field | str] = [actual]
        for column, predicted in enumerate(classes):
            label = t("form.matrix_cell", actual=actual, predicted=predicted)
            cost = numbers.typeable(costs[row, column])
            cells.append(Field(f"{row} {column}", label, cost, "number", action="matrix"))
        rows.append(cells)
    return Table([t("form.matrix_corner"), *classes], rows)


def error_costs(result: AnyResult, t: Translator) -> Menu:
    settings = result.settings
    boxes = Row([number(name, t(f"form.{name}"), settings, "1") for name in ("cost_over", "cost_under")])
    if settings.error_prices:
        over, under = settings.error_prices
        summary = t("bar.over_and_under", over=money(over, settings), under=money(under, settings))
    else:
        summary = t("bar.not_set")
    return Menu("costs", t("form.costs"), summary, [boxes, *_unit_and_volume(result, t)])
