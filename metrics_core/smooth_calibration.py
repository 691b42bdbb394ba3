"""The flexible calibration curve: logistic regression of the truth on a restricted cubic spline of the score's logit.

See Harrell, Regression Modeling Strategies (2015), section 2.4, and Van Calster et al., J Clin Epidemiol 74 (2016).
"""

from dataclasses import dataclass

import numpy as np

from metrics_core.clusters import totals
from metrics_core.distributions import t_critical_95
from metrics_core.inputs import Floats, Ints
from metrics_core.intervals import Z_95
from metrics_core.logistic import Logistic
from metrics_core.ranked import in_blocks
from metrics_core.regression import inverted_cdf_quantiles
from metrics_core.undefined import Undefined

# Harrell's quantiles for 3, 4, 5 and 7 knots, by the rows of the rarer class that are needed for so many.
_KNOT_QUANTILES = {
    10: (0.1, 0.5, 0.9),
    100: (0.05, 0.35, 0.65, 0.95),
    1_000: (0.05, 0.275, 0.5, 0.725, 0.95),
    10_000: (0.025, 0.1833, 0.3417, 0.5, 0.6583, 0.8167, 0.975),
}
_MOST_UNGROUPED = 20_000
_GROUP_EDGES = 2_000
_MOST_STEPS = 40
_BLOCK = 65_536


def expit(logits: Floats) -> Floats:
    """The probabilities that have these logits."""
    return np.asarray(np.exp(-np.logaddexp(0, -logits)))


def spline_basis(x: Floats, knots: Floats) -> Floats:
    """A column for each knot: 1, x, and the cubic terms that are straight beyond the outer knots."""
    width = knots[-1] - knots[0]
    places = (knots - knots[0]) / width
    inside = np.clip((x - knots[0]) / width, 0, 1)
    beyond = np.maximum((x - knots[-1]) / width, 0)
    last_inner = places[-2]
    last_cube = _cube_above(inside, last_inner) / (1 - last_inner)
    columns = [np.ones(len(x)), (x - knots[0]) / width]
    for place in places[:-2]:
        cubic = _cube_above(inside, place) - (1 - place) * last_cube
        # The tangent is written out, since far from the knots the cubes would cancel to noise.
        columns.append(cubic + 3 * (1 - place) * (last_inner - place) * beyond)
    return np.stack(columns, axis=1)


def _cube_above(x: Floats, knot: float) -> Floats:
    above = np.maximum(x - knot, 0)
    return np.asarray(above * above * above)  # several times faster than a power


def grouped(rows: Logistic) -> Logistic:
    """Many rows as a few thousand: each class's mean x in groups that are both narrow and small."""
    if len(rows.x) <= _MOST_UNGROUPED:
        return rows
    even_edges = np.linspace(rows.x.min(), rows.x.max(), _GROUP_EDGES)
    edges = np.union1d(even_edges, rows.x[:: len(rows.x) // _GROUP_EDGES])
    groups = 2 * np.searchsorted(edges, rows.x) + rows.truth
    weights = totals(groups, rows.weights)
    filled = np.flatnonzero(weights)
    means = totals(groups, rows.x * _weights(rows))[filled] / weights[filled]
    # Rounding must not part the two classes' rows of one score, or they would count as two knots.
    upper_edges = edges[filled // 2]
    means = np.where(np.isclose(means, upper_edges, rtol=1e-9, atol=0), upper_edges, means)
    return Logistic(means, filled % 2 == 1, weights[filled])


@dataclass(frozen=True, eq=False)
class Spline:
    """A fitted curve from the score's logit to the logit of the share of positives."""

    rows: Logistic
    knots: Floats
    coefficients: Floats

    @classmethod
    def fit(cls, rows: Logistic, rarer_class: float) -> "Spline | Undefined":
        """By maximum likelihood, with as many knots as the rarer class allows, or fewer if those have no maximum."""
        failure = Undefined("too_few_rows")
        for needed, shares in reversed(_KNOT_QUANTILES.items()):
            if rarer_class < needed:
                continue
            knots = np.unique(inverted_cdf_quantiles(rows.x, np.array(shares), _weights(rows)))
            if len(knots) < 3:
                failure = Undefined("too_few_scores")
                continue
            coefficients = _maximum_likelihood(spline_basis(rows.x, knots), rows)
            if coefficients is not None:
                return cls(rows, knots, coefficients)
            failure = Undefined("no_overlap")
        return failure

    def __call__(self, x: Floats) -> Floats:
        return spline_basis(x, self.knots) @ self.coefficients

    def quantiles(self, shares: Floats) -> Floats:
        """Of the x that it was fitted to."""
        return inverted_cdf_quantiles(self.rows.x, shares, _weights(self.rows))

    def margins(self, x: Floats) -> Floats:
        """Half the pointwise 95% Wald band, in logits, by the larger of the model and sandwich variances."""
        influence = self._influence(x)
        return np.asarray(Z_95 * np.sqrt(np.maximum(*self._independent_variances(influence))))

    def clustered_margins(self, x: Floats, rows: Logistic, clusters: Ints) -> Floats:
        """The same, widened by each point's design effect and by Student's t. `rows` are ungrouped, as `clusters` are.

        The design effect is the cluster-robust variance (Liang and Zeger, 1986) over the sandwich one, and at least 1.
        """
        count = int(np.count_nonzero(np.bincount(clusters)))
        if count < 2:
            return np.full(len(x), np.nan)
        weights = _weights(rows)
        gradients = np.empty((len(self.knots), len(rows.x)))

        def fill(block: slice) -> None:
            basis = spline_basis(rows.x[block], self.knots)
            gradients[:, block] = basis.T * weights[block] * (rows.truth[block] - expit(basis @ self.coefficients))

        in_blocks(fill, len(rows.x), _BLOCK)
        by_cluster = np.stack([totals(clusters, gradient) for gradient in gradients])
        influence = self._influence(x)
        model, sandwich = self._independent_variances(influence)
        clustered = _quadratic_forms(influence, by_cluster @ by_cluster.T) * count / (count - 1)
        variance = np.maximum(model, sandwich) * np.maximum(clustered / sandwich, 1)
        return np.asarray(t_critical_95(count - 1) * np.sqrt(variance))

    def _influence(self, x: Floats) -> Floats:
        """For each x, how the curve there moves with the gradient of the log-likelihood."""
        return np.asarray(np.linalg.solve(self._information, spline_basis(x, self.knots).T).T)

    @property
    def _information(self) -> Floats:
        fitted = expit(self(self.rows.x))
        return self._outer_sum(fitted * (1 - fitted))

    def _independent_variances(self, influence: Floats) -> tuple[Floats, Floats]:
        """The model's and the sandwich's."""
        residuals = self.rows.truth - expit(self(self.rows.x))
        model = _quadratic_forms(influence, self._information)
        return model, _quadratic_forms(influence, self._outer_sum(residuals**2))

    def _outer_sum(self, factors: Floats) -> Floats:
        basis = spline_basis(self.rows.x, self.knots)
        return np.asarray((basis.T * (_weights(self.rows) * factors)) @ basis)


def _weights(rows: Logistic) -> Floats:
    return np.ones(len(rows.x)) if rows.weights is None else rows.weights


def _quadratic_forms(vectors: Floats, matrix: Floats) -> Floats:
    return np.asarray(((vectors @ matrix) * vectors).sum(axis=1))


def _maximum_likelihood(basis: Floats, rows: Logistic) -> Floats | None:
    """The coefficients, by Newton's method with step halving. None under separation, where the steps never shrink."""
    weights = _weights(rows) / _weights(rows).sum()
    signs = np.where(rows.truth, 1.0, -1.0)

    def loss(coefficients: Floats) -> float:
        return float(weights @ np.logaddexp(0, -signs * (basis @ coefficients)))

    coefficients = np.zeros(basis.shape[1])
    for _ in range(_MOST_STEPS):
        misfit = expit(-signs * (basis @ coefficients))
        information = (basis.T * (weights * misfit * (1 - misfit))) @ basis
        if np.linalg.cond(information) > 1e13:
            return None
        step = np.linalg.solve(information, basis.T @ (weights * signs * misfit))
        if np.abs(basis @ step).max() < 1e-5:
            return np.asarray(coefficients + step)
        worst_allowed = loss(coefficients) * (1 + 1e-12)
        while loss(coefficients + step) > worst_allowed:
            step /= 2
        coefficients = coefficients + step
    return None
