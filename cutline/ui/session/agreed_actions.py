"""What changes the list of what was agreed. A line is named by its first text, or else by its limit's setting."""

from dataclasses import replace

from cutline.analysis.checks.agreed import LIMIT_SETTINGS, AgreedLine, agreed_lines, as_limit
from cutline.analysis.rules.conditions import parse
from cutline.analysis.rules.limits import LIMITED_RATES
from cutline.analysis.settings import Settings
from cutline.text import numbers
from cutline.text.messages import CutlineError
from cutline.ui.session.workspace import Workspace

USUAL_CONFIDENCE = 0.95


def name_of(line: AgreedLine) -> str:
    return line.texts[0] if line.texts else str(line.setting)


def with_line(workspace: Workspace, text: str) -> Settings:
    """With one more requirement. A rate of multilabel data that names no label is a limit on every label."""
    settings = workspace.settings
    text = text.strip()
    if not text or text in settings.require:
        return settings
    limit = _limit_on_every_label(workspace, text)
    if limit:
        return _with_limit(settings, *limit)
    return replace(settings, require=(*settings.require, text))


def _limit_on_every_label(workspace: Workspace, text: str) -> tuple[str, float] | None:
    evaluation = workspace.evaluation
    if evaluation.data.task != "multilabel" or not evaluation.leading.labels:
        return None
    try:
        condition = parse(text, evaluation.data, as_of_one_class=True)
    except CutlineError:
        return None  # it may be about the labels together
    return as_limit(condition) if condition.label is None else None


def without_line(workspace: Workspace, name: str) -> Settings:
    line = _line_named(workspace, name)
    if line is None:
        return workspace.settings
    settings = _without_limit(workspace.settings, line)
    return replace(settings, require=tuple(text for text in settings.require if text not in line.texts))


def with_promise(workspace: Workspace, name: str) -> Settings:
    """The line becomes a limit too, and the limits get a confidence."""
    settings = workspace.settings
    line = _line_named(workspace, name)
    if line is None or not line.can_be_promised:
        return settings
    limit = as_limit(parse(line.texts[0], workspace.evaluation.data)) if line.texts else None
    if limit and line.setting is None:
        settings = _with_limit(_with_limit_written(workspace, limit[0]), *limit)
    return replace(settings, confidence=settings.confidence or USUAL_CONFIDENCE)


def without_promise(workspace: Workspace, name: str) -> Settings:
    """The line stays as a requirement."""
    line = _line_named(workspace, name)
    return _without_limit(workspace.settings, line) if line and line.texts else workspace.settings


def _line_named(workspace: Workspace, name: str) -> AgreedLine | None:
    """None if another tab has removed it."""
    return next((line for line in agreed_lines(workspace.evaluation) if name_of(line) == name), None)


def _with_limit(settings: Settings, name: str, share: float) -> Settings:
    return replace(settings, **{name: share})  # type: ignore[arg-type]


def _with_limit_written(workspace: Workspace, name: str) -> Settings:
    """A limit that is about to be replaced keeps its line, as a requirement."""
    settings = workspace.settings
    if _line_named(workspace, name) is None:
        return settings
    sign = ">=" if name.startswith("min_") else "<="
    text = f"{LIMITED_RATES[name]} {sign} {numbers.exact(getattr(settings, name))}"
    return replace(settings, require=(*settings.require, text))


def _without_limit(settings: Settings, line: AgreedLine) -> Settings:
    """The confidence goes with the last limit."""
    if line.setting is None:
        return settings
    settings = settings.without(line.setting)
    has_limits = any(name in settings.changed for name in LIMIT_SETTINGS)
    return settings if has_limits else settings.without("confidence")
