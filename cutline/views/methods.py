"""The methods behind an evaluation's figures, as a paragraph for a paper. It names only those that were used."""

import math
from importlib.metadata import version

from cutline.analysis.evaluation import Evaluation
from cutline.analysis.tasks.binary.result import BinaryResult
from cutline.analysis.tasks.regression.result import RegressionResult
from cutline.text import Phrase, Translator, numbers


def methods(evaluation: Evaluation, t: Translator) -> str:
    result, parts, settings = evaluation.leading, evaluation.parts, evaluation.settings
    intervals, pairs = result.measured.intervals, [each.figures for each in evaluation.pairs]
    known = {key for key, each in intervals.items() if not math.isnan(each.low)}
    is_clustered, method = bool(parts.cluster_column), result.new_data.method if result.new_data else "own_rows"
    tests = [each for each in evaluation.comparison.tests if each.z == each.z] if evaluation.comparison else []
    binary = result if isinstance(result, BinaryResult) else None
    promised = set(binary.guarantee.promised if binary else ())
    is_gamma = "cost_per_row" in known and not (binary and binary.objective.is_plain)
    used = {
        "split": parts.split_column,
        "recalibrated": result.model.raw,
        "chosen": result.fitted and not isinstance(result, RegressionResult),
        "shifted": result.fitted and isinstance(result, RegressionResult),
        f"by_{method}": result.fitted,
        "promise": promised - {"min_precision"},
        "promise_precision": "min_precision" in promised,
        "prevalence": binary and binary.measured.prevalence,
        "wilson": known & {"recall", "accuracy", "subset_accuracy"},
        "mean": "mae" in known,
        "gamma" if is_gamma else "mover": "cost_per_row" in known and settings.has_costs,
        "obuchowski" if is_clustered else "delong": "auc" in known,
        "paired_auc": tests,
        "holm": len(tests) > 1,
        "clustered_pairs" if is_clustered else "mcnemar": any(each.get("mcnemar_p", -1) >= 0 for each in pairs),
        "paired_t": any(each.get("p_value", -1) >= 0 for each in pairs),
        "clusters": is_clustered and known,
        "no_intervals": not known,
        "requirements": evaluation.requirements,
    }
    values = {
        "version": version("cutline"),
        "count": len(result.rows),
        "measured": result.rows.name,
        "chosen": parts.choosing.name,
        "goal": Phrase(f"goal.{settings.choose or 'cost'}"),
        "folds": len(parts.folds),
        "confidence": numbers.percent(settings.confidence or 0),
        "prevalence": numbers.percent(settings.prevalence or 0),
        "cluster": parts.cluster_column,
    }
    return t.sentences(*(t(f"methods.{key}", **values) for key, applies in ({"rows": True} | used).items() if applies))
