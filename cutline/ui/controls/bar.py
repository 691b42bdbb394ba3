"""The bar above every analysis page. It shows what is in force, and is the one place that edits it."""

from cutline.analysis.rules.kinds import as_words, review_name
from cutline.analysis.rules.limits import describe
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.multiclass.result import MulticlassResult
from cutline.analysis.tasks.multilabel.result import MultilabelResult
from cutline.text import Phrase, Translator, numbers
from cutline.ui.controls import navigation
from cutline.ui.controls.columns import spare_columns
from cutline.ui.controls.cost_menus import binary_costs, class_costs, error_costs, number
from cutline.ui.session.store import STORE
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Field, Link, Menu, Paragraph, Row
from metrics_core.choice import GOALS


def bar(page: str, workspace: Workspace, t: Translator) -> list[Block]:
    evaluation, blocks = workspace.evaluation, [_data(page, workspace, t)]
    own = evaluation.leading
    if len(evaluation.models) > 1:
        models = {each.model.name: each.model.name for each in evaluation.models}
        blocks.append(Field("model", t("column.model"), own.model.name, "select", models))
    if not own.is_classification:
        return [*blocks, _rows(workspace, t), error_costs(own, t)]
    if isinstance(own, MulticlassResult) and page in (own.page, "report"):
        return [*blocks, _rows(workspace, t), class_costs(own, t)]
    result = workspace.binary
    if own.has_classes:
        classes = {each: t("app.against_rest", name=each) for each in evaluation.data.classes}
        blocks.append(Field("focus", t("column.class"), result.ranking.positive, "select", classes))
    is_unused = isinstance(own, MultilabelResult) and page in (own.page, "report") and result.is_as_predicted
    threshold = [_threshold(result, is_unused, t)] if result.ranking.has_scores else []
    return [*blocks, _rows(workspace, t), *threshold, binary_costs(result, workspace, t), _limits(result, t)]


def recent_links(workspace: Workspace, t: Translator, page: str | None = None) -> list[Block]:
    """The visitor's other data sets: their own, then the samples. Each opens on `page` if it has that page."""
    others = sorted(
        (each for each in STORE.recent(workspace.owner) if each.id != workspace.id),
        key=lambda each: each.dataset.is_shared,
    )
    return [
        Link(
            _loaded(each, t),
            navigation.address(page if page in ("data", "report") else each.evaluation.task.page, each),
        )
        for each in others
    ]


def _loaded(workspace: Workspace, t: Translator) -> str:
    name = workspace.dataset.intake.name
    return t("app.loaded", file=name if len(name) <= 40 else f"{name[:39]}…", rows=workspace.dataset.rows.data.rows)


def _data(page: str, workspace: Workspace, t: Translator) -> Block:
    change = Link(t("bar.change_data"), navigation.address("data", workspace))
    return Menu("data", t("page.data"), _loaded(workspace, t), [change, *recent_links(workspace, t, page)])


def _rows(workspace: Workspace, t: Translator) -> Block:
    parts, spare = workspace.evaluation.parts, [each.name for each in spare_columns(workspace)]

    def column(name: str, value: str | None) -> Field:
        options = {"": t(f"bar.no_{name}")} | {each: each for each in (*spare, *filter(None, [value]))}
        return Field(name, t(f"role.{name}"), value or "", "select", options, tip=t(f"bar.{name}_tip"))

    blocks: list[Block] = [column("split", parts.split_column)]
    if sides := {t.write(each.name): t.write(each.name) for each in parts.sides}:
        uses = {"choose_on": parts.choosing, "measure_on": parts.measured}
        blocks.append(
            Row([Field(name, t(f"bar.{name}"), t.write(rows.name), "select", sides) for name, rows in uses.items()])
        )
    blocks += [column("fold", parts.fold_column), column("cluster", parts.cluster_column)]
    summary = [
        t("bar.part", part=parts.measured.name) if sides else t("bar.all_rows"),
        *[t("bar.folds", count=len(parts.folds))] * bool(parts.folds),
        *[t("bar.clustered")] * bool(parts.cluster_column),
    ]
    return Menu("rows", t("column.rows"), " · ".join(summary), blocks)


def _threshold(result: BinaryResult, is_unused: bool, t: Translator) -> Block:
    """`is_unused` while a predicted column decides instead."""
    rule, name, goal = result.rule, result.ranking.name, result.settings.choose or "cost"
    ways = {"": t("bar.by_default"), "given": t("bar.by_hand")} | {each: t(f"goal.{each}") for each in GOALS}
    way, shown = {"given": "given", "chosen": goal}.get(rule.origin, ""), t.write(as_words(rule.shown))

    def box(key: str, label: str, value: str) -> Field:
        is_blank = is_unused or value == numbers.NO_THRESHOLD
        blank = t("bar.from_column") if is_unused else t.write(as_words(value))
        return Field(key, label, value * (not is_blank), "number", {}, blank, action="threshold")

    fields: list[Block] = [
        Field(name, t("bar.found_by"), way, "select", ways, action="goal"),
        box(name, t("metric.threshold.name"), rule.shown),
        *[box(review_name(name), t("explorer.review_from"), rule.shown_low)] * (rule.low is not None),
    ]
    summary = [
        shown,
        *[t("bar.review_from", low=as_words(rule.shown_low))] * (rule.low is not None),
        t("bar.nearest") if rule.conflict else t(f"bar.origin_{rule.origin}", goal=Phrase(f"goal.{goal}")),
        *[t("bar.recalibrated")] * bool(result.model.raw),
    ]
    return Menu(
        "threshold", t("metric.threshold.name"), t("bar.from_column") if is_unused else " · ".join(summary), fields
    )


def _limits(result: BinaryResult, t: Translator) -> Block:
    settings, limits = result.settings, result.objective.limits

    def limit(name: str, tip: str = "") -> Field:
        return number(name, t(f"form.{name}"), settings, t("form.no_limit"), tip)

    fields: list[Block] = [
        Row([limit("min_recall"), limit("min_precision")]),
        Row([limit("max_flagged"), limit("max_flagged_count", t("form.max_flagged_count_help"))]),
        Row([limit("min_specificity"), number("confidence", t("form.confidence"), settings, t("form.no_promise"))]),
        Paragraph(t("form.confidence_help"), "caption"),
    ]
    count = len(limits.active)
    summary = t("bar.several_limits", count=count) if count > 1 else t.write(describe(result.objective))
    sure = (
        [t("bar.sure", confidence=numbers.percent(confidence))] if (confidence := result.objective.confidence) else []
    )
    return Menu("limits", t("form.limits"), " · ".join([summary or t("bar.none"), *sure]), fields)
