"""Which threshold, given the costs, the prevalence and the capacity."""

from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.text import Translator
from cutline.ui.controls.cutoffs import cutoffs_box
from cutline.ui.controls.offers import amount_offer, notices_with_offers, threshold_offer
from cutline.ui.session.workspace import Workspace
from cutline.ui.streamlit.panels import draw, show
from cutline.views.blocks import Block, Button, Line
from cutline.views.rules.decide import advised_headline, decide_view, expectation, rival_hint
from cutline.views.rules.formula import rule_view
from cutline.views.rules.stakes import stakes_view

# The advice itself names the requirements that it leaves aside.
_IN_THE_ADVICE = ("requirements_conflict", "requirement_out_of_reach")


def decide(workspace: Workspace, t: Translator) -> list[Block]:
    in_use = workspace.binary
    recommended = workspace.recommendation
    # The rule is on screen before the other models and the tables are worked out.
    show(advised_headline(recommended, t), "headline", workspace.version)

    notes = [*workspace.evaluation.general_notes, *recommended.rule_notes, *recommended.measured.notes]
    blocks = [
        *threshold_offer(workspace, t),
        *expectation(recommended, t),
        *notices_with_offers([note for note in notes if note.is_warning and note.code not in _IN_THE_ADVICE], t),
        *_offer_to_switch(workspace, t),
        *amount_offer(workspace, t),
        *decide_view(recommended, t, _table_downloads(recommended, t)),
        *cutoffs_box(workspace, t),
    ]
    if recommended.class_index is None:
        blocks += stakes_view(workspace.evaluation, True, t)
    return blocks + _rules_to_take_away(recommended, in_use, t)


def _table_downloads(result: BinaryResult, t: Translator) -> list[Block]:
    if not result.ranking.has_scores:
        return []
    as_csv = Button(t("download.thresholds_csv"), "download", "thresholds.csv")
    as_json = Button(t("download.thresholds_json"), "download", "thresholds.json")
    return [Line([as_csv, as_json])]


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

    if recommended.rule.formula == in_use.rule.formula:
        return rule_view(recommended, t, download("recommended-decisions.csv"), "both")
    return [
        *rule_view(recommended, t, download("recommended-decisions.csv"), "recommended"),
        *rule_view(in_use, t, download("decisions-in-use.csv"), "in_use"),
    ]


draw(decide)
