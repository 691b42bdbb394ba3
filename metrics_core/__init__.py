"""Exact evaluation metrics on arrays: no I/O, no plotting, and NumPy as the only dependency."""

from metrics_core.bootstrap import bootstrap_choice, curve_bands
from metrics_core.calibration import probability_losses, reliability
from metrics_core.choice import Constraints, InfeasibleError
from metrics_core.confusion import Confusion, confusion
from metrics_core.costs import Costs
from metrics_core.delong import delong_test, holm
from metrics_core.inputs import InputError
from metrics_core.intervals import Interval, wilson
from metrics_core.multiclass import class_matrix, hand_till_auc, multiclass_log_loss
from metrics_core.multilabel import label_matrices
from metrics_core.points import OperatingPoint
from metrics_core.regression import regression_errors
from metrics_core.sweep import Sweep, sweep
from metrics_core.undefined import Undefined

__all__ = [
    "Confusion",
    "Constraints",
    "Costs",
    "InfeasibleError",
    "InputError",
    "Interval",
    "OperatingPoint",
    "Sweep",
    "Undefined",
    "bootstrap_choice",
    "class_matrix",
    "confusion",
    "curve_bands",
    "delong_test",
    "hand_till_auc",
    "holm",
    "label_matrices",
    "multiclass_log_loss",
    "probability_losses",
    "regression_errors",
    "reliability",
    "sweep",
    "wilson",
]
