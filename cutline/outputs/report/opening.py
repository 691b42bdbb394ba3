"""What the page to sign rests on: the answer in full, how sure it is, and all there is to keep in mind."""

from cutline.analysis.checks.periods import Timeline
from cutline.analysis.evaluation import Evaluation
from cutline.text import Translator
from cutline.views.blocks import Block, Heading, Paragraph, paragraphs
from cutline.views.cells import notices
from cutline.views.checks import periods, segments
from cutline.views.checks.parts import overfitting
from cutline.views.checks.requirements import requirements_view
from cutline.views.rules.advice import advice_sentence
from cutline.views.tasks import presenter_for
from cutline.views.tasks.worries import is_advice_worth_telling


def opening(evaluation: Evaluation, t: Translator) -> list[Block]:
    presenter = presenter_for(evaluation, t)
    checks: list[Block] = [*presenter.against_other_models(), *_groups_and_periods(evaluation, t)]
    result = evaluation.leading
    advice = advice_sentence(result, t) if result.is_advised or is_advice_worth_telling(result) else ""
    cautions = [
        *presenter.cautions(),
        *paragraphs(overfitting(result, t), "warning"),
        *notices(presenter.warnings(), t),
    ]
    return [
        *presenter.answer(),
        *paragraphs(advice, "info" if result.is_advised else "warning"),
        *requirements_view(evaluation, t),
        *presenter.further_worries(),
        *_titled(t("report.how_sure"), presenter.how_sure()),
        *_titled(t("report.checks"), checks),
        *_titled(t("report.cautions"), cautions),
    ]


def _titled(title: str, blocks: list[Block]) -> list[Block]:
    return [Heading(title), *blocks] if blocks else []


def _groups_and_periods(evaluation: Evaluation, t: Translator) -> list[Paragraph]:
    verdicts = []
    groups = evaluation.leading.segments
    if groups:
        verdicts.append(Paragraph(segments.verdict(groups, t), "warning" if groups.verdict == "poor" else "body"))
    timeline = evaluation.timeline
    if timeline:
        text = t.sentences(periods.headline(timeline, t), periods.coverage(timeline, t))
        verdicts += paragraphs(text, "warning" if _has_changed(timeline) else "body")
    return verdicts


def _has_changed(timeline: Timeline) -> bool:
    return timeline.has_got_worse or any(period.drifted for period in timeline.periods)
