"""How a file was understood, as one table of columns and a few choices, each of which can be corrected in place."""

from collections.abc import Iterable

from cutline.intake.labels import label_key
from cutline.intake.predictions import SCORE_MEANINGS, TASKS, Roles
from cutline.intake.propose import Proposal
from cutline.intake.table import Table as DataTable
from cutline.text import Translator
from cutline.text.messages import QuestionError
from cutline.ui.session.data_actions import PART_ROLES, roles_in_force
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Cell, Details, Field, Line, Paragraph, Row, Table
from cutline.views.cells import cell_text

_ROLES = ("ignore", "truth", "score", "lower_is_positive", "predicted", "weight", "model_column", *PART_ROLES)
_ENCODINGS = ("utf-8", "gb18030", "big5", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "shift_jis", "euc_kr")
_MOST_COLUMNS = 60
_MOST_NAMES = 40
_EXAMPLES = 3


def _choice(name: str, value: str | None, options: dict[str, str], t: Translator) -> Field:
    options = options if value in options else {"": t("data.choose"), **options}
    return Field(name, t(f"role.{name}"), value if value in options else "", "select", options, action="option")


def _same(names: Iterable[str]) -> dict[str, str]:
    return {name: name for name in names}


def choices(workspace: Workspace, t: Translator) -> list[Block]:
    """Only what this file leaves open, and is no one column's role."""
    pending, intake, roles = workspace.pending, workspace.intake, roles_in_force(workspace)
    asked = pending.error.option if pending and isinstance(pending.error, QuestionError) else None
    proposal, reading = (pending or workspace.dataset).proposal, intake.options.reading
    own, truth = intake.files[0].last_table, intake.truth and intake.truth.last_table
    fields: list[Block] = []
    for name, table in (("sheet", own), ("truth_sheet", truth)):
        if table and len(table.sources[0].sheets) > 1:
            fields.append(_choice(name, table.sources[0].sheet, _same(table.sources[0].sheets), t))
    encoding = reading.encoding or next(
        (each.sources[0].encoding for each in (own, truth) if each and each.sources[0].encoding), None
    )
    if encoding or (pending and pending.error.code == "bad_encoding"):
        fields.append(_choice("encoding", encoding, _same([*_ENCODINGS, *filter(None, [encoding])]), t))
    if reading.decimal:
        fields.append(_choice("decimal", reading.decimal, decimal_marks(t), t))
    if own and truth:
        ids = workspace.join_on or ("",)
        fields += [
            _choice(name, at, _same(list(table.columns)), t)
            for name, at, table in (("join_on", ids[0], own), ("join_on_truth", ids[-1], truth))
        ]
    if proposal:
        fields += _role_choices(proposal, roles, asked, t)
    return [Line(fields, "fields")] if fields else []


def decimal_marks(t: Translator) -> dict[str, str]:
    return {".": t("data.decimal_point"), ",": t("data.decimal_comma")}


def _role_choices(proposal: Proposal, roles: Roles, asked: str | None, t: Translator) -> list[Block]:
    fields: list[Block] = [_choice("task", roles.task, {each: t(f"task.{each}") for each in TASKS}, t)]
    truth = proposal.truths[0] if len(proposal.truths) == 1 else None
    if truth and truth.is_discrete and (roles.task == "binary" or asked == "positive"):
        classes = [truth.labels.names[key] for key in truth.labels.keys]
        positive = next((each for each in classes if label_key(each) == label_key(roles.positive or "")), None)
        if len(classes) == 1:  # the positive class may be one that has no rows
            fields.append(Field("positive", t("role.positive"), roles.positive or "", action="option"))
        elif asked != "positive":
            fields.append(_choice("positive", positive, _same(classes), t))
    if roles.task == "binary" and roles.score and (roles.predicted or roles.score_is == "confidence"):
        fields.append(
            _choice("score_is", roles.score_is, {each: t(f"data.score_is_{each}") for each in SCORE_MEANINGS}, t)
        )
    for column in (proposal.table.columns[name] for name, why in proposal.reasons.items() if why == "targets"):
        fields.append(_choice("target", roles.target, _same(list(column.labels.names.values())), t))
    return fields


def columns_table(workspace: Workspace, proposal: Proposal, t: Translator) -> list[Block]:
    table, wanted = proposal.table, workspace.selected.get("columns", "")
    found = _roles_by_column(workspace, table)
    names = [name for name in table.columns if wanted.casefold() in name.casefold() and name != table.file_column]
    if len(names) > _MOST_COLUMNS:
        names.sort(key=lambda name: name not in found)
    options = {each: t(f"role.{each}") for each in _ROLES}
    rows: list[list[Cell | Field | str]] = []
    for name in names[:_MOST_COLUMNS]:
        examples = t("format.list_gap").join(cell_text(each)[:16] for each in table.frame[name].head(_EXAMPLES))
        role = Field(name, t("data.role_of", column=name), found.get(name, "ignore"), "select", options, action="role")
        why = "rows" if found.get(name) in PART_ROLES else proposal.reasons.get(name)
        rows.append([Cell(name, examples, strong=name in found), role, t(f"why.{why}") if why else ""])
    blocks: list[Block] = [Table([t("data.column"), t("data.role"), t("data.why")], rows, (0, 1, 2))]
    if len(table.columns) > _MOST_COLUMNS:
        shown = Paragraph(t("data.columns_shown", shown=len(rows), count=len(table.columns)), "caption")
        blocks = [Line([Field("columns", t("data.find_column"), wanted, action="select"), shown], "fields"), *blocks]
    return blocks


def _roles_by_column(workspace: Workspace, table: DataTable) -> dict[str, str]:
    roles, parts = roles_in_force(workspace), None if workspace.pending else workspace.evaluation.parts
    single = {"weight": roles.weight, "model_column": roles.model_column}
    single |= {role: getattr(parts, f"{role}_column", None) for role in PART_ROLES}
    lists = {
        name: role for role in ("predicted", "score", "lower_is_positive", "truth") for name in getattr(roles, role)
    }
    return {name: role for role, name in single.items() if name in table.columns} | lists


def names_form(workspace: Workspace, t: Translator) -> list[Block]:
    data, names = workspace.dataset.rows.data, workspace.options.roles.names
    fields: list[Block] = [
        Field(own, own, names.get(own, ""), placeholder=own, action="rename", most=60)
        for own in dict.fromkeys(data.file_names[:_MOST_NAMES])
    ]
    return [Details(t("data.names"), [Paragraph(t("data.names_hint"), "caption"), Row(fields, "narrow")])]
