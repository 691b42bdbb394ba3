"""The bar's one list of what was agreed: each line with its verdict, and a box for the next."""

from cutline.analysis.checks.agreed import LIMIT_SETTINGS, WORST_FIRST, AgreedLine, agreed_lines
from cutline.analysis.evaluation import Evaluation
from cutline.text import Translator
from cutline.ui.controls.fields import as_options, number
from cutline.ui.session.agreed_actions import name_of
from cutline.views.blocks import Block, Button, Details, Field, Line, Menu, Paragraph, Stack
from cutline.views.cells import cell_line
from cutline.views.checks.requirements import found, verdict_words, why, wording


def agreed_menu(evaluation: Evaluation, t: Translator) -> Menu:
    lines = agreed_lines(evaluation)
    task = evaluation.data.task
    example = t(f"agreed.example_{task}", name=next(iter(evaluation.data.classes), ""))
    # The box comes first, so that it stays under the cursor while the list grows.
    blocks: list[Block] = [Field("require", t("agreed.add"), "", placeholder=example, action="agree")]
    blocks += [_line(line, t) for line in lines]
    blocks += _limit_boxes(evaluation, lines, t)
    if len(evaluation.data.models) > 1:
        blocks.append(_baseline_box(evaluation, t))
    return Menu("agreed", t("require.title"), _summary(lines, t), blocks)


def _baseline_box(evaluation: Evaluation, t: Translator) -> Field:
    names = {"": t("gate.no_baseline")} | as_options(model.name for model in evaluation.data.models)
    chosen = evaluation.baseline.model.name if evaluation.baseline else ""
    return Field("baseline", t("gate.baseline"), chosen, "select", names, tip=t("gate.baseline_tip"))


def _summary(lines: list[AgreedLine], t: Translator) -> str:
    if not lines:
        return t("bar.none")
    if len(lines) == 1:
        return f"{wording(lines[0], t)} · {verdict_words(lines[0], t)}"
    verdicts = [line.verdict for line in lines]
    worst = min(verdicts, key=WORST_FIRST.index)
    if worst in ("pass", "promised"):
        return t("agreed.all_met", total=len(lines))
    return t(f"agreed.some_{worst}", count=verdicts.count(worst), total=len(lines))


def _line(line: AgreedLine, t: Translator) -> Line:
    details = [cell_line(found(line, t), t), why(line, t)]
    if line.setting and not line.confidence:
        details.append(t("agreed.is_limit"))
    words = [
        Paragraph(f"{wording(line, t)} · {verdict_words(line, t)}"),
        Paragraph(" · ".join(filter(None, details)), "caption"),
    ]
    name = name_of(line)
    buttons = []
    if line.can_be_promised:
        buttons.append(Button(t("agreed.promise"), "promise", value=name, tip=t("agreed.promise_tip")))
    if line.confidence and line.setting and line.texts:
        buttons.append(Button(t("agreed.unpromise"), "unpromise", value=name))
    buttons.append(Button(t("agreed.remove"), "disagree", value=name))
    return Line([Stack(words), Line(buttons)], "agreed")


def _limit_boxes(evaluation: Evaluation, lines: list[AgreedLine], t: Translator) -> list[Block]:
    """For what no line can say: the confidence, a number of cases, and limits that only a class's page obeys."""
    settings = evaluation.settings
    if not evaluation.task.is_classification:
        return []
    listed = {line.setting for line in lines}
    unlisted = [name for name in LIMIT_SETTINGS if name in settings.changed and name not in listed]
    blocks: list[Block] = [number(name, t(f"form.{name}"), settings, t("form.no_limit")) for name in unlisted]
    if settings.confidence:
        blocks.append(number("confidence", t("form.confidence"), settings, t("form.no_promise")))
        blocks.append(Paragraph(t("form.confidence_help"), "caption"))
    if "max_flagged_count" in settings.usable(evaluation.data.task) and settings.max_flagged_count is None:
        box = number("max_flagged_count", t("form.max_flagged_count"), settings, t("form.no_limit"))
        blocks.append(Details(t("agreed.capacity"), [box, Paragraph(t("form.max_flagged_count_help"), "caption")]))
    return blocks
