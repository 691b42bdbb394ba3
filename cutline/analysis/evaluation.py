"""Every model's metrics for any task, and their JSON form."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

from cutline.analysis.binary import BinaryResult, binary_result
from cutline.analysis.classes import ClassesResult, multiclass_result, multilabel_result
from cutline.analysis.comparison import PairedTest, paired_tests, scored_problems
from cutline.analysis.regression import baseline_metrics, regression_metrics, regression_notes
from cutline.analysis.segments import Segment, binary_segments, regression_segments
from cutline.analysis.settings import Settings
from cutline.analysis.study import Study
from cutline.intake.predictions import Model
from cutline.messages import CutlineError, Note, note
from cutline.text import Phrase, Translator
from cutline.text.numbers import percent

JSON_FORMAT = 1


@dataclass(frozen=True, eq=False)
class ModelResult:
    name: str
    metrics: dict[str, float]
    notes: list[Note] = field(default_factory=list)
    binary: BinaryResult | None = None
    classes: ClassesResult | None = None
    segments: list[Segment] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Evaluation:
    study: Study
    settings: Settings
    models: list[ModelResult]
    comparisons: list[PairedTest]

    @property
    def notes(self) -> list[Note]:
        found = [*self.study.predictions.notes, *(each for model in self.models for each in model.notes)]
        return [each for index, each in enumerate(found) if each not in found[:index]]

    @property
    def in_focus(self) -> ModelResult:
        name = self.study.model(self.settings).name
        return next(each for each in self.models if each.name == name)

    @property
    def infeasible(self) -> list[BinaryResult]:
        """Choices that their constraints rule out. Other models than the one in focus get a note instead."""
        model = self.in_focus
        labels = model.classes.classes if model.classes else []
        return [each for each in (model.binary, *(label.thresholded for label in labels)) if each and each.conflict]

    def require_feasible(self) -> None:
        if found := self.infeasible:
            raise CutlineError("infeasible", model=found[0].problem.name, **conflict_values(found[0]))

    def to_dict(self, t: Translator) -> dict[str, Any]:
        data = self.study.predictions
        baseline = {"baseline": baseline_metrics(self.study)} if data.task == "regression" else {}
        document = {
            "format": JSON_FORMAT,
            "task": data.task,
            "rows": data.rows,
            "rows_left_out": data.rows_left_out,
            "positive": data.roles.positive,
            "notes": [{"code": each.code, "message": each.text(t)} for each in self.notes],
            "models": [self._model_dict(each, t) for each in self.models],
            "comparisons": [_comparison_dict(each) for each in self.comparisons],
            "roles": asdict(data.roles),
            **baseline,
        }
        return dict(json_safe(document))

    def _model_dict(self, model: ModelResult, t: Translator) -> dict[str, Any]:
        found: dict[str, Any] = {"name": model.name, "metrics": model.metrics}
        if model.binary:
            found["threshold_origin"] = model.binary.origin
            found["intervals"] = {name: vars(interval) for name, interval in model.binary.intervals.items()}
        if model.classes:
            found["classes"] = [
                {"name": each.name, "threshold": each.thresholded and each.thresholded.point.threshold}
                | {cell: getattr(each.counts, cell) for cell in ("tp", "fp", "fn", "tn")}
                | each.metrics(self.settings.beta)
                for each in model.classes.classes
            ]
            found["matrix"] = model.classes.matrix and model.classes.matrix.counts.tolist()
        found["segments"] = [
            {"name": segment_name(each, t), "size": each.size, "small": each.is_small, "weak_in": each.weak_in}
            | {name: {"value": estimate.value, **vars(estimate.interval)} for name, estimate in each.estimates.items()}
            for each in model.segments
        ]
        return found


def evaluate(study: Study, settings: Settings) -> Evaluation:
    data = study.predictions
    if settings.group:
        data.table.column(settings.group)
    models = [_model_result(study, settings, each) for each in data.models]
    comparisons = paired_tests(study, scored_problems(study, settings)) if data.task == "binary" else []
    return Evaluation(study, settings, models, comparisons)


def _model_result(study: Study, settings: Settings, model: Model) -> ModelResult:
    task, group = study.predictions.task, settings.group
    if task == "regression":
        segments = regression_segments(study, model, group) if group else []
        return ModelResult(model.name, regression_metrics(study, model), regression_notes(study), segments=segments)
    if task == "binary":
        result = binary_result(study.problem_of(model, 0), settings)
        notes = result.notes
        if result.problem.has_probabilities and (certain := result.problem.losses.certain_and_wrong):
            notes.append(note("certain_and_wrong", model=model.name, count=certain))
        segments = binary_segments(study, result, group) if group else []
        return ModelResult(model.name, result.metrics, notes, binary=result, segments=segments)
    classes = multiclass_result(study, model) if task == "multiclass" else multilabel_result(study, settings)
    unused = [note("group_unused")] if group else []
    operating = settings.threshold, settings.choose, settings.prevalence, *settings.constraints(1).active.values()
    if task == "multiclass" and (settings.thresholds or any(each is not None for each in operating)):
        unused.append(note("thresholds_unused"))
    return ModelResult(model.name, classes.metrics, classes.notes + unused, classes=classes)


def conflict_values(result: BinaryResult) -> dict[str, object]:
    """What conflicts, and what the nearest threshold reaches."""
    rates = {
        "min_recall": "recall",
        "min_precision": "precision",
        "min_specificity": "specificity",
        "max_flagged": "flagged_share",
    }
    reached = tuple(
        Phrase(f"reached.{name}", {"value": percent(getattr(result.deployed, rates[name]))})
        for name in result.constraints.active
    )
    return {"limits": result.describe(result.conflict), "threshold": result.shown_threshold, "reached": reached}


def segment_name(segment: Segment, t: Translator) -> str:
    return t(segment.name.key) if isinstance(segment.name, Phrase) else segment.name


def _comparison_dict(pair: PairedTest) -> dict[str, Any]:
    test = pair.test
    return {
        "a": pair.first,
        "b": pair.second,
        "auc_difference": test.difference,
        "auc_difference_ci_low": test.interval.low,
        "auc_difference_ci_high": test.interval.high,
        "z": test.z,
        "p_value": test.p_value,
        "p_holm": pair.p_holm,
    }


def json_safe(value: Any) -> Any:
    """NaN as null, infinities as text, and whole counts without a decimal point."""
    if isinstance(value, dict):
        return {key: json_safe(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [json_safe(each) for each in value]
    if not isinstance(value, float):
        return value
    if not math.isfinite(value):
        return None if math.isnan(value) else str(float(value))
    return int(value) if value.is_integer() and abs(value) < 2**53 else float(value)
