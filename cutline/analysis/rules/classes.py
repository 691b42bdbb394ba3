"""The rules for several classes or labels."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.analysis.cache import cached
from cutline.analysis.rows.selection import Rows, two_per_model
from cutline.analysis.rules.formula import Formula, unused
from cutline.analysis.rules.kinds import Origin, as_words
from cutline.analysis.rules.threshold import AsPredicted, Threshold
from cutline.intake import terms
from cutline.intake.predictions import Model, Predictions
from cutline.text import Phrase
from metrics_core.inputs import Bools, Floats, Ints


@dataclass(frozen=True)
class ClassCosts:
    """A cost matrix that can be compared and hashed."""

    content: bytes

    @classmethod
    def of(cls, matrix: Floats) -> "ClassCosts":
        return cls(np.asarray(matrix, dtype=float).tobytes())

    @property
    def matrix(self) -> Floats:
        """True classes down, decided ones across."""
        costs = np.frombuffer(self.content)
        return costs.reshape(math.isqrt(len(costs)), -1)


@dataclass(frozen=True)
class ClassRule:
    """Take the class of the least expected cost under `costs`, or without them the model's own."""

    data: Predictions
    model: Model
    costs: ClassCosts | None = None

    @property
    def by_cost(self) -> bool:
        return self.costs is not None

    @property
    def origin(self) -> Origin:
        if self.by_cost:
            return "chosen"
        return "default" if self.model.predicted is None else "decisions"

    def decide(self, rows: Rows) -> Ints:
        """Each row's class index."""
        return _decided(rows, self)

    @property
    def words(self) -> tuple[Phrase, ...]:
        if self.by_cost:
            return (Phrase("priced.decided_by_cost"),)
        return (Phrase(f"rule_words.class_{self.origin}", {"model": self.model.name}),)

    @property
    def saved(self) -> dict[str, float]:
        """It has no number of its own: `choose` and the cost matrix give it again."""
        return {}

    @property
    def formula(self) -> Formula | None:
        if self.origin == "decisions":
            return None
        by_class = [source.term for source in self.model.sources]
        if self.costs is not None:
            by_class = [_expected_cost(by_class, costs) for costs in self.costs.matrix.T.tolist()]
        term = terms.extreme(dict(zip(self.data.classes, by_class, strict=True)), is_largest=not self.by_cost)
        return Formula.of_decision(term, self.data.table)


def _expected_cost(probabilities: list[terms.Term], costs: list[float]) -> terms.Term:
    return terms.total([term.by("*", cost) for term, cost in zip(probabilities, costs, strict=True) if cost])


@cached(keep=two_per_model)
def _decided(rows: Rows, rule: ClassRule) -> Ints:
    if rule.origin == "decisions":
        return rows.take(rule.model.predicted)
    scores = rows.take(rule.model.score)
    if rule.costs is None:
        return np.asarray(scores.argmax(axis=1))
    # Summed in the order of the written rule, so that near ties fall the same way.
    expected = [
        sum((scores[:, actual] * cost for actual, cost in enumerate(costs) if cost), np.zeros(len(rows)))
        for costs in rule.costs.matrix.T
    ]
    return np.asarray(np.argmin(expected, axis=0))


@dataclass(frozen=True)
class LabelRules:
    """One rule for each label."""

    labels: tuple[Threshold, ...]

    @property
    def thresholds(self) -> list[Threshold]:
        """The rules of the labels that no predicted column decides."""
        return [rule for rule in self.labels if not isinstance(rule, AsPredicted)]

    @property
    def origin(self) -> Origin:
        """The labels' own, or where they differ the one that needs the most caution."""
        origins = {rule.origin for rule in self.labels}
        order: tuple[Origin, ...] = ("recommended", "chosen", "youden", "given", "default", "decisions")
        return next(origin for origin in order if origin in origins)

    def decide(self, rows: Rows) -> Bools:
        """A column for each label."""
        return np.stack([rule.flags(rows) for rule in self.labels]).T

    @property
    def words(self) -> tuple[Phrase, ...]:
        sentences = []
        if self.thresholds:
            listed = tuple(
                Phrase("rule_words.label_at", {"label": rule.ranking.positive, "threshold": as_words(rule.shown)})
                for rule in self.thresholds
            )
            sentences.append(Phrase("rule_words.labels", {"thresholds": listed}))
        predicted = tuple(rule.ranking.positive for rule in self.labels if isinstance(rule, AsPredicted))
        if predicted:
            sentences.append(Phrase("rule_words.labels_as_predicted", {"labels": predicted}))
        return tuple(sentences)

    @property
    def saved(self) -> dict[str, float]:
        return {name: value for rule in self.labels for name, value in rule.saved.items()}

    @property
    def formula(self) -> Formula | None:
        outputs = {}
        for rule in self.thresholds:
            name = unused(f"decision_{rule.ranking.positive}", rule.ranking.rows.data.table.columns)
            outputs[name] = rule.term(terms.constant(1), terms.constant(0))
        return Formula.of(outputs, self.labels[0].ranking.rows.data.table) if outputs else None
