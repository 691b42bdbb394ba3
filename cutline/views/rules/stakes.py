"""Whether ranking by what is at stake pays, and where it draws the line."""

from cutline.analysis.checks.pairs import Contest
from cutline.analysis.evaluation import Evaluation
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.binary.stakes import boundary
from cutline.text import Translator
from cutline.views.blocks import Block, Chart, Heading, Paragraph, Row, Stack
from cutline.views.checks.pairs import contest_sentence
from cutline.views.figures.costs import boundary_figure


def stakes_view(evaluation: Evaluation, with_rows: bool, t: Translator) -> list[Block]:
    """For the model in focus and its twin. Empty unless there is one."""
    own = evaluation.leading.model
    plain = next(each for each in evaluation.models if each.model is (own.plain or own))
    weighed = next((each for each in evaluation.models if each.model.plain is plain.model), None)
    if not (isinstance(plain, BinaryResult) and isinstance(weighed, BinaryResult)):
        return []
    verdict = t.sentences(
        contest_sentence(Contest.of(plain, weighed, 2), t), t("stakes.on_new_rows") * bool(weighed.at_its_best.new_data)
    )
    words = Stack([Heading(t("stakes.title")), Paragraph(verdict), Paragraph(t("stakes.meaning"), "caption")])
    if (found := boundary(plain.at_its_best, weighed.at_its_best)) is None:
        return [words]
    figure = boundary_figure(found, (plain.model.name, weighed.model.name), plain.ranking.positive, with_rows, t)
    return [Row([words, Chart(t("stakes.chart"), figure, t("stakes.caption"), name="stakes")])]
