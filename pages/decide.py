"""Which threshold, given the costs, the prevalence and the capacity."""

from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator
from cutline.ui.controls.offers import amount_offer, notices_with_offers
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw, show
from cutline.views.blocks import Block, Button, Line, Paragraph
from cutline.views.cells import threshold_words
from cutline.views.rules.decide import decide_view, expectation, headline, rival_hint
from cutline.views.rules.formula import rule_view
from cutline.views.rules.stakes import stakes_view


def decide(workspace: Workspace, t: Translator) -> list[Block]:
    in_use = workspace.binary
    recommended = workspace.recommendation
    # The rule needs no resampling, so it is on screen before the rest is worked out.
    show(headline(recommended, t), "headline", workspace.version)

    notes = [*workspace.evaluation.general_notes, *recommended.rule_notes, *recommended.measured.notes]
    blocks = [
        *expectation(recommended, t),
        *_offer_to_use(recommended, in_use, t),
        *notices_with_offers([note for note in notes if note.is_warning or note.code == "tied_thresholds"], t),
        *_offer_to_switch(workspace, t),
        *amount_offer(workspace, t),
        *decide_view(recommended, in_use, t),
    ]
    if recommended.class_index is None:
        blocks += stakes_view(workspace.evaluation, True, t)
    blocks += _rules_to_take_away(recommended, in_use, t)
    if in_use.ranking.has_scores:
        as_csv = Button(t("download.thresholds_csv"), "download", "thresholds.csv")
        as_json = Button(t("download.thresholds_json"), "download", "thresholds.json")
        blocks.append(Line([as_csv, as_json]))
    return blocks


def _offer_to_use(recommended: BinaryResult, in_use: BinaryResult, t: Translator) -> list[Block]:
    is_adopted = in_use.decides_like(recommended) and in_use.rule.origin in ("chosen", "given")
    if is_adopted or not in_use.ranking.has_scores:
        return []
    goal = recommended.objective.goal or ""
    button = Button(t("app.use_threshold"), "best", recommended.ranking.name, goal, primary=True)
    if in_use.is_as_predicted:
        reminder = t("decide.still_as_predicted")
    else:
        reminder = t("app.not_in_force", threshold=threshold_words(in_use.rule.shown, t))
    return [Line([button, Paragraph(reminder)])]


def _offer_to_switch(workspace: Workspace, t: Translator) -> list[Block]:
    contest = workspace.evaluation.contest(workspace.binary, workspace.comparison.results)
    hint = rival_hint(workspace.binary, contest, t)
    if contest is None or not hint:
        return []
    name = contest.winner.model.name
    return [Line([*hint, Button(t("app.use_model", model=name), "set", "model", name)], "offer")]


def _rules_to_take_away(recommended: BinaryResult, in_use: BinaryResult, t: Translator) -> list[Block]:
    """The SQL, the Python and the decided rows of both rules; once, if they are the same."""

    def download(file: str) -> list[Block]:
        return [Line([Button(t("download.decisions"), "download", file)])]

    if recommended.rule.formula.sql == in_use.rule.formula.sql:
        return rule_view(recommended, t, download("recommended-decisions.csv"), "both")
    return [
        *rule_view(recommended, t, download("recommended-decisions.csv"), "recommended"),
        *rule_view(in_use, t, download("decisions-in-use.csv"), "in_use"),
    ]


draw(decide)
