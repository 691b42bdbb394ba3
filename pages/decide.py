"""Which threshold, given the costs, the prevalence and the capacity."""

from cutline.analysis.policy import as_words
from cutline.text import Translator
from cutline.ui.offers import notices_with_offers
from cutline.ui.panels import draw
from cutline.ui.workspace import Workspace
from cutline.views.blocks import Block, Button, Line, Paragraph
from cutline.views.decide import decide_view, recommendation, rival_hint


def decide(workspace: Workspace, t: Translator) -> list[Block]:
    current, best = workspace.question, workspace.recommendation
    blocks: list[Block] = [*recommendation(best, t)]
    is_same = current.measured.point.flagged == best.measured.point.flagged
    if current.ranking.has_scores and not (is_same and current.policy.origin in ("chosen", "given")):
        use = Button(t("app.use_threshold"), "best", best.ranking.name, best.settings.choose or "", primary=True)
        blocks.append(Line([use, Paragraph(t("app.not_in_force", threshold=as_words(current.policy.shown)))]))
    notes = [*workspace.evaluation.general_notes, *best.rule_notes, *best.measured.notes]
    blocks += [*notices_with_offers([each for each in notes if each.is_warning or each.code == "tied_thresholds"], t)]
    blocks += [*rival_hint(best, workspace.comparison, t), *decide_view(best, current, t)]
    tables = [Button(t(f"download.thresholds_{kind}"), "download", f"thresholds.{kind}") for kind in ("csv", "json")]
    return [*blocks, *[Line(tables)] * current.ranking.has_scores]


draw(decide)
