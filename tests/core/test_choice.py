from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from metrics_core import Confusion, Constraints, Costs, InfeasibleError, InputError, sweep
from metrics_core.cost_curve import leads
from tests.core.cases import binary_cases, every_matrix, repeated, seeds

tenths = st.integers(1, 9).map(lambda count: Fraction(count, 10))


def exact_best(truth, scores, goal, miss, alarm, prevalence, limits):
    """The best threshold in rational arithmetic, or None."""
    best = None
    for threshold, tp, fp, fn, tn in every_matrix(truth, scores):
        share = Fraction(tp + fn, len(truth)) if prevalence is None else prevalence
        tpr = Fraction(tp, tp + fn)
        fpr = Fraction(fp, fp + tn)
        hits = share * tpr
        alarms = (1 - share) * fpr
        precision = hits / (hits + alarms) if hits else 0
        rates = {"min_recall": tpr, "min_specificity": 1 - fpr, "min_precision": precision}
        if any(
            hits + alarms > limit if name == "max_flagged" else rates[name] < limit for name, limit in limits.items()
        ):
            continue
        merit = {"cost": hits * miss - alarms * alarm, "f1": hits / (share + hits + alarms), "youden": tpr - fpr}[goal]
        if best is None or merit > best[0]:
            best = merit, threshold
    return None if best is None else best[1]


@pytest.mark.parametrize("goal", ["cost", "f1", "youden"])
@given(
    binary_cases(),
    tenths | st.just(0),
    tenths,
    st.none() | tenths,
    st.dictionaries(
        st.sampled_from(["min_recall", "min_precision", "min_specificity", "max_flagged"]), tenths, max_size=2
    ),
)
def test_best_threshold_agrees_with_exact_brute_force(goal, case, miss, alarm, prevalence, limits):
    wanted = exact_best(*repeated(case[2], *case[:2]), goal, miss, alarm, prevalence, limits)
    constraints = Constraints(**{name: float(limit) for name, limit in limits.items()})
    costs = Costs(fn=float(miss), fp=float(alarm))
    arguments = (goal, costs, None if prevalence is None else float(prevalence), constraints)
    if wanted is None:
        with pytest.raises(InfeasibleError):
            sweep(*case).best(*arguments)
    else:
        assert sweep(*case).best(*arguments).threshold == wanted


def test_a_conflict_names_only_the_constraints_that_clash():
    curve = sweep([1, 0, 1, 0, 1, 0], [6, 5, 4, 3, 2, 1])
    with pytest.raises(InfeasibleError) as caught:
        curve.best("cost", constraints=Constraints(min_recall=1, min_precision=0.1, max_flagged=0.5))
    assert caught.value.conflict == ("min_recall", "max_flagged")
    assert caught.value.nearest.threshold == 4


def test_the_nearest_point_breaks_as_few_limits_as_it_can():
    curve = sweep([1] * 5 + [0] * 5, np.arange(10, 0, -1))
    with pytest.raises(InfeasibleError) as caught:
        curve.best("cost", constraints=Constraints(min_recall=0.9, max_flagged=0.39))
    assert caught.value.nearest.flagged == 5


@given(binary_cases(), st.floats(0.1, 10))
def test_the_choice_stays_cheapest_exactly_within_its_cost_ratios(case, miss):
    curve = sweep(*case)
    chosen = curve.cheapest(Costs(fn=miss), 0.3).threshold
    ratios = curve.stable_cost_ratios(chosen, 0.3)
    assert ratios.low - 1e-9 <= miss <= ratios.high + 1e-9
    for edge, inward in ((ratios.low, 1.0001), (ratios.high, 0.9999)):
        if 0 < edge < np.inf:
            assert curve.cheapest(Costs(fn=edge * inward), 0.3).threshold == chosen
            assert curve.cheapest(Costs(fn=edge / inward), 0.3).threshold != chosen


@given(binary_cases(), seeds)
def test_leads_name_the_lowest_cost_curve(case, seed):
    truth, scores, _ = case
    random = np.random.default_rng(seed)
    curves = [sweep(truth, scores + random.normal(0, 0.2, len(truth))).cost_curve for _ in range(3)]
    ranges = leads(curves)
    assert (ranges[0].start, ranges[-1].end) == approx((0, 1))
    for lead in ranges:
        for x in np.linspace(lead.start, lead.end, 5):
            assert curves[lead.leaders[0]].at(x) == approx(min(curve.at(x) for curve in curves), abs=1e-9)


def test_full_cost_matrix():
    costs = Costs(fn=10, fp=2, tp=3, tn=-1)
    counts = Confusion(tp=3, fp=2, fn=1, tn=4)
    assert costs.per_row(counts) == approx((9 + 4 + 10 - 4) / 10)
    assert costs.probability_cost(0.4) == approx(2.8 / (2.8 + 1.8))
    assert costs.normalized(counts) == approx((1 * 7 + 2 * 3) / (4 * 7 + 6 * 3))
    assert Costs(fn=9).implied_threshold(calibrated_at=0.5, prevalence=0.1) == approx(0.5)


@pytest.mark.parametrize("costs", [{"fn": -1}, {"fp": 1, "tn": 2}, {"fn": 0, "fp": 0}, {"fn": np.inf}])
def test_costs_that_reward_errors_are_refused(costs):
    with pytest.raises(InputError):
        Costs(**costs)
