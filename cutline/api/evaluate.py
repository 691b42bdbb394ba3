"""`cutline.evaluate`, with every option as a typed argument."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Never, TypeAlias

from numpy.typing import ArrayLike

from cutline.analysis.rules.code.dialects import SqlDialect
from cutline.analysis.settings import OwnGoal, Period
from cutline.api.review import Review
from cutline.api.sources import Sources
from cutline.intake.cost_matrix import CostMatrix
from cutline.intake.kinds import DateOrder, Every, ScoreMeaning, Task
from cutline.intake.numbers import DecimalMark
from cutline.text.catalogue import Words
from metrics_core.choice import Goal

if TYPE_CHECKING:
    import pandas as pd
    from narwhals.typing import IntoFrame

Data: TypeAlias = "pd.DataFrame | IntoFrame | Mapping[str, Any] | str | PathLike[str]"
Columns = str | Sequence[str] | None
Column: TypeAlias = "str | ArrayLike | None"
Outputs: TypeAlias = "ArrayLike | Mapping[str, ArrayLike] | None"


def evaluate(
    data: "Data | Sequence[Data] | None" = None,
    *,
    y_true: ArrayLike | None = None,
    y_score: Outputs = None,
    y_pred: Outputs = None,
    classes: Sequence[object] | ArrayLike | None = None,
    truth: Columns = None,
    score: Columns = None,
    predicted: Columns = None,
    weight: Column = None,
    task: Task | None = None,
    positive: object = None,
    score_is: ScoreMeaning | None = None,
    lower_is_positive: Columns = None,
    ignore: Columns = None,
    model_column: str | None = None,
    target: str | None = None,
    names: Mapping[str, str] | None = None,
    threshold: float | str | None = None,
    thresholds: Mapping[str, float | str] | None = None,
    choose: Goal | None = None,
    goals: Mapping[str, OwnGoal] | None = None,
    recommend: bool | None = None,
    action: str | None = None,
    cost_fn: float | None = None,
    cost_fp: float | None = None,
    cost_tp: float | None = None,
    cost_tn: float | None = None,
    cost_fn_column: Column = None,
    cost_fp_column: Column = None,
    cost_tp_column: Column = None,
    cost_tn_column: Column = None,
    by_stakes: bool | None = None,
    cost_review: float | None = None,
    max_reviewed: float | None = None,
    review_from: float | str | None = None,
    cost_matrix: "Data | CostMatrix | None" = None,
    cost_over: float | None = None,
    cost_under: float | None = None,
    recalibrate: bool | None = None,
    unit: str | None = None,
    prevalence: float | None = None,
    volume: float | None = None,
    period: Period | None = None,
    min_recall: float | None = None,
    min_precision: float | None = None,
    min_specificity: float | None = None,
    max_flagged: float | None = None,
    max_flagged_count: float | None = None,
    confidence: float | None = None,
    beta: float | None = None,
    max_fpr: float | None = None,
    at: float | Sequence[float] | None = None,
    min_risk: float | None = None,
    max_risk: float | None = None,
    group: Column = None,
    cross: Column = None,
    time: Column = None,
    every: Every | None = None,
    date_order: DateOrder | None = None,
    sql_dialect: SqlDialect | None = None,
    require: str | Sequence[str] | None = None,
    model: str | None = None,
    baseline: Any = None,
    words: Words | None = None,
    split: Column = None,
    no_split: bool | None = None,
    choose_on: str | None = None,
    measure_on: str | None = None,
    fold: Column = None,
    cluster: Column = None,
    labelled_by: Column = None,
    sampling_weight: Column = None,
    sheet: str | None = None,
    decimal: DecimalMark | None = None,
    encoding: str | None = None,
    truth_file: "Data | None" = None,
    truth_sheet: str | None = None,
    join_on: Columns = None,
    join_by_order: bool | None = None,
    settings: str | PathLike[str] | None = None,
    focus: str | None = None,
    goal: Goal | None = None,
    **unknown: Never,
) -> Review:
    """Evaluate predictions. An argument that is left out comes from `settings`, or is guessed, or has its default.

    Args:
        data: A pandas, Polars or Arrow table, a dict of columns, or the path of a file or of a folder of Parquet parts.
            A list holds one for each model. Any argument that names one column can hold its values instead.
        y_true, y_score, y_pred: The truth, scores and predicted labels or numbers, as arrays. A dict holds several
            models, and scores can have a column for each class or label.
        classes: What those columns stand for, if not the classes of `y_true` in sorted order.
        truth, score, predicted, weight: The columns in these roles. Weights are frequencies.
        task, positive: The kind of predictions, and the positive class.
        score_is: Whether a score is for the positive class, or the confidence in the predicted one.
        lower_is_positive: Scores whose small values mean positive.
        ignore: Columns that must not be guessed to have a role.
        model_column, target: Where each case has several rows: the column that names the model; the target to take.
        names: What to call models and classes in the results, by their names in the file.
        threshold, thresholds: Flag rows from this score up; or a threshold for each named model or label.
        choose, goals: Use the best threshold by this goal instead; or a goal for each named model or label.
        recommend: Use the rule that Decide recommends. `choose` names its goal, and `threshold` is the rule in use.
        action: What is done with a flagged case, such as "send an offer", for the sentences.
        cost_fn, cost_fp, cost_tp, cost_tn, unit: The cost of a miss and a false alarm (1 each), of a hit and a
            correct rejection (0 each), and their currency.
        cost_fn_column, cost_fp_column, cost_tp_column, cost_tn_column: An amount for each row, which that cell's cost
            multiplies.
        by_stakes: Add a model for each that ranks the rows by what is at stake.
        cost_review, max_reviewed, review_from: The cost of sending a row to a person, the largest share that can be
            sent, and the band's low end if it is not to be chosen.
        cost_matrix: Multiclass costs with the true classes down: a path, a DataFrame or a dict of dicts.
        cost_over, cost_under: Regression: the cost of one unit too high, and of one too low.
        recalibrate: Turn scores into probabilities, fitted on the choosing rows.
        prevalence, volume, period: The share of positives in use, and the number of cases in each period.
        min_recall, min_precision, min_specificity, max_flagged: Limits on `choose`, as fractions.
        max_flagged_count: The last of these, in cases per period.
        confidence: The probability with which each limit must hold on new data.
        beta, max_fpr: For F-beta, and for the partial AUC.
        at: Cut-offs at which to tabulate every model. They change no rule.
        min_risk, max_risk: The range of the decision curve.
        group, cross: A column to give results for each segment of, and a second to cross it with.
        time, every, date_order: A column of dates to give results by period, their length, and day against month.
        sql_dialect: The database that the rule's SQL is for. By default it runs on DuckDB, SQLite and PostgreSQL.
        require: What was agreed, such as "recall>=0.9".
        model: The model that a report is about. With costs, it is otherwise the cheapest.
        baseline: A model's name, or a file or table of its predictions. Every other model is judged against it.
        words: "clinical" for sensitivity, PPV and participants in every sentence, table and figure.
        split, no_split: The column that says train, validation or test; or whether to pool all rows instead.
        choose_on, measure_on: The part of the split that fits the rule, and the part that judges it.
        fold, cluster: The column of cross-validation folds; the column whose equal values mark dependent rows.
        labelled_by: The stratum or score on which it depended whether a row got its truth.
        sampling_weight: Each row was drawn with a chance inverse to this.
        sheet, decimal, encoding: How to read a file that leaves them open.
        truth_file, truth_sheet, join_on: A second table with the truth, and the id column in each table.
        join_by_order: Match the rows of several tables by their order, where they have no id.
        settings: The path of a settings file.
        focus, goal: The class and the goal that the app selects when it loads the saved settings.

    Raises:
        CutlineError: The input is refused, or an argument is unknown. Its `code` names the cause.
    """
    given = {name: value for name, value in locals().items() if name not in ("data", "truth_file", "settings")}
    sources = Sources.of(data, truth_file, settings, given.pop("unknown") | given)
    return Review(sources.evaluated(), sources)
