"""The samples, each with settings that make its first screen worth looking at."""

from functools import cache

from cutline.analysis.rows import Rows
from cutline.analysis.settings import Settings
from cutline.intake.build import build_predictions
from cutline.intake.predictions import Roles, Task
from cutline.intake.read import read_path
from cutline.ui.dataset import Dataset, Intake, Upload
from cutline.ui.locations import ROOT

SAMPLES: dict[str, tuple[Task, Settings]] = {
    "synthetic_fraud": ("binary", Settings(cost_fn=10, group="channel")),
    "synthetic_loans": ("binary", Settings(choose="cost", cost_fn=2, min_recall=0.9, confidence=0.95)),
    "breast_cancer": ("binary", Settings(cost_fn=5)),
    "diabetes": ("regression", Settings(group="bmi")),
    "digits": ("multiclass", Settings()),
    "synthetic_topics": ("multilabel", Settings()),
}


@cache
def sample(name: str) -> tuple[Dataset, Settings]:
    task, settings = SAMPLES[name]
    table = read_path(ROOT / "sample_data" / f"{name}.csv")
    roles = Roles(task=task)
    return Dataset(
        Intake(Upload(table.source.name, table), roles=roles), Rows(build_predictions(table, roles)), is_shared=True
    ), settings


def sample_for(task: str) -> str:
    return next(name for name, (own, _) in SAMPLES.items() if own == task)
