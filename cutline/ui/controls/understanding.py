"""How a file was understood, as one table of columns and a few choices, each of which can be corrected in place."""

from cutline.intake.kinds import SCORE_MEANINGS, TASKS
from cutline.intake.labels import label_key
from cutline.intake.predictions import Roles
from cutline.intake.propose import Proposal
from cutline.intake.read.join import WITHOUT_SHARED_ID
from cutline.intake.table import Table as DataTable
from cutline.text import Translator
from cutline.text.messages import QuestionError
from cutline.ui.controls.fields import as_options
from cutline.ui.session.data_actions import PART_ROLES, roles_in_force, sampling_weight_column
from cutline.ui.session.workspace import Workspace
from cutline.views.blocks import Block, Button, Cell, Details, Field, Line, Paragraph, Row, Table
from cutline.views.cells import cell_text

_ROLES = ("ignore", "truth", "score", "lower_is_positive", "predicted", "weight", "model_column", *PART_ROLES)
_ENCODINGS = ("utf-8", "gb18030", "big5", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "shift_jis", "euc_kr")
_MOST_COLUMNS = 60
_MOST_NAMES = 40
_MOST_BUTTONS = 12
_EXAMPLES = 3
_EXAMPLE_ROWS = 1_000
_EXAMPLE_LENGTH = 16


def _choice(name: str, value: str | None, options: dict[str, str], t: Translator) -> Field:
    if value is None or value not in options:
        value = ""
        options = {"": t("data.choose"), **options}
    return Field(name, t(f"role.{name}"), value, "select", options, action="option")


def _decimal_marks(t: Translator) -> dict[str, str]:
    return {".": t("data.decimal_point"), ",": t("data.decimal_comma")}


def _tasks(t: Translator) -> dict[str, str]:
    return {task: t(f"task.{task}") for task in TASKS}


def answers(question: QuestionError, t: Translator) -> list[Block]:
    """A button for each answer to a question about a file, or a list where they are many."""
    wordings = {"decimal": _decimal_marks(t), "task": _tasks(t)}
    words = wordings.get(question.option, {})
    options = {candidate: words.get(candidate, candidate) for candidate in question.candidates}
    if len(options) <= _MOST_BUTTONS:
        return [Button(label, "option", question.option, candidate) for candidate, label in options.items()]
    options = {"": t("data.choose"), **options}
    return [Field(question.option, t("data.your_answer"), "", "select", options, action="option")]


def other_answers(question: QuestionError, t: Translator) -> list[Block]:
    """For when none of the candidates is right."""
    if question.option == "target":
        return [Button(t("data.pool_targets"), "option", "target", "")]
    if question.code in WITHOUT_SHARED_ID:
        return [Button(t("data.join_by_order"), "option", "join_by_order", "order")]
    return []


def choices(workspace: Workspace, t: Translator) -> list[Block]:
    """Only what this file leaves open, and is no one column's role."""
    fields = _reading_choices(workspace, t)
    if workspace.proposal:
        error = workspace.pending.error if workspace.pending else None
        is_positive_asked = isinstance(error, QuestionError) and error.option == "positive"
        fields += _role_choices(workspace.proposal, is_positive_asked, t)
    return [Line(fields, "fields")] if fields else []


def encoding_offer(workspace: Workspace, t: Translator) -> list[Block]:
    """The encoding's control for a question, whose names and labels a wrong guess would garble."""
    fields = _encoding_choice(workspace, t)
    if not fields:
        return []
    notes = [note for table in _tables(workspace) for note in table.encoding_notes]
    doubts: list[Block] = [Paragraph(note.text(t), "caption") for note in notes[:1]]
    return [Line([*fields, *doubts], "fields")]


def _tables(workspace: Workspace) -> list[DataTable]:
    intake = workspace.intake
    return [file.last_table for file in (*intake.files, intake.truth) if file and file.last_table]


def _encoding_choice(workspace: Workspace, t: Translator) -> list[Block]:
    detected = (table.encoding for table in _tables(workspace) if table.encoding)
    encoding = workspace.intake.options.reading.encoding or next(detected, None)
    if encoding:
        return [_choice("encoding", encoding, as_options([*_ENCODINGS, encoding]), t)]
    if workspace.pending and workspace.pending.error.code == "bad_encoding":
        return [_choice("encoding", None, as_options(_ENCODINGS), t)]
    return []


def _reading_choices(workspace: Workspace, t: Translator) -> list[Block]:
    intake = workspace.intake
    reading = intake.options.reading
    predictions = intake.files[0].last_table
    truth = intake.truth.last_table if intake.truth else None
    sources = {name: table.sources[0] for name, table in (("sheet", predictions), ("truth_sheet", truth)) if table}

    fields: list[Block] = []
    for name, source in sources.items():
        if len(source.sheets) > 1:
            fields.append(_choice(name, source.sheet, as_options(source.sheets), t))
    if workspace.pending is None:  # otherwise it stands beside the question
        fields += _encoding_choice(workspace, t)
    if reading.decimal:
        fields.append(_choice("decimal", reading.decimal, _decimal_marks(t), t))
    is_unmatched = workspace.pending is not None and workspace.pending.error.code == "no_matching_ids"
    is_by_order = reading.join_by_order and (truth is not None or len(intake.files) > 1)
    if is_by_order or is_unmatched:
        ways = {way: t(f"data.matched_by_{way}") for way in ("id", "order")}
        fields.append(_choice("join_by_order", "order" if is_by_order else "id", ways, t))
    if predictions and truth and not is_by_order:
        ids = workspace.join_on or ("",)
        fields.append(_choice("join_on", ids[0], as_options(predictions.columns), t))
        fields.append(_choice("join_on_truth", ids[-1], as_options(truth.columns), t))
    return fields


def _role_choices(proposal: Proposal, is_positive_asked: bool, t: Translator) -> list[Block]:
    roles = proposal.roles
    fields: list[Block] = [_choice("task", roles.task, _tasks(t), t)]
    if roles.task == "binary" or is_positive_asked:
        fields += _positive_choice(proposal, is_positive_asked, t)
    if _may_be_confidence(roles):
        meanings = {str(meaning): t(f"data.score_is_{meaning}") for meaning in SCORE_MEANINGS}
        fields.append(_choice("score_is", roles.score_is, meanings, t))
    for name, reason in proposal.reasons.items():
        if reason == "targets":
            targets = list(proposal.table.columns[name].labels.names.values())
            fields.append(_choice("target", roles.target, as_options(targets), t))
    return fields


def _may_be_confidence(roles: Roles) -> bool:
    if roles.task != "binary" or not roles.score:
        return False
    return bool(roles.predicted) or roles.score_is == "confidence"


def _positive_choice(proposal: Proposal, is_asked: bool, t: Translator) -> list[Block]:
    if len(proposal.truths) != 1 or not proposal.truths[0].is_discrete:
        return []
    labels = proposal.truths[0].labels
    classes = [labels.names[key] for key in labels.keys]
    given = proposal.roles.positive or ""
    if len(classes) == 1:  # the positive class may be one that has no rows
        return [Field("positive", t("role.positive"), given, action="option")]
    if is_asked:  # the question has its own buttons
        return []
    positive = next((name for name in classes if label_key(name) == label_key(given)), None)
    return [_choice("positive", positive, as_options(classes), t)]


def columns_table(workspace: Workspace, proposal: Proposal, t: Translator) -> list[Block]:
    """Each column with its role and the reason for it. A wide table also gets a search box."""
    table = proposal.table
    roles = _roles_by_column(workspace, table)
    is_wide = len(table.columns) > _MOST_COLUMNS
    search = workspace.selected.get("columns", "") if is_wide else ""
    names = [name for name in table.columns if search.casefold() in name.casefold() and name != table.file_column]
    if len(names) > _MOST_COLUMNS:
        names.sort(key=lambda name: name not in roles)
    rows = [_column_row(name, roles.get(name), proposal, t) for name in names[:_MOST_COLUMNS]]
    listing = Table([t("data.column"), t("data.role"), t("data.why")], rows, (0, 1, 2))
    if not is_wide:
        return [listing]
    search_box = Field("columns", t("data.find_column"), search, action="select")
    count = Paragraph(t("data.columns_shown", shown=len(rows), count=len(table.columns)), "caption")
    return [Line([search_box, count], "fields"), listing]


def _column_row(name: str, role: str | None, proposal: Proposal, t: Translator) -> list[Cell | Field | str]:
    filled = proposal.table.frame[name].head(_EXAMPLE_ROWS).dropna()
    examples = [cell_text(value)[:_EXAMPLE_LENGTH] for value in filled.head(_EXAMPLES)]
    options = {option: t(f"role.{option}") for option in _ROLES}
    if role in ("weight", "sampling_weight"):
        options["sampling_weight"] = t("role.sampling_weight")
    reason = "rows" if role in (*PART_ROLES, "sampling_weight") else proposal.reasons.get(name)
    return [
        Cell(name, t("format.list_gap").join(examples), strong=role is not None),
        Field(name, t("data.role_of", column=name), role or "ignore", "select", options, action="role"),
        t(f"why.{reason}") if reason else "",
    ]


def _roles_by_column(workspace: Workspace, table: DataTable) -> dict[str, str]:
    roles = roles_in_force(workspace)
    single = {"weight": roles.weight, "model_column": roles.model_column}
    sampling_weight = sampling_weight_column(workspace)
    if sampling_weight != roles.weight:
        single["sampling_weight"] = sampling_weight
    if workspace.pending is None:
        parts = workspace.evaluation.parts
        single |= {"split": parts.split_column, "fold": parts.fold_column, "cluster": parts.cluster_column}
    by_column = {name: role for role, name in single.items() if name and name in table.columns}
    for role in ("predicted", "score", "lower_is_positive", "truth"):
        by_column |= dict.fromkeys(getattr(roles, role), role)
    return by_column


def names_form(workspace: Workspace, t: Translator) -> list[Block]:
    """A box for the shown name of each model and class."""
    shown = workspace.options.roles.names
    file_names = dict.fromkeys(workspace.dataset.rows.data.file_names[:_MOST_NAMES])
    fields: list[Block] = [
        Field(name, name, shown.get(name, ""), placeholder=name, action="rename", most=60) for name in file_names
    ]
    return [Details(t("data.names"), [Paragraph(t("data.names_hint"), "caption"), Row(fields, "narrow")])]
