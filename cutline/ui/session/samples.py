"""The samples, each with settings that make its first screen worth looking at."""

import threading
from dataclasses import replace
from functools import cache

from cutline.analysis.options import Options
from cutline.analysis.settings import Settings
from cutline.intake.kinds import Task
from cutline.intake.predictions import Roles
from cutline.intake.read import File
from cutline.text import Language, Translator
from cutline.ui.locations import ROOT
from cutline.ui.session.dataset import Dataset, Intake, attempt
from cutline.ui.session.store import STORE, shared_prefix

SAMPLES: dict[str, tuple[Task, Settings]] = {
    "synthetic_fraud": ("binary", Settings(cost_fn=10, group="channel")),
    "synthetic_loans": ("binary", Settings(recommend=True, cost_fn=5, min_recall=0.9, confidence=0.95)),
    "synthetic_posts": ("binary", Settings(cost_fn=2)),
    "breast_cancer": ("binary", Settings(cost_fn=5)),
    "diabetes": ("regression", Settings(group="bmi")),
    "digits": ("multiclass", Settings()),
    "synthetic_topics": ("multilabel", Settings()),
}
# Two who ask at once must get the same rows, and with them the same results.
_LOADING = threading.Lock()


def sample(name: str, language: Language = "en") -> Dataset:
    """Its classes are shown under their names in this language, which the visitor can change like any other."""
    with _LOADING:
        return _loaded(name, tuple(class_names(name, language).items()))


def class_names(name: str, language: Language) -> dict[str, str]:
    """For each of the sample's classes that this language calls otherwise than the file does, its name."""
    labels = Translator(language).section(f"sample_label.{name}")
    return {label: shown for label, shown in labels.items() if label != shown}


@cache
def _loaded(name: str, names: tuple[tuple[str, str], ...]) -> Dataset:
    file = File.at(ROOT / "sample_data" / f"{name}.csv")
    _, settings = SAMPLES[name]
    dataset = attempt(Intake((file,), options=Options(roles=Roles(names=dict(names)), settings=settings)))
    assert isinstance(dataset, Dataset)
    return replace(dataset, is_shared=True)


def shared_data_of(workspace_id: str, language: Language) -> Dataset | None:
    """The sample, or the data that the server was started on, which a workspace of this id was opened on."""
    if STORE.start and workspace_id.startswith(shared_prefix(STORE.start.intake.name)):
        return STORE.start
    for name in SAMPLES:
        if workspace_id.startswith(shared_prefix(f"{name}.csv")):
            return sample(name, language)
    return None


def sample_for(task: str) -> str:
    """The name of the first sample of this task; a binary one for any other word."""
    return next((name for name, (sample_task, _) in SAMPLES.items() if sample_task == task), "synthetic_fraud")
