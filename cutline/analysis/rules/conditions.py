"""A requirement as people write it, such as "sensitivity > 90%" or "recall[dog]>=0.8"."""

import difflib
import math
import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from cutline.analysis.metrics import GAPS, METRICS, SHARE
from cutline.intake.kinds import Task
from cutline.intake.labels import label_key
from cutline.intake.numbers import parse_numbers
from cutline.intake.predictions import Predictions
from cutline.text import LANGUAGES, Translator
from cutline.text.glossary import metric_name, synonyms
from cutline.text.messages import CutlineError
from metrics_core import Interval

_SIGNS = {
    ">=": (">=", "=>", "≥", "at least", "至少", "不低于", "不少于"),
    "<=": ("<=", "=<", "≤", "at most", "至多", "不高于", "不超过"),
    ">": (">", "above", "高于", "大于"),
    "<": ("<", "below", "低于", "小于"),
}
_SIGN_OF = {word: sign for sign, words in _SIGNS.items() for word in words}
_RULE = re.compile(
    rf"(?P<metric>[^\[]+?)\s*(?:\[(?P<label>.+)\])?\s*(?P<sign>{'|'.join(_SIGN_OF)})\s*(?P<limit>.+)", re.IGNORECASE
)
_RELATIVE = re.compile(
    r"(?:the\s+)?(?:baseline|基线|基准)\s*(?:(?P<sign>[-+−])\s*(?P<margin>[^-+−].*))?", re.IGNORECASE
)
_AUC_ENDS = ("auc_ci_low", "auc_ci_high")
# A class that was picked among several has decisions and a ranking, but no threshold or cost of its own.
_OF_A_CLASS = ("recall", "precision", "specificity", "npv", "f1", "f_beta", "fpr", "fnr", "flagged_share", "mcc")
_OF_CLASS_SCORES = ("auc", "average_precision")
_LONGEST = 500


@dataclass(frozen=True)
class Condition:
    text: str
    metric: str
    is_least: bool
    """Whether the limit is a floor."""
    limit: float
    is_strict: bool = False
    """Whether a value right on the limit breaks it."""
    label: str | None = None
    """The one class or label that it is about."""
    is_relative: bool = False
    """Whether the limit is on the model's figure minus the baseline's."""

    def margin(self, value: float) -> float:
        """How far a value lies on the right side."""
        return value - self.limit if self.is_least else self.limit - value

    def is_broken_by(self, value: float) -> bool:
        rounding = 1e-13 * abs(self.limit)
        return self.margin(value) <= rounding if self.is_strict else self.margin(value) < -rounding

    def is_shown_by(self, interval: Interval) -> bool:
        """Whether the whole interval lies on the right side."""
        worse_end = interval.low if self.is_least else interval.high
        return not (math.isnan(worse_end) or self.is_broken_by(worse_end))


def parse(text: str, data: Predictions, as_of_one_class: bool = False) -> Condition:
    """A metric may go by its key, or by any name that the glossary has for it in either language."""
    match = _RULE.fullmatch(unicodedata.normalize("NFKC", text).strip()) if len(text) <= _LONGEST else None
    relative = _RELATIVE.fullmatch(match["limit"]) if match else None
    limit = _number(match["limit"]) if match else math.nan
    if relative:
        limit = _number(relative["margin"] or "0")
    if match is None or math.isnan(limit):
        raise CutlineError("bad_requirement", rule=text[:80])
    label = None if match["label"] is None else _class_called(match["label"], data)
    key = _metric_called(match["metric"], _keys(data.task, as_of_one_class or label is not None))
    if key.endswith("_percent") and "%" in match["limit"]:
        limit = float(f"{100 * limit:.14g}")
    if key in METRICS and METRICS[key].bounds == SHARE and not 0 <= limit <= 1:
        raise CutlineError("requirement_range", rule=text[:80], name=key)
    if relative and not (key in GAPS or (key in METRICS and METRICS[key].has_interval)):
        raise CutlineError("baseline_without_interval", rule=text[:80], name=key)
    if relative and "%" in match["limit"] and METRICS[key].bounds[1] == math.inf and not key.endswith("_percent"):
        # It would be read as hundredths of the metric's unit, where a share of the baseline's value is meant.
        raise CutlineError("baseline_percent", rule=text[:80], name=key)
    if relative and relative["sign"] in ("-", "−"):
        limit = -limit
    sign = _SIGN_OF[match["sign"].lower()]
    label = None if data.task == "binary" else label
    return Condition(text, key, sign.startswith(">"), limit, "=" not in sign, label, relative is not None)


def _number(text: str) -> float:
    return float(parse_numbers([text], ".").values[0])


def _class_called(name: str, data: Predictions) -> str:
    """By its name in the results, or in the file."""
    classes = data.classes[:1] if data.task == "binary" else data.classes
    in_file = data.file_names[len(data.models) :]
    for names in (classes, in_file):
        for shown, known in zip(classes, names, strict=False):
            if label_key(unicodedata.normalize("NFKC", known)) == label_key(name):
                return shown
    if not classes:
        raise CutlineError("requirement_without_classes", name=name[:60])
    raise CutlineError("requirement_unknown_class", name=name[:60], names=tuple(classes))


def _keys(task: Task, is_for_one_class: bool) -> tuple[str, ...]:
    if is_for_one_class and task != "binary":
        return _OF_A_CLASS + _OF_CLASS_SCORES
    keys = tuple(key for key, metric in METRICS.items() if task in metric.tasks)
    return keys + _AUC_ENDS + GAPS if task == "binary" else keys


def _spelling(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


@cache
def _by_any_name(keys: tuple[str, ...]) -> dict[str, str]:
    """A key comes before another metric's name, and a name before a synonym."""
    translators = [Translator(language) for language in LANGUAGES]
    known = [key for key in keys if key in METRICS]
    by_name = {name: key for t in translators for key in known for name in synonyms(key, t)}
    by_name |= {metric_name(key, t): key for t in translators for key in known}
    return {_spelling(name): key for name, key in by_name.items()} | {_spelling(key): key for key in keys}


def _metric_called(name: str, keys: tuple[str, ...]) -> str:
    key = _by_any_name(keys).get(_spelling(name))
    if key is None:
        close = difflib.get_close_matches(name.casefold(), keys)
        raise CutlineError("unknown_metric", name=name[:60], names=tuple(close or keys))
    return key
