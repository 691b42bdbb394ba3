"""An evaluation's tables by name, worded as the pages show them."""

from collections.abc import Iterator

import pandas as pd

from cutline.analysis.evaluation import Evaluation
from cutline.text import Translator
from cutline.text.messages import CutlineError
from cutline.views.blocks import Table
from cutline.views.checks.compare import tests_table
from cutline.views.checks.cutoffs import cutoffs_view
from cutline.views.checks.pairs import pairs_table
from cutline.views.checks.periods import periods_table
from cutline.views.checks.segments import segment_table
from cutline.views.sheets import sheet
from cutline.views.summary import metrics_table
from cutline.views.tasks import presenter_for


def tables_of(evaluation: Evaluation, t: Translator) -> Iterator[tuple[str, Table]]:
    """Those that this data has. The usual ones come first, so that asking for those computes no other."""
    result = evaluation.leading
    yield "metrics", metrics_table(evaluation, t)
    cutoff_tables = [block for block in cutoffs_view(evaluation, t) if isinstance(block, Table)]
    if cutoff_tables and evaluation.comparison:
        names = [compared.model.name for compared in evaluation.comparison.results]
        yield "cutoffs", cutoff_tables[names.index(result.model.name)]
    for table in presenter_for(evaluation, t).tables(result):
        yield "classes", table
    if evaluation.comparison and evaluation.comparison.tests:
        yield "auc_tests", tests_table(evaluation.comparison, t)
    if evaluation.pairs:
        yield "pairs", pairs_table(evaluation, t)
    if result.segments:
        yield "segments", segment_table(result.segments, result, t)
    if evaluation.timeline:
        yield "periods", periods_table(evaluation.timeline, result, t)


def table_frame(evaluation: Evaluation, name: str, split_intervals: bool, t: Translator) -> pd.DataFrame:
    """One of the `tables_of` the evaluation, with the text that its menu copies."""
    t = t.under(evaluation.settings)
    known_names = []
    for table_name, table in tables_of(evaluation, t):
        if table_name == name:
            cells = sheet(table, t, split_intervals=split_intervals)
            return pd.DataFrame(cells["rows"], columns=cells["header"])
        known_names.append(table_name)
    raise CutlineError("unknown_table", name=name, names=", ".join(known_names))
