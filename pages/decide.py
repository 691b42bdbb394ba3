"""Which threshold, given the costs, the prevalence and the capacity."""

from cutline.analysis.rules.kinds import as_words
from cutline.text import Translator
from cutline.ui.controls.offers import amount_offer, notices_with_offers
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw, show
from cutline.views.blocks import Block, Button, Line, Paragraph
from cutline.views.rules.decide import decide_view, expectation, headline, rival_hint
from cutline.views.rules.formula import rule_view
from cutline.views.rules.stakes import stakes_view


def decide(workspace: Workspace, t: Translator) -> list[Block]:
    current, best = workspace.binary, workspace.recommendation
    # The rule needs no resampling, so it is on screen before the rest is worked out.
    show(headline(best, t), "headline", workspace.version)
    blocks: list[Block] = [*expectation(best, t)]
    is_same = current.decides_like(best)
    if current.ranking.has_scores and not (is_same and current.rule.origin in ("chosen", "given")):
        use = Button(t("app.use_threshold"), "best", best.ranking.name, best.settings.choose or "", primary=True)
        blocks.append(Line([use, Paragraph(t("app.not_in_force", threshold=as_words(current.rule.shown)))]))
    notes = [*workspace.evaluation.general_notes, *best.rule_notes, *best.measured.notes]
    blocks += [*notices_with_offers([each for each in notes if each.is_warning or each.code == "tied_thresholds"], t)]
    blocks += [*_rival(workspace, t), *amount_offer(workspace, t), *decide_view(best, current, t)]
    if best.class_index is None:
        blocks += stakes_view(workspace.evaluation, True, t)
    blocks += rule_view(best, t, [Line([Button(t("download.decisions"), "download", "recommended-decisions.csv")])])
    tables = [Button(t(f"download.thresholds_{kind}"), "download", f"thresholds.{kind}") for kind in ("csv", "json")]
    return [*blocks, *[Line(tables)] * current.ranking.has_scores]


def _rival(workspace: Workspace, t: Translator) -> list[Block]:
    own = workspace.binary
    contest = workspace.evaluation.contest(own, workspace.comparison.results)
    if contest is None or not (hint := rival_hint(own, contest, t)):
        return []
    name = contest.winner.model.name
    return [Line([*hint, Button(t("app.use_model", model=name), "set", "model", name)], "offer")]


draw(decide)
