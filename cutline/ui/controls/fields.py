"""The kinds of field that several menus and pages share."""

from collections.abc import Iterable

from cutline.analysis.settings import Settings
from cutline.text import numbers
from cutline.ui.session.actions import IN_PERCENT
from cutline.views.blocks import Field


def as_options(names: Iterable[str]) -> dict[str, str]:
    """The options of a control whose values are shown as they are."""
    return {name: name for name in names}


def number(name: str, label: str, settings: Settings, placeholder: str = "", tip: str = "") -> Field:
    """The box for a numeric setting. A share is shown in percent."""
    value = getattr(settings, name)
    if value is None:
        shown = ""
    elif name in IN_PERCENT:
        shown = numbers.typeable(100 * value)
        if 0 < value < 0.01:
            shown += "%"  # without the sign, an edit of it would be queried
    else:
        shown = numbers.typeable(value)
    return Field(name, label, shown, "number", placeholder=placeholder, tip=tip)


def checkbox(name: str, label: str, is_on: bool) -> Field:
    return Field(name, label, "on" if is_on else "", "check")
