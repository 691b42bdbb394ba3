"""95% intervals for the rates and the cost at a fixed threshold."""

import math

from metrics_core.confusion import Confusion
from metrics_core.costs import Costs
from metrics_core.intervals import Interval, combine, wilson
from metrics_core.undefined import Undefined

RATES = ("recall", "specificity", "fpr", "precision", "npv", "accuracy", "flagged_share", "prevalence")


def rate_intervals(counts: Confusion, prevalence: float | None = None, counted: bool = True) -> dict[str, Interval]:
    """Wilson intervals. Under a deployment prevalence, those of the two classes' rates are combined."""
    if not counted:
        return dict.fromkeys(RATES, Interval.undefined("fractional_weights"))
    recall, fpr = wilson(counts.tp, counts.positives), wilson(counts.fp, counts.negatives)
    specificity = wilson(counts.tn, counts.negatives)
    own = {"recall": recall, "specificity": specificity, "fpr": fpr}
    if prevalence is None:
        return own | {
            "precision": wilson(counts.tp, counts.flagged),
            "npv": wilson(counts.tn, counts.tn + counts.fn),
            "accuracy": wilson(counts.tp + counts.tn, counts.total),
            "flagged_share": wilson(counts.flagged, counts.total),
            "prevalence": wilson(counts.positives, counts.total),
        }
    hits, rest = (prevalence, counts.recall, recall), 1 - prevalence
    return own | {
        "precision": _predictive_value(counts.tp, counts.positives, counts.fp, counts.negatives, prevalence),
        "npv": _predictive_value(counts.tn, counts.negatives, counts.fn, counts.positives, rest),
        "accuracy": combine(hits, (rest, counts.specificity, specificity)),
        "flagged_share": combine(hits, (rest, counts.fpr, fpr)),
        "prevalence": Interval(prevalence, prevalence),
    }


def _predictive_value(right: float, own: float, wrong: float, other: float, own_share: float) -> Interval:
    """The predictive value rises with the ratio of two rates, whose logarithms' intervals are combined."""
    if not right + wrong:
        return Interval.undefined("no_rows")
    top, bottom = wilson(right, own), wilson(wrong, other)
    if right and wrong:
        logs = combine((1, math.log(right / own), _log(top)), (-1, math.log(wrong / other), _log(bottom)))
        ratios = math.exp(logs.low), math.exp(logs.high)
    else:
        ratios = top.low / bottom.high, top.high / bottom.low if wrong else math.inf
    return Interval(*(1 - 1 / (1 + each * own_share / (1 - own_share)) for each in ratios))


def _log(interval: Interval) -> Interval:
    return Interval(math.log(interval.low), math.log(interval.high))


def cost_interval(counts: Confusion, costs: Costs, prevalence: float | None = None, counted: bool = True) -> Interval:
    """The cost per row at the deployment prevalence, or at the rows' own, taken as given."""
    all_right = costs.per_row(Confusion(counts.positives, 0, 0, counts.negatives).at_prevalence(prevalence))
    share = counts.prevalence if prevalence is None else prevalence
    errors = [
        (share * costs.miss_penalty, counts.fn, counts.positives),
        ((1 - share) * costs.alarm_penalty, counts.fp, counts.negatives),
    ]
    extra = combine(*((factor, wrong / rows, wilson(wrong, rows)) for factor, wrong, rows in errors if rows))
    if not counted or isinstance(extra.low, Undefined):
        return Interval.undefined("fractional_weights")
    return Interval(all_right + extra.low, all_right + extra.high)
