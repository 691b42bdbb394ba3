"""The bar above every analysis page. It shows what is in force, and is the one place that edits it."""

from cutline.analysis.rules.kinds import as_words
from cutline.analysis.rules.threshold import Band
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.text import Phrase, Translator, numbers
from cutline.text.catalogue import WORDS
from cutline.ui.controls import navigation
from cutline.ui.controls.agreed import agreed_menu
from cutline.ui.controls.columns import spare_columns
from cutline.ui.controls.cost_menus import binary_costs, class_costs, error_costs
from cutline.ui.controls.fields import as_options
from cutline.ui.controls.sampling import sampling_fields
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Field, Link, Menu, Row
from metrics_core.choice import GOALS


def bar(page: str, workspace: Workspace, t: Translator) -> list[Block]:
    evaluation = workspace.evaluation
    leading = evaluation.leading
    blocks: list[Block] = [_data(page, workspace, t)]
    if len(evaluation.models) > 1:
        models = as_options(result.model.name for result in evaluation.models)
        blocks.append(Field("model", t("column.model"), leading.model.name, "select", models))
    if not leading.is_classification:
        return [*blocks, _rows(workspace, t), error_costs(leading, t), agreed_menu(evaluation, t)]
    if isinstance(leading, MulticlassResult) and page in (leading.page, "report"):
        return [*blocks, _rows(workspace, t), class_costs(leading, t), agreed_menu(evaluation, t)]

    result = workspace.binary
    if leading.has_classes:
        classes = {name: t("app.against_rest", name=name) for name in evaluation.data.classes}
        blocks.append(Field("focus", t("column.class"), result.ranking.positive, "select", classes))
    blocks.append(_rows(workspace, t))
    if result.ranking.has_scores:
        blocks.append(_threshold(result, t))
    return [*blocks, binary_costs(result, workspace, t), agreed_menu(evaluation, t)]


def _data(page: str, workspace: Workspace, t: Translator) -> Menu:
    change = Link(t("bar.change_data"), navigation.address("data", workspace, t.language))
    links = [change, *navigation.recent_links(workspace, t, page)]
    return Menu("data", t("page.data"), navigation.data_label(workspace, t), links)


def _rows(workspace: Workspace, t: Translator) -> Menu:
    parts = workspace.evaluation.parts
    spare = [column.name for column in spare_columns(workspace)]

    def column_choice(name: str, chosen: str | None) -> Field:
        options = {"": t(f"bar.no_{name}")} | as_options([*spare, chosen] if chosen else spare)
        return Field(name, t(f"role.{name}"), chosen or "", "select", options, tip=t(f"bar.{name}_tip"))

    blocks: list[Block] = [column_choice("split", parts.split_column)]
    if parts.sides:
        sides = as_options(t.write(side.name) for side in parts.sides)
        choose_on = Field("choose_on", t("bar.choose_on"), t.write(parts.choosing.name), "select", sides)
        measure_on = Field("measure_on", t("bar.measure_on"), t.write(parts.measured.name), "select", sides)
        blocks.append(Row([choose_on, measure_on]))
    blocks += [column_choice("fold", parts.fold_column), column_choice("cluster", parts.cluster_column)]
    blocks += sampling_fields(workspace, t)
    blocks.append(_words_choice(workspace, t))

    summary = [t("bar.part", part=parts.measured.name) if parts.sides else t("bar.all_rows")]
    if parts.folds:
        summary.append(t("bar.folds", count=len(parts.folds)))
    if parts.cluster_column:
        summary.append(t("bar.clustered"))
    if parts.sampling:
        summary.append(t("sampling.weighted"))
    return Menu("rows", t("column.rows"), " · ".join(summary), blocks)


def _words_choice(workspace: Workspace, t: Translator) -> Field:
    options = {str(words): t(f"words.{words}") for words in WORDS}
    return Field("words", t("words.title"), workspace.settings.words, "radio", options)


def _threshold(result: BinaryResult, t: Translator) -> Menu:
    rule = result.rule
    name = result.ranking.name
    label = t("metric.threshold.name")
    if result.is_as_predicted:
        box = Field(name, label, "", "number", placeholder=t("bar.from_column"), action="threshold")
        return Menu("threshold", label, t("bar.from_column"), [_found_by(result, t), box])

    fields: list[Block] = [_found_by(result, t), _threshold_box(name, label, rule.shown, t)]
    summary = [t.write(as_words(rule.shown))]
    if isinstance(rule, Band):
        fields.append(_threshold_box(rule.low_name, t("explorer.review_from"), rule.shown_low, t))
        summary.append(t("bar.review_from", low=as_words(rule.shown_low)))
    if rule.conflict:
        summary.append(t("bar.nearest"))
    elif result.is_advised:
        summary.append(t("bar.origin_recommended"))
    else:
        summary.append(t(f"bar.origin_{rule.origin}", goal=Phrase(f"goal.{_goal(result)}")))
    if result.model.raw:
        summary.append(t("bar.recalibrated"))
    return Menu("threshold", label, " · ".join(summary), fields)


def _goal(result: BinaryResult) -> str:
    """A band is chosen by cost even where no goal is set."""
    return result.objective.goal or "cost"


def _found_by(result: BinaryResult, t: Translator) -> Field:
    model = result.model.raw or result.model
    has_predicted_label = result.rows.data.task == "multilabel" and model.predicted is not None
    has_predicted_column = has_predicted_label or model.file_threshold is not None
    ways = {"": t("bar.from_column" if has_predicted_column else "bar.by_default"), "given": t("bar.by_number")}
    ways["recommended"] = t("bar.by_advice")
    ways |= {goal: t(f"goal.{goal}") for goal in GOALS}
    if result.is_advised:
        way = "recommended"
    elif result.rule.origin == "chosen":
        way = _goal(result)
    elif result.rule.origin == "given":
        way = "given"
    else:
        way = ""
    return Field(result.ranking.name, t("bar.found_by"), way, "select", ways, action="goal")


def _threshold_box(name: str, label: str, shown: str, t: Translator) -> Field:
    value = "" if shown == numbers.NO_THRESHOLD else shown
    return Field(name, label, value, "number", placeholder=t.write(as_words(shown)), action="threshold")
