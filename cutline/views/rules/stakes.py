"""Whether ranking by what is at stake pays, and where it draws the line."""

from cutline.analysis.checks.pairs import Contest
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.binary.stakes import boundary
from cutline.text import Translator
from cutline.views.blocks import Block, Chart, Heading, Paragraph, Row, Stack
from cutline.views.cells import model_name
from cutline.views.checks.pairs import contest_sentence
from cutline.views.figures.costs import boundary_figure


def stakes_view(evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Block]:
    """The model in focus against its twin that ranks by the stakes. Empty unless there is one."""
    focus = evaluation.leading.model
    plain = next(result for result in evaluation.models if result.model is (focus.plain or focus))
    by_stakes = next((result for result in evaluation.models if result.model.plain is plain.model), None)
    if not (isinstance(plain, BinaryResult) and isinstance(by_stakes, BinaryResult)):
        return []
    verdict = t.sentences(
        contest_sentence(Contest.of(plain, by_stakes, 2), t),
        t("stakes.on_new_rows") if by_stakes.at_its_best.new_data else "",
    )
    words = Stack([Heading(t("stakes.title")), Paragraph(verdict), Paragraph(t("stakes.meaning"), "caption")])
    lines = boundary(plain.at_its_best, by_stakes.at_its_best)
    if lines is None:
        return [words]
    names = (model_name(plain.model, t), model_name(by_stakes.model, t))
    figure = boundary_figure(lines, names, plain.ranking.positive, with_rows, t)
    return [Row([words, Chart(t("stakes.chart"), figure, t("stakes.caption"), name="stakes")])]
