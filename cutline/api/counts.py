"""Reduce predictions to counts per truth and score or prediction, on the engine where they live."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from cutline.intake import limits
from cutline.intake.arrays import SUMMED_AMOUNTS
from cutline.intake.kinds import EVERY, Every
from cutline.intake.labels import Labels
from cutline.text import Translator
from cutline.text.messages import CutlineError, note
from metrics_core import sweep

if TYPE_CHECKING:
    import narwhals as nw

# A float64 has no more decimal digits than this.
_MOST_DECIMALS = 15
# Engines disagree on where a week starts, so weeks are counted by day, as all periods are on Dask.
_TRUNCATIONS = {"day": "1d", "week": "1d", "month": "1mo", "quarter": "1q", "year": "1y"}


@dataclass(frozen=True, eq=False)
class ScoreCounts:
    """What `count_scores` returns."""

    table: pd.DataFrame = field(repr=False)
    """Ascending by score, with the truth, the score, the weight and then any other columns under their own names."""
    weight: str
    """The name of the table's third column: how many rows, or how much weight, each of its rows stands for."""
    rows_left_out: int
    """Rows whose truth, score or weight is null or NaN."""
    max_auc_error: float
    """The most by which the table's AUC can differ from that of the unrounded rows, all taken together."""
    max_error: float = 0.0
    """With `predicted` and `decimals`: the most by which the MAE, the RMSE or the bias can differ from theirs."""


def count_scores(
    frame: Any,
    truth: str,
    score: str | None = None,
    *,
    predicted: str | None = None,
    weight: str | None = None,
    decimals: int | None = None,
    by: str | Sequence[str] = (),
    time: str | None = None,
    every: Every = "day",
    time_zone: str | None = None,
    amounts: str | Sequence[str] = (),
) -> ScoreCounts:
    """Count the rows per truth and score, or per truth and prediction, which is all that an analysis needs.

    The engine that holds `frame` runs one grouped query, and only the counts come back:

        counts = count_scores(duckdb.read_parquet("scores/*.parquet"), "fraud", "p", decimals=5)
        review = evaluate(counts.table, truth="fraud", score="p", weight=counts.weight)

    Args:
        frame: A DuckDB relation, or a Polars, Dask, PySpark, pandas or PyArrow table; lazy or not.
        truth: The column of true labels: numbers, booleans or text.
        score: The column of a binary model's scores.
        predicted: In its place, a column of predicted classes or numbers.
        weight: A column that says how many cases each row stands for. Its sums take the place of the counts.
        decimals: Round the scores to this many decimals, from 0 to 15. Without it the result is exact, but
            the table has a row for each distinct score, and may be as long as `frame`. With `predicted`
            it is for regression, rounds the truth too, and may be negative: -2 rounds to hundreds.
        by: Columns to keep apart, such as the split, the fold or a segment.
        time, every: A column of dates, and the period to count them by. Rows without a truth then stay, for the drift.
        time_zone: Where midnight is for times that have a zone, such as "Asia/Shanghai". The default is the column's
            own zone. DuckDB keeps none, so there it is UTC, with a warning. Spark takes only its session's zone.
        amounts: Cost columns. The table keeps each one's sum and spread at every score, but no single row's amount.

    Returns:
        The table, the name of its weight column, the rows left out, and `max_auc_error`. That is 0 without
        rounding. Rounding can tie two scores but never swap them, so with it the bound is half the share of
        positive-negative pairs that are tied. With more than two labels it is the largest for any one of
        them against the rest. It says nothing of other metrics: scores rounded to 0 or 1 change the log loss.
        In regression, rounding moves each row's error by at most one step, which is `max_error`.

    Raises:
        CutlineError: A column is unknown, `decimals` or a weight is out of range, or no row is complete.
        TypeError: `frame` is not a table that Narwhals knows.
    """
    import narwhals as nw  # only this function needs it, and the command line should start fast

    output = predicted if score is None else score
    if output is None or None not in (score, predicted):
        raise CutlineError("score_or_predicted")
    fewest_decimals = 0 if predicted is None else -_MOST_DECIMALS
    if decimals is not None and (type(decimals) is not int or not fewest_decimals <= decimals <= _MOST_DECIMALS):
        raise CutlineError("bad_setting", setting="decimals", value=str(decimals))
    if every not in EVERY:
        raise CutlineError("bad_setting", setting="every", value=every)
    if time_zone is not None:
        _require_time_zone(time_zone)
    keys = _as_list(by)
    if time:
        keys.append(time)
    query = _Query(truth, output, predicted is not None, weight, decimals, keys, time, every, _as_list(amounts))
    with warnings.catch_warnings():
        # Narwhals announces a plugin that it does not need yet.
        warnings.filterwarnings("ignore", "Dask support is moving", FutureWarning)
        rows = nw.from_native(frame)
        _require_columns(query.used, rows.collect_schema().names())
        rows = rows.select(*query.used).lazy()
        if time:
            rows = _in_local_time(rows, time, time_zone)
        groups = query.grouped(rows).collect().to_pandas()
    is_left_out = groups["score"].isna() | groups["label"].isna()
    kept = groups[groups["score"].notna()].sort_values(["score", "label"], ignore_index=True)
    if is_left_out.all():
        raise CutlineError("no_usable_rows", columns=query.used)
    if weight is not None:
        _require_weights(kept, weight)
    weight_column = weight or next(name for name in ("count", "n", "frequency") if name not in query.used)
    table = query.table(kept, weight_column)
    rows_left_out = int(groups["rows"][is_left_out].sum())
    if decimals is None:
        return ScoreCounts(table, weight_column, rows_left_out, 0.0)
    if predicted is not None:
        return ScoreCounts(table, weight_column, rows_left_out, 0.0, max_error=10.0**-decimals)
    tied_share = _largest_tied_share(table[table[truth].notna()], truth, output, weight_column)
    return ScoreCounts(table, weight_column, rows_left_out, tied_share / 2)


def _as_list(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _require_time_zone(name: str) -> None:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise CutlineError("bad_setting", setting="time_zone", value=name) from None


def _in_local_time(rows: "nw.LazyFrame[Any]", name: str, time_zone: str | None) -> "nw.LazyFrame[Any]":
    """The rows with the column `name` as a clock in that zone shows it. Times without a zone stay as they are."""
    import narwhals as nw

    if rows.implementation.is_duckdb():
        return _in_local_time_on_duckdb(rows, name, time_zone)
    dtype = rows.collect_schema()[name]
    if not isinstance(dtype, nw.Datetime) or dtype.time_zone is None:
        return rows
    if rows.implementation.is_spark_like() and time_zone is None:
        return rows
    times = nw.col(name).dt.convert_time_zone(time_zone or dtype.time_zone)
    return rows.with_columns(times.dt.replace_time_zone(None))


def _in_local_time_on_duckdb(rows: "nw.LazyFrame[Any]", name: str, time_zone: str | None) -> "nw.LazyFrame[Any]":
    """Narwhals knows only the connection's zone, which is the machine's unless it was set, and no nanoseconds."""
    import narwhals as nw

    relation = rows.to_native()
    if str(relation.types[relation.columns.index(name)]) not in ("TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS"):
        return rows
    if time_zone is None:
        warnings.warn(note("periods_in_utc", column=name).text(Translator("en")), stacklevel=4)
    column = '"' + name.replace('"', '""') + '"'
    local_time = f"timezone('{time_zone or 'UTC'}', {column}::TIMESTAMPTZ)"
    local_rows: nw.LazyFrame[Any] = nw.from_native(relation.project(f"* REPLACE ({local_time} AS {column})"))
    return local_rows


@dataclass(frozen=True)
class _Query:
    """The grouped query. Its result has columns of fixed names, so that none can clash with the user's."""

    truth: str
    score: str
    is_prediction: bool
    """Whether `score` holds classes or numbers of the truth's own kind."""
    weight: str | None
    decimals: int | None
    keys: list[str]
    time: str | None
    every: Every
    amounts: list[str]

    @property
    def used(self) -> tuple[str, ...]:
        """The names of the columns that are read."""
        names = [self.truth, self.score]
        if self.weight:
            names.append(self.weight)
        return (*names, *self.keys, *self.amounts)

    def grouped(self, rows: "nw.LazyFrame[Any]") -> "nw.LazyFrame[Any]":
        """A row for each label, score and key, with its count of rows and its sums."""
        import narwhals as nw

        schema = rows.collect_schema()
        period = "1d" if rows.implementation.is_dask() else _TRUNCATIONS[self.every]
        label = self._rounded(self.truth) if self.is_prediction else nw.col(self.truth)
        keys = {"label": label, "score": self._score_if_complete(schema)}
        for index, name in enumerate(self.keys):
            is_dated = name == self.time and schema[name].is_temporal()
            keys[f"key{index}"] = nw.col(name).dt.truncate(period) if is_dated else nw.col(name)

        summed = {}
        minimised = {}
        if self.weight:
            summed["weight"] = nw.col(self.weight).cast(nw.Float64)
            minimised["lightest"] = summed["weight"]
        for index, name in enumerate(self.amounts):
            amount = nw.col(name).cast(nw.Float64)
            weighted = amount * summed["weight"] if self.weight else amount
            summed[f"sum{index}"] = weighted
            summed[f"squares{index}"] = weighted * amount
            summed[f"gaps{index}"] = _is_missing(name, schema).cast(nw.Int32)
            minimised[f"least{index}"] = amount
        sums = [nw.col(name).sum() for name in summed]
        minima = [nw.col(name).min() for name in minimised]
        return rows.select(**keys, **summed, **minimised).group_by(*keys).agg(*sums, *minima, rows=nw.len())

    def _rounded(self, name: str) -> "nw.Expr":
        import narwhals as nw

        if self.decimals is None:
            return nw.col(name)
        number = nw.col(name).cast(nw.Float64)
        if self.decimals >= 0:
            return number.round(self.decimals)
        step = 10.0**-self.decimals  # not every engine rounds to tens
        return (number / step).round(0) * step

    def _score_if_complete(self, schema: "nw.Schema") -> "nw.Expr":
        """The rounded score. It is null in an incomplete row, so that the same pass counts those."""
        import narwhals as nw

        score = self._rounded(self.score)
        # A float32 is not widened, so that 0.7 still prints as 0.7.
        if not (self.is_prediction or schema[self.score].is_float()):
            score = score.cast(nw.Float64)
        needed = [self.score]
        if self.weight:
            needed.append(self.weight)
        if not self.time:
            needed.append(self.truth)
        is_incomplete = nw.any_horizontal([_is_missing(name, schema) for name in needed], ignore_nulls=True)
        return nw.when(~is_incomplete).then(score)

    def table(self, groups: pd.DataFrame, weight: str) -> pd.DataFrame:
        """The query's result under the user's column names."""
        sources = {self.truth: "label", self.score: "score", weight: "weight" if self.weight else "rows"}
        sources |= {name: f"key{index}" for index, name in enumerate(self.keys)}
        table = groups[list(sources.values())].set_axis(list(sources), axis=1)
        return self._with_amounts(table, groups, weight) if self.amounts else table

    def _with_amounts(self, table: pd.DataFrame, groups: pd.DataFrame, weight: str) -> pd.DataFrame:
        """Each group becomes one large row and the rest, which together have its amounts' sum and variance."""
        size = table[weight]
        is_split = (size >= 2) & (size % 1 == 0)
        rest_size = (size - 1).where(is_split)
        large = table.assign(**{weight: 1})
        rest = table.assign(**{weight: size - is_split})
        for index, name in enumerate(self.amounts):
            least = groups[f"least{index}"].min()
            if least < 0:
                raise CutlineError("bad_setting", setting="amounts", value=f"{name}: {least}")
            mean = (groups[f"sum{index}"] / size).where(groups[f"gaps{index}"] == 0)
            deviation = np.sqrt((groups[f"squares{index}"] / size - mean**2).clip(lower=0))
            large[name] = mean + deviation * np.sqrt(rest_size)
            rest[name] = (mean - (deviation / np.sqrt(rest_size)).fillna(0)).clip(lower=0)
        table = pd.concat([rest, large[is_split]]).sort_index(kind="stable").reset_index(drop=True)
        table.attrs[SUMMED_AMOUNTS] = True
        return table


def _is_missing(name: str, schema: "nw.Schema") -> "nw.Expr":
    import narwhals as nw

    tests = [nw.col(name).is_null()]
    if schema[name].is_float():
        tests.append(nw.col(name).is_nan())
    return nw.any_horizontal(tests, ignore_nulls=True)


def _require_columns(used: tuple[str, ...], known: list[str]) -> None:
    for name in used:
        if name not in known:
            raise CutlineError("unknown_column", column=name, columns=tuple(known))
    if used[0] == used[1]:
        raise CutlineError("truth_is_prediction", column=used[0])
    if len(set(used)) < len(used):
        repeated = next(name for name in used if used.count(name) > 1)
        setting = "weight" if used[2] in used[:2] else "by"
        raise CutlineError("bad_setting", setting=setting, value=repeated)


def _require_weights(groups: pd.DataFrame, column: str) -> None:
    """A negative weight would vanish in a sum, so each group also brings its lightest."""
    lightest = groups["lightest"].min()
    heaviest = groups["weight"].max()
    if lightest < 0 or np.isinf(heaviest):
        raise CutlineError("bad_setting", setting="weight", value=str(lightest if lightest < 0 else heaviest))
    if not heaviest:
        raise CutlineError("all_weights_zero", column=column)


def _largest_tied_share(table: pd.DataFrame, truth: str, score: str, weight: str) -> float:
    """The largest share of tied positive-negative pairs, one-vs-rest. Labels are matched as `evaluate` matches them."""
    codes, spellings = pd.factorize(table[truth])
    if len(spellings) > limits.CLASSES:
        raise CutlineError("too_many_classes", column=truth, limit=limits.CLASSES)
    labels = Labels.of(codes, [str(spelling) for spelling in spellings])
    classes = labels.indices_in(labels.classes())
    is_counted = (classes >= 0) & (table[weight].to_numpy() > 0)
    classes = classes[is_counted]
    scores = table[score][is_counted]
    weights = table[weight][is_counted]
    present = np.unique(classes)
    if len(present) < 2:
        return 0.0
    return max(sweep(classes == index, scores, weights).tied_share for index in present)
