"""What one upload hands on to the next: costs, limits, requirements and the rule in use. Never how it was read."""

from dataclasses import dataclass, replace
from typing import Any

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.rules import changes
from cutline.analysis.settings import SETTINGS, Settings
from cutline.text import Phrase
from cutline.text.messages import Note, note
from cutline.ui.session.dataset import Dataset
from cutline.ui.session.likeness import Difference, Outline

# Groups of settings. Each is a key under `carried` in the catalogue.
CARRIED = ("costs", "limits", "requirements", "rule")


@dataclass(frozen=True)
class Handover:
    """The settings that an earlier upload offers, or that a later one took."""

    file: str
    outline: Outline
    settings: Settings

    @classmethod
    def of(cls, file: str, evaluation: Evaluation) -> "Handover":
        """With each rule as a given one, and under the file's own names."""
        settings = _without_empty_rule(evaluation.keeping_thresholds().without("goals"))
        for file_name, shown in evaluation.data.roles.names.items():
            settings = changes.renamed(settings, shown, file_name)
        return cls(file, Outline.of(evaluation.data), _carried_part(settings))

    def note_for(self, current: Settings) -> Note | None:
        """The one line that names what was taken over, as far as it is still in force."""
        things = []
        for group in CARRIED:
            taken = _changed_in(self.settings, group)
            if any(getattr(current, name) == value for name, value in taken.items() if name != "model"):
                things.append(Phrase(f"carried.{group}"))
        return note("settings_kept", file=self.file, things=tuple(things)) if things else None


def carry_over(offer: Handover, dataset: Dataset) -> tuple[Dataset, Handover | None, list[Note]]:
    """The data under what fits of the offer; what it took; and word of a rule that was dropped."""
    outline = Outline.of(dataset.rows.data)
    other_question = offer.outline.question_difference(outline)
    if other_question:
        return dataset, None, _dropped(offer, other_question)

    wanted = offer.settings
    notes = []
    other_output = offer.outline.output_difference(outline)
    if other_output:
        wanted = _reset(wanted, "rule")
        notes = _dropped(offer, other_output)
    dataset = dataset.with_settings(replace(dataset.options.settings, **wanted.changed))
    fitting = _without_empty_rule(dataset.options.settings)
    dataset = replace(dataset, options=replace(dataset.options, settings=fitting))
    taken = _carried_part(fitting)
    lost = tuple(name for name in wanted.thresholds if name not in taken.thresholds)
    if lost:
        notes.append(note("rules_dropped_for", file=offer.file, names=lost))
        dataset = replace(dataset, unfit=tuple(name for name in dataset.unfit if name not in lost))
    return dataset, replace(offer, settings=taken), notes


def _carried_part(settings: Settings) -> Settings:
    return Settings(**_changed_in(settings, *CARRIED))


def _without_empty_rule(settings: Settings) -> Settings:
    """What only goes with a rule, such as the model that it is for, is not handed on alone."""
    return settings if _has_rule(settings) else _reset(settings, "rule")


def _has_rule(settings: Settings) -> bool:
    """Whether a rule is given, be it a threshold, a shift or the class of the least cost."""
    return has_numbers(settings) or settings.choose is not None


def has_numbers(settings: Settings) -> bool:
    """Whether a threshold, an end of a band or a shift is given."""
    return settings != changes.without_rules(settings)


def without_carried(settings: Settings) -> Settings:
    """With everything that an upload can take over at its default."""
    return _reset(settings, *CARRIED)


def _dropped(offer: Handover, why: Difference) -> list[Note]:
    if not _has_rule(offer.settings):
        return []
    return [note("rule_dropped", file=offer.file, why=Phrase(f"dropped.{why}"))]


def _changed_in(settings: Settings, *groups: str) -> dict[str, Any]:
    return {name: value for name, value in settings.changed.items() if SETTINGS[name].group in groups}


def _reset(settings: Settings, *groups: str) -> Settings:
    return settings.without(*_changed_in(settings, *groups))
