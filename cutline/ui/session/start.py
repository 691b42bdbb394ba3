"""The data that the server is started on, which every visitor opens instead of a sample."""

from dataclasses import replace

from cutline.analysis.evaluation import Evaluation
from cutline.api.sources import Sources
from cutline.text.messages import CutlineError
from cutline.ui.session.dataset import Intake, Pending, attempt
from cutline.ui.session.loading import chosen_again
from cutline.ui.session.store import STORE


def start_on(start: Sources) -> None:
    """What a page would ask about is refused here, since the terminal is where it can be answered."""
    dataset = attempt(Intake(*start.files(), start.options))
    if isinstance(dataset, Pending):
        raise dataset.error
    if dataset.refusals:
        raise dataset.refusals[0]
    if dataset.unfit:
        raise CutlineError("unknown_names", names=dataset.unfit)
    Evaluation(dataset.rows, dataset.options.settings).require_answerable()
    notes = chosen_again(dataset) if start.goal_is_saved else []
    STORE.start = replace(dataset, is_shared=True, notes=tuple(notes))
