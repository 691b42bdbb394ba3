"""The bar's menu of costs: four for a yes/no question, a matrix for classes, and two for numbers."""

import numpy as np

from cutline.analysis.evaluation import AnyResult
from cutline.analysis.settings import PERIODS, Settings
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.text import Translator, numbers
from cutline.ui.controls.columns import amount_columns
from cutline.ui.session.actions import IN_PERCENT
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Details, Field, Line, Menu, Paragraph, Row, Table, Upload
from cutline.views.cells import money, price_words

_MOST_EDITED = 12


def number(name: str, label: str, settings: Settings, placeholder: str = "", tip: str = "") -> Field:
    value = getattr(settings, name)
    shown = "" if value is None else numbers.typeable(100 * value if name in IN_PERCENT else value)
    return Field(name, label, shown, "number", placeholder=placeholder, tip=tip)


def _scale(result: AnyResult, t: Translator, *beside_unit: Block) -> list[Block]:
    settings, periods = result.settings, {str(each): t(f"scope.{each}") for each in PERIODS}
    unit = Field("unit", t("form.unit"), settings.unit, placeholder=t("form.unit_example"), most=12)
    volume = number("volume", t("form.volume"), settings, t("form.own_volume"))
    return [
        Row([unit, *beside_unit]),
        Row([volume, Field("period", t("form.period"), settings.period, "select", periods)]),
        *[Paragraph(t("bar.period_needs_volume", count=result.objective.volume), "caption")] * (not settings.volume),
    ]


def binary_costs(result: BinaryResult, workspace: Workspace, t: Translator) -> Menu:
    settings = result.settings if result.class_index is None else result.settings.for_classes
    costs = {cell: number(f"cost_{cell}", t(f"cost.{cell}"), settings) for cell in ("fn", "fp", "tp", "tn")}
    own = t("form.own_prevalence", share=numbers.amount(100 * result.ranking.prevalence))
    fields: list[Block] = [
        Row([costs["fn"], costs["fp"]]),
        *_scale(result, t, number("prevalence", t("explorer.prevalence"), settings, own)),
        Details(t("form.right_calls"), [Row([costs["tp"], costs["tn"]])]),
    ]
    if result.class_index is None:
        fields += _by_row(workspace, t)
        review = [
            number("cost_review", t("form.cost_review"), settings, t("form.no_review")),
            number("max_reviewed", t("form.max_reviewed"), settings, t("form.no_limit")),
        ]
        fields += [Details(t("form.review"), [Row(review)], bool(result.objective.review))] * result.ranking.has_scores
    prices = t("bar.costs", **{cell: price_words(cell, settings, t) for cell in ("fn", "fp")})
    summary = [
        prices if settings.has_costs else t("bar.not_set"),
        *[t("bar.review", cost=money(settings.prices.review, settings))] * bool(result.objective.review),
        *[t("phrase.at_prevalence", prevalence=numbers.percent(settings.prevalence or 0))] * bool(settings.prevalence),
    ]
    return Menu("costs", t("form.costs"), " · ".join(summary), fields)


def _by_row(workspace: Workspace, t: Translator) -> list[Block]:
    used = workspace.settings.cost_columns
    names = [*used.values(), *(each.name for each in amount_columns(workspace))]
    options = {"": t("form.same_for_all")} | {each: each for each in names}
    columns = [
        Field(f"cost_{cell}_column", t(f"form.column_{cell}"), used.get(cell, ""), "select", options)
        for cell in ("fn", "fp", "tp", "tn")
    ]
    stakes = Field("by_stakes", t("form.by_stakes"), "on" * workspace.settings.by_stakes, "check")
    blocks: list[Block] = [Row(columns), Paragraph(t("form.by_row_hint"), "caption"), *[stakes] * bool(used)]
    return [Details(t("form.by_row"), blocks, bool(used))] if names else []


def class_costs(result: MulticlassResult, t: Translator) -> Menu:
    names, is_set = result.rows.data.classes, result.costs is not None
    fields: list[Block] = [Upload("cost_matrix", t("form.matrix_upload"), t("form.matrix"))]
    if len(names) <= _MOST_EDITED:
        costs = 1 - np.eye(len(names)) if result.costs is None else result.costs

        def box(row: int, column: int) -> Field:
            label = t("form.matrix_cell", actual=names[row], predicted=names[column])
            return Field(f"{row} {column}", label, numbers.typeable(costs[row, column]), "number", action="matrix")

        rows: list[list[Field | str]] = [
            [name, *(box(row, column) for column in range(len(names)))] for row, name in enumerate(names)
        ]
        fields.insert(0, Table([t("form.matrix_corner"), *names], rows))
    if is_set:
        fields += [*_scale(result, t), Line([Button(t("form.matrix_remove"), "set", "cost_matrix")])]
    return Menu("costs", t("form.costs"), t("bar.matrix" if is_set else "bar.not_set"), fields)


def error_costs(result: AnyResult, t: Translator) -> Menu:
    settings, prices = result.settings, result.settings.error_prices
    boxes = Row([number(name, t(f"form.{name}"), settings, "1") for name in ("cost_over", "cost_under")])
    over, under = (money(each, settings) for each in prices or (1, 1))
    summary = t("bar.over_and_under", over=over, under=under) if prices else t("bar.not_set")
    return Menu("costs", t("form.costs"), summary, [boxes, *_scale(result, t)])
