"""The explorer repeats some of Python's arithmetic and number formats in JavaScript. They must agree."""

import math

import numpy as np
import pytest
from pytest import approx

import cutline
from cutline.outputs.explorer.payload import explorer_payload
from cutline.text import Translator, numbers
from cutline.text.messages import CutlineError
from cutline.ui.session.actions import typed_number
from metrics_core import Costs, sweep
from tests.analysis.test_costs import ROLES, priced_rows, random_terms
from tests.web.node import running_node


@pytest.fixture(scope="module")
def call():
    """Runs a function of `(module, argument)` on each argument."""
    with running_node() as evaluate:
        yield lambda module, function, arguments: evaluate(
            [module], f"(module, all) => all.map((argument) => ({function})(module, argument))", arguments
        )


def random_case(random):
    rows = int(random.integers(4, 80))
    truth = np.append([True, False], random.random(rows - 2) < random.uniform(0.05, 0.95))
    weights = [None, random.integers(1, 10**5, rows), random.random(rows)][random.integers(3)]
    curve = sweep(truth, random.normal(truth * random.uniform(-1, 3)).round(random.integers(0, 3)), weights)
    right, extra = random.choice([0, 0, -2, 0.5], 2), random.choice([0.1, 0.3, 1, 7, 2500], 2)
    extra[random.integers(2)] *= random.random() > 0.1
    costs = Costs(tp=right[0], tn=right[1], fn=right[0] + extra[0], fp=right[1] + extra[1])
    prevalence = float(random.choice([1e-4, 0.02, 0.3, 0.5, 0.99])) if random.random() < 0.6 else None
    return curve, costs, prevalence, int(random.integers(len(curve.points())))


def as_sent(curve, costs, prevalence, index):
    points = curve.points()
    hull = np.flatnonzero(np.isin(points.thresholds, curve.hull.thresholds))
    sizes = {"positives": points.positives, "negatives": points.negatives, "amounts": {}}
    choice = {"index": hull.tolist(), "tp": points.tp[hull].tolist(), "fp": points.fp[hull].tolist()} | sizes
    counts = {"tp": points.tp.tolist(), "fp": points.fp.tolist(), "choice": choice}
    return [
        counts | sizes,
        {"index": index, "costs": {cell: float(cost) for cell, cost in vars(costs).items()}, "prevalence": prevalence},
    ]


def test_rates_costs_and_the_cheapest_threshold(call):
    random = np.random.default_rng(0)
    cases = [random_case(random) for _ in range(400)]
    function = """({ Model }, [points, state]) => {
        const model = new Model(points, state);
        const { index } = state;
        const found = { ...model.rates(index), cost: model.cost(index), weight: model.probabilityCost };
        return { found, shares: model.shares(index), cheapest: model.best[0] };
    }"""
    answers = call("explorer/model.js", function, [as_sent(*case) for case in cases])
    for (curve, costs, prevalence, index), answer in zip(cases, answers, strict=True):
        point = curve.points()[index].at_prevalence(prevalence)
        wanted = {key: getattr(point, key) for key in ("recall", "fpr", "specificity", "precision", "accuracy", "f1")}
        wanted |= {"cost": costs.per_row(point), "weight": costs.probability_cost(point.prevalence)}
        found = {key: np.nan if value is None else value for key, value in answer["found"].items()}
        assert found == approx(wanted, rel=1e-9, abs=1e-12, nan_ok=True)
        assert answer["shares"] == approx({cell: getattr(point, cell) / point.total for cell in answer["shares"]})
        assert curve.points()[answer["cheapest"]].threshold == curve.cheapest(costs, prevalence).threshold


@pytest.mark.parametrize("name", ["amount", "rate", "percent"])
def test_numbers_are_written_alike(call, name):
    random = np.random.default_rng(1)
    shares = [*random.random(300), *np.arange(401) / 400, *10 ** random.uniform(-9, 0, 200), 0.99996, 0.9999999]
    amounts = [*(random.normal(size=300) * 10 ** random.uniform(-8, 16, 300)), 0.5, 2.5, 1234.5]
    values = [float(each) for each in (shares + amounts if name == "amount" else shares)]
    found = call("shared/format.js", f"(module, value) => module.{name}(value)", values)
    assert found == [getattr(numbers, name)(each) for each in values]


def read_in_python(text):
    try:
        return typed_number(text)
    except CutlineError:
        return math.nan


def test_typed_numbers_are_read_and_refused_alike(call):
    usual = (
        "0,5|0,9|0,125|1,200|1.200|1.000,50|1.000.000|1,000,000|1 000 000,5|1'000|$10|10 €|¥1,200.50|5%|5 %"
        "|１２．５|0。5|-2|−2|(5)|5-|+3|1e-3|1E+16|.5|,5|5.|∞|-inf|Infinity|[0.5]|| |nan|0x1|1,2,3|1.2.3|5 kg|1_000|1/2"
    )
    random = np.random.default_rng(0)
    pieces = ["1", "25", "000", "0", "345", ".", ",", ".", ",", " ", "-", "+", "%", "$", "e", "'", "(", ")"]
    typed = usual.split("|") + ["".join(random.choice(pieces, random.integers(1, 6))) for _ in range(500)]
    # As text, since JSON has no NaN or infinity.
    read = call("shared/format.js", "(module, text) => String(module.parseTyped(text))", typed)
    in_python = {text: read_in_python(text) for text in typed}
    assert dict(zip(typed, map(float, read), strict=True)) == approx(in_python, rel=0, abs=0, nan_ok=True)
    assert in_python["1.000,50"] == 1000.5


def test_row_costs_and_the_cheapest_band(call):
    results = []
    for seed in range(40):
        random = np.random.default_rng(seed)
        band = {"cost_review": random.choice([0.2, 1, 4]), "max_reviewed": random.choice([0.1, 0.3, 1])}
        options = random_terms(random) | (band if seed % 3 else {}) | {"min_recall": random.choice([0, 0.6])}
        results.append(cutline.evaluate(priced_rows(random), **ROLES, **options, choose="cost")._evaluation.leading)
    views = [explorer_payload(each, Translator("en"))["views"][0] for each in results]
    function = """({ Model }, { points, state }) => {
        const model = new Model(points, state);
        return [model.cost(...model.ends), model.cost(...model.best)];
    }"""
    for result, costs in zip(results, call("explorer/model.js", function, views), strict=True):
        assert costs == approx([result.measured.cost_per_row] * 2)
