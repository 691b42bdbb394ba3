"""Reduce binary predictions to counts per label and score, on the engine where they live."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cutline.intake import limits
from cutline.intake.labels import Labels
from cutline.messages import CutlineError
from metrics_core import sweep

if TYPE_CHECKING:
    import narwhals as nw

# A float64 has no more decimal digits than this.
_MOST_DECIMALS = 15


@dataclass(frozen=True, eq=False)
class ScoreCounts:
    """What `count_scores` returns."""

    table: pd.DataFrame = field(repr=False)
    """One row per label and score, ascending by score, with the truth and score columns under their own names."""
    weight: str
    """The name of the table's third column: how many rows, or how much weight, each of its rows stands for."""
    rows_left_out: int
    """Rows whose truth, score or weight is null or NaN."""
    max_auc_error: float
    """The most by which the table's AUC can differ from that of the unrounded rows."""


def count_scores(
    frame: Any, truth: str, score: str, *, weight: str | None = None, decimals: int | None = None
) -> ScoreCounts:
    """Count the rows per label and score, which is all that a binary analysis needs.

    The engine that holds `frame` runs one grouped query, and only the counts come back:

        counts = count_scores(duckdb.read_parquet("scores/*.parquet"), "fraud", "p", decimals=5)
        review = evaluate(counts.table, truth="fraud", score="p", weight=counts.weight)

    Args:
        frame: A DuckDB relation, or a Polars, Dask, PySpark, pandas or PyArrow table; lazy or not.
        truth: The column of true labels: numbers, booleans or text.
        score: The column of scores.
        weight: A column that says how many cases each row stands for. Its sums take the place of the counts.
        decimals: Round the scores to this many decimals, from 0 to 15. Without it the result is exact, but
            the table has a row for each distinct score, and may be as long as `frame`.

    Returns:
        The table, the name of its weight column, the rows left out, and `max_auc_error`. That is 0 without
        rounding. Rounding can tie two scores but never swap them, so with it the bound is half the share of
        positive-negative pairs that are tied. With more than two labels it is the largest for any one of
        them against the rest. It says nothing of other metrics: scores rounded to 0 or 1 change the log loss.

    Raises:
        CutlineError: A column is unknown, `decimals` or a weight is out of range, or no row is complete.
        TypeError: `frame` is not a table that Narwhals knows.
    """
    import narwhals as nw  # only this function needs it, and the command line should start fast

    if decimals is not None and (type(decimals) is not int or not 0 <= decimals <= _MOST_DECIMALS):
        raise CutlineError("bad_setting", setting="decimals", value=str(decimals))
    rows = nw.from_native(frame).lazy()
    used = (truth, score) if weight is None else (truth, score, weight)
    _require_columns(used, rows.collect_schema().names())

    groups = _grouped(rows, truth, score, weight, decimals).collect()
    is_left_out = nw.col("score").is_null()
    complete = groups.filter(~is_left_out).to_pandas().sort_values(["score", "label"], ignore_index=True)
    if complete.empty:
        raise CutlineError("no_usable_rows", columns=used)
    if weight is not None:
        _require_weights(complete, weight)
    name = weight or next(each for each in ("count", "n", "frequency") if each not in used)
    table = complete[["label", "score", "rows" if weight is None else "weight"]].set_axis([truth, score, name], axis=1)
    error = 0.0 if decimals is None else _largest_tied_share(table, truth, score, name) / 2
    return ScoreCounts(table, name, int(groups.filter(is_left_out)["rows"].sum()), error)


def _grouped(
    rows: "nw.LazyFrame[Any]", truth: str, score: str, weight: str | None, decimals: int | None
) -> "nw.LazyFrame[Any]":
    """Incomplete rows get a null score, so that the same pass counts them."""
    import narwhals as nw

    schema = rows.collect_schema()
    used = [each for each in (truth, score, weight) if each is not None]
    missing = [nw.col(each).is_null() for each in used]
    missing += [nw.col(each).is_nan() for each in used if schema[each].is_float()]
    # float32 stays float32, so that 0.7 still means the 0.7 that the user sees.
    value = nw.col(score) if schema[score].is_float() and decimals is None else nw.col(score).cast(nw.Float64)
    value = value if decimals is None else value.round(decimals)
    columns = {"label": nw.col(truth), "score": nw.when(~nw.any_horizontal(missing, ignore_nulls=True)).then(value)}
    totals = {"rows": nw.len()}
    if weight is not None:
        columns["weight"] = nw.col(weight).cast(nw.Float64)
        totals |= {"weight": nw.col("weight").sum(), "lightest": nw.col("weight").min()}
    return rows.select(**columns).group_by("label", "score").agg(**totals)


def _require_columns(used: tuple[str, ...], known: list[str]) -> None:
    for name in used:
        if name not in known:
            raise CutlineError("unknown_column", column=name, columns=tuple(known))
    if used[0] == used[1]:
        raise CutlineError("truth_is_prediction", column=used[0])
    if len(set(used)) < len(used):
        raise CutlineError("bad_setting", setting="weight", value=used[-1])


def _require_weights(groups: pd.DataFrame, column: str) -> None:
    """A negative weight would vanish in a sum, so each group also brings its lightest."""
    lightest, heaviest = groups["lightest"].min(), groups["weight"].max()
    if lightest < 0 or np.isinf(heaviest):
        raise CutlineError("bad_setting", setting="weight", value=str(lightest if lightest < 0 else heaviest))
    if not heaviest:
        raise CutlineError("all_weights_zero", column=column)


def _largest_tied_share(table: pd.DataFrame, truth: str, score: str, weight: str) -> float:
    """Over every class against the rest, with labels matched as `evaluate` will match them."""
    codes, spellings = pd.factorize(table[truth])
    if len(spellings) > limits.CLASSES:
        raise CutlineError("too_many_classes", column=truth, limit=limits.CLASSES)
    labels = Labels.of(codes, [str(each) for each in spellings])
    classes = labels.indices_in(labels.classes())
    is_counted = (classes >= 0) & (table[weight].to_numpy() > 0)
    classes, scores, weights = classes[is_counted], table[score][is_counted], table[weight][is_counted]
    present = np.unique(classes)
    if len(present) < 2:
        return 0.0
    return max(sweep(classes == each, scores, weights).tied_share for each in present)
