"""The bar above every analysis page. It shows what is in force, and is the one place that edits it."""

from cutline.analysis.binary_result import BinaryResult
from cutline.analysis.grouping import segment_columns
from cutline.analysis.policy import as_words, describe
from cutline.analysis.settings import PERIODS, Settings
from cutline.text import Phrase, Translator, numbers
from cutline.ui import navigation
from cutline.ui.actions import IN_PERCENT
from cutline.ui.store import STORE
from cutline.ui.workspace import Workspace
from cutline.views.blocks import Block, Details, Field, Link, Menu, Paragraph, Row
from cutline.views.cells import money
from metrics_core.choice import GOALS

_MOST_LISTED = 200


def bar(page: str, workspace: Workspace, t: Translator) -> list[Block]:
    evaluation, blocks = workspace.evaluation, [_data(page, workspace, t)]
    data = evaluation.data
    if len(data.models) > 1:
        models = {each.name: each.name for each in data.models}
        blocks.append(Field("model", t("column.model"), evaluation.in_focus.model.name, "select", models))
    has_threshold = evaluation.task.has_questions and (
        page not in ("multiclass", "report") or data.task != "multiclass"
    )
    if has_threshold and evaluation.task.has_classes:
        classes = {each: t("app.against_rest", name=each) for each in data.classes}
        blocks.append(Field("focus", t("column.class"), workspace.question.ranking.positive, "select", classes))
    blocks.append(_rows(workspace, t))
    if has_threshold:
        result = workspace.question
        blocks += [_threshold(result, t)] if result.ranking.has_scores else []
        blocks += [_costs(result, t), _limits(result, t)]
    return blocks


def number(name: str, label: str, settings: Settings, placeholder: str = "", tip: str = "") -> Field:
    value = getattr(settings, name)
    shown = "" if value is None else numbers.typeable(100 * value if name in IN_PERCENT else value)
    return Field(name, label, shown, "number", placeholder=placeholder, tip=tip)


def recent_links(workspace: Workspace, t: Translator, page: str | None = None) -> list[Block]:
    """The visitor's other data sets: their own, then the samples. Each opens on `page` if it has that page."""
    others = sorted(
        (each for each in STORE.recent(workspace.owner) if each is not workspace),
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


def spare_columns(workspace: Workspace) -> list[str]:
    rows = workspace.dataset.rows
    return rows.memo.get("segment_columns", lambda: segment_columns(rows.data))


def _rows(workspace: Workspace, t: Translator) -> Block:
    parts, data = workspace.evaluation.parts, workspace.dataset.rows.data
    spare = [each for each in spare_columns(workspace) if data.is_spare(each)][:_MOST_LISTED]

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


def _threshold(result: BinaryResult, t: Translator) -> Block:
    policy, name, goal = result.policy, result.ranking.name, result.settings.choose or "cost"
    ways = {"": t("bar.by_default"), "given": t("bar.by_hand")} | {each: t(f"goal.{each}") for each in GOALS}
    way = {"given": "given", "chosen": goal}.get(policy.origin, "")
    shown, is_nothing = t.write(as_words(policy.shown)), policy.shown == numbers.NO_THRESHOLD
    fields: list[Block] = [
        Field(name, t("bar.found_by"), way, "select", ways, action="goal"),
        Field(
            name, t("metric.threshold.name"), policy.shown * (not is_nothing), "number", {}, shown, action="threshold"
        ),
    ]
    origin = t("bar.nearest") if policy.conflict else t(f"bar.origin_{policy.origin}", goal=Phrase(f"goal.{goal}"))
    return Menu("threshold", t("metric.threshold.name"), f"{shown} · {origin}", fields)


def _costs(result: BinaryResult, t: Translator) -> Block:
    settings = result.settings
    costs = {cell: number(f"cost_{cell}", t(f"cost.{cell}"), settings) for cell in ("fn", "fp", "tp", "tn")}
    own = t("form.own_prevalence", share=numbers.amount(100 * result.ranking.prevalence))
    periods = {str(each): t(f"scope.{each}") for each in PERIODS}
    fields: list[Block] = [
        Row([costs["fn"], costs["fp"]]),
        Row(
            [
                Field("unit", t("form.unit"), settings.unit, placeholder=t("form.unit_example"), most=12),
                number("prevalence", t("explorer.prevalence"), settings, own),
            ]
        ),
        Row(
            [
                number("volume", t("form.volume"), settings, t("form.own_volume")),
                Field("period", t("form.period"), settings.period, "select", periods),
            ]
        ),
        *[Paragraph(t("bar.period_needs_volume", count=result.objective.volume), "caption")] * (not settings.volume),
        Details(t("form.right_calls"), [Row([costs["tp"], costs["tn"]])]),
    ]
    prices = t("bar.costs", fn=money(settings.cost_fn, settings), fp=money(settings.cost_fp, settings))
    summary = [
        prices if settings.has_costs else t("bar.not_set"),
        *[t("phrase.at_prevalence", prevalence=numbers.percent(settings.prevalence or 0))] * bool(settings.prevalence),
    ]
    return Menu("costs", t("form.costs"), " · ".join(summary), fields)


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
    summary = t("bar.several_limits", count=count) if count > 1 else t.write(describe(limits, tuple(limits.active)))
    sure = (
        [t("bar.sure", confidence=numbers.percent(confidence))] if (confidence := result.objective.confidence) else []
    )
    return Menu("limits", t("form.limits"), " · ".join([summary or t("bar.none"), *sure]), fields)
