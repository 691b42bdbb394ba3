"""Reduce binary predictions to counts per label and score, on the engine where they live."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cutline.intake import limits
from cutline.intake.arrays import SUMMED_AMOUNTS
from cutline.intake.dates import EVERY, Every
from cutline.intake.labels import Labels
from cutline.text.messages import CutlineError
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
    """The most by which the table's AUC can differ from that of the unrounded rows."""


def count_scores(
    frame: Any,
    truth: str,
    score: str,
    *,
    weight: str | None = None,
    decimals: int | None = None,
    by: str | Sequence[str] = (),
    time: str | None = None,
    every: Every = "day",
    amounts: str | Sequence[str] = (),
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
        by: Columns to keep apart, such as the split, the fold or a segment.
        time, every: A column of dates, and the period to count them by. Rows without a truth then stay, for the drift.
        amounts: Cost columns. The table keeps each one's sum and spread at every score, but no single row's amount.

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
    if every not in EVERY:
        raise CutlineError("bad_setting", setting="every", value=every)
    by, amounts = ([each] if isinstance(each, str) else list(each) for each in (by, amounts))
    query = _Query(truth, score, weight, decimals, [*by, *filter(None, [time])], time, every, amounts)
    with warnings.catch_warnings():
        # Narwhals announces a plugin that it does not need yet.
        warnings.filterwarnings("ignore", "Dask support is moving", FutureWarning)
        rows = nw.from_native(frame)
        _require_columns(query.used, rows.collect_schema().names())
        groups = query.grouped(rows.select(*query.used).lazy()).collect().to_pandas()
    is_left_out = groups["score"].isna() | groups["label"].isna()
    kept = groups[groups["score"].notna()].sort_values(["score", "label"], ignore_index=True)
    if is_left_out.all():
        raise CutlineError("no_usable_rows", columns=query.used)
    if weight is not None:
        _require_weights(kept, weight)
    name = weight or next(each for each in ("count", "n", "frequency") if each not in query.used)
    table = query.table(kept, name)
    labelled = table[table[truth].notna()]
    error = 0.0 if decimals is None else _largest_tied_share(labelled, truth, score, name) / 2
    return ScoreCounts(table, name, int(groups["rows"][is_left_out].sum()), error)


@dataclass(frozen=True)
class _Query:
    truth: str
    score: str
    weight: str | None
    decimals: int | None
    keys: list[str]
    time: str | None
    every: Every
    amounts: list[str]

    @property
    def used(self) -> tuple[str, ...]:
        return self.truth, self.score, *filter(None, [self.weight]), *self.keys, *self.amounts

    def grouped(self, rows: "nw.LazyFrame[Any]") -> "nw.LazyFrame[Any]":
        """Incomplete rows get a null score, so that the same pass counts them."""
        import narwhals as nw

        schema, period = rows.collect_schema(), "1d" if rows.implementation.is_dask() else _TRUNCATIONS[self.every]

        def is_missing(name: str) -> nw.Expr:
            tests = [nw.col(name).is_null(), *([nw.col(name).is_nan()] if schema[name].is_float() else [])]
            return nw.any_horizontal(tests, ignore_nulls=True)

        needed = filter(None, (self.score, self.weight, None if self.time else self.truth))
        # float32 stays float32, so that 0.7 still means the 0.7 that the user sees.
        is_exact = schema[self.score].is_float() and self.decimals is None
        value = nw.col(self.score) if is_exact else nw.col(self.score).cast(nw.Float64)
        value = value if self.decimals is None else value.round(self.decimals)
        is_complete = ~nw.any_horizontal(map(is_missing, needed), ignore_nulls=True)
        keys = {"label": nw.col(self.truth), "score": nw.when(is_complete).then(value)}
        for at, name in enumerate(self.keys):
            is_dated = name == self.time and schema[name].is_temporal()
            keys[f"key{at}"] = nw.col(name).dt.truncate(period) if is_dated else nw.col(name)
        summed = {"weight": nw.col(self.weight).cast(nw.Float64)} if self.weight else {}
        least = {"lightest": summed["weight"]} if self.weight else {}
        for at, name in enumerate(self.amounts):
            least[f"least{at}"] = amount = nw.col(name).cast(nw.Float64)
            total = amount * summed["weight"] if self.weight else amount
            summed |= {f"sum{at}": total, f"squares{at}": total * amount, f"gaps{at}": is_missing(name).cast(nw.Int32)}
        totals = [*(nw.col(each).sum() for each in summed), *(nw.col(each).min() for each in least)]
        return rows.select(**keys, **summed, **least).group_by(*keys).agg(*totals, rows=nw.len())

    def table(self, groups: pd.DataFrame, weight: str) -> pd.DataFrame:
        """With amounts, a group becomes one large row and the rest, which together have its sum and its variance."""
        columns = {self.truth: "label", self.score: "score", weight: "weight" if self.weight else "rows"}
        columns |= {name: f"key{at}" for at, name in enumerate(self.keys)}
        rest = groups[list(columns.values())].set_axis(list(columns), axis=1)
        if not self.amounts:
            return rest
        size = rest[weight]
        is_split = (size >= 2) & (size % 1 == 0)
        large, others = rest.assign(**{weight: 1}), (size - 1).where(is_split)
        for at, name in enumerate(self.amounts):
            if (least := groups[f"least{at}"].min()) < 0:
                raise CutlineError("bad_setting", setting="amounts", value=f"{name}: {least}")
            mean = (groups[f"sum{at}"] / size).where(groups[f"gaps{at}"] == 0)
            spread = np.sqrt((groups[f"squares{at}"] / size - mean**2).clip(lower=0))
            large[name] = mean + spread * np.sqrt(others)
            rest[name] = (mean - (spread / np.sqrt(others)).fillna(0)).clip(lower=0)
        rest[weight] = size - is_split
        table = pd.concat([rest, large[is_split]]).sort_index(kind="stable").reset_index(drop=True)
        table.attrs[SUMMED_AMOUNTS] = True
        return table


def _require_columns(used: tuple[str, ...], known: list[str]) -> None:
    for name in used:
        if name not in known:
            raise CutlineError("unknown_column", column=name, columns=tuple(known))
    if used[0] == used[1]:
        raise CutlineError("truth_is_prediction", column=used[0])
    if len(set(used)) < len(used):
        setting = "weight" if used[2] in used[:2] else "by"
        raise CutlineError("bad_setting", setting=setting, value=next(each for each in used if used.count(each) > 1))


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
