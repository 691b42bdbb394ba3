"""The lessons' made-up cases, and the way a table of them is written in a URL."""

from dataclasses import dataclass
from statistics import NormalDist

from cutline.text import numbers
from metrics_core import Sweep, sweep
from metrics_core.caching import cached_property

# More cases or digits than these would not be legible in the grid of pairs.
MOST_CASES = 20
MOST_DECIMALS = 4
LARGEST_SCORE = 9999


@dataclass(frozen=True)
class Case:
    is_positive: bool
    score: float


@dataclass(frozen=True)
class Cases:
    rows: tuple[Case, ...]

    @classmethod
    def of(cls, positives: list[float], negatives: list[float]) -> "Cases":
        rows = [Case(True, score) for score in positives] + [Case(False, score) for score in negatives]
        return cls(tuple(rows)).ranked()

    @classmethod
    def parse(cls, text: str) -> "Cases | None":
        """Read "p0.9,n0.4". None unless it is a legible table with both classes."""
        entries = text.split(",")
        if len(entries) > MOST_CASES or {entry[:1] for entry in entries} != {"p", "n"}:
            return None
        try:
            rows = tuple(Case(entry[0] == "p", float(entry[1:])) for entry in entries)
        except ValueError:
            return None
        legible = all(abs(row.score) <= LARGEST_SCORE and round(row.score, MOST_DECIMALS) == row.score for row in rows)
        return cls(rows) if legible else None

    def __str__(self) -> str:
        return ",".join(("p" if row.is_positive else "n") + numbers.exact(row.score) for row in self.rows)

    def ranked(self) -> "Cases":
        return Cases(tuple(sorted(self.rows, key=lambda row: -row.score)))

    @property
    def positives(self) -> list[float]:
        """Their scores, highest first."""
        return [row.score for row in self.ranked().rows if row.is_positive]

    @property
    def negatives(self) -> list[float]:
        return [row.score for row in self.ranked().rows if not row.is_positive]

    @cached_property
    def curve(self) -> Sweep:
        return sweep([row.is_positive for row in self.rows], [row.score for row in self.rows])


def bell(count: int, mean: float, spread: float) -> list[float]:
    """Evenly spaced quantiles of a normal distribution: a sample with no luck in it."""
    return [NormalDist(mean, spread).inv_cdf((index + 0.5) / count) for index in range(count)]


TWENTY_CASES = Cases.of(
    positives=[0.95, 0.89, 0.77, 0.72, 0.65, 0.52, 0.42, 0.21],
    negatives=[0.83, 0.6, 0.56, 0.46, 0.37, 0.33, 0.29, 0.25, 0.17, 0.13, 0.09, 0.05],
)
WORKED_EXAMPLE = Cases.of(positives=[0.9, 0.8, 0.6, 0.5, 0.3], negatives=[0.7, 0.5, 0.4, 0.2, 0.1])
