"""Each exercise is solved again by `metrics_core`, from nothing but what its statement shows."""

import math
import re
from dataclasses import replace
from statistics import NormalDist

import numpy as np
import pytest

from cutline.text import Translator
from metrics_core import Confusion, Constraints, Costs, Interval, regression_errors, reliability, sweep
from metrics_core.cost_curve import CostCurve
from metrics_core.delong import Placements
from metrics_core.distributions import binomial_tail
from metrics_core.multiclass import ClassMatrix
from metrics_core.promise import Promises
from tests.course.reading import check_arithmetic, numbers_in

SEEDS = [*map(str, range(1, 99)), "week-3", "第三周"]
POSE = """(m, t, seeds) => seeds.flatMap((seed) => m.LESSON_KEYS.flatMap((key) => m.pose(key, seed, t)))
.map((each) => ({
    name: each.name, prompt: each.prompt, values: each.values, tables: each.tables,
    path: each.curve?.points.map((point) => [point.fpr, point.recall]),
    fields: each.fields.map((field) => ({
        ...field,
        steps: m.formula("", ...field.steps, m.result(field.answer, m.brief)).steps,
        verdicts: [field.answer, ...Object.values(field.slips)].map((value) => m.judge(field, value.toFixed(3))),
    })),
    written: m.statement(each).source + m.working(each, t).source,
}))"""
MODULES = "course/lessons/list course/numbers course/exercises/list course/exercises/check course/exercises/sheet"


class Given:
    def __init__(self, problem):
        vars(self).update(problem.get("values", {}))
        rows = problem["tables"][0]["rows"] if "tables" in problem else []
        self.rows = [
            numbers_in(" ".join(each["text"] if isinstance(each, dict) else each for each in row)) for row in rows
        ]

    @property
    def curve(self):
        return sweep(np.repeat([True, False], list(map(len, self.rows))), np.concatenate(self.rows))

    @property
    def counts(self):
        (tp, fn), (fp, tn) = self.rows
        return Confusion(tp, fp, fn, tn)

    @property
    def costs(self):
        return Costs(fn=self.c01, fp=self.c10)

    @property
    def swapped(self):
        return Costs(fn=self.c10, fp=self.c01)

    @property
    def bins(self):
        scores, cases, positives = np.transpose(self.rows)
        return sweep(np.repeat([True, False], len(scores)), [*scores, *scores], [*positives, *(cases - positives)])

    def from_labels(self, weights=None):
        """The counts at the threshold between the flagged and the cleared, each label weighted by its group."""
        cases, labelled, positives = np.array(self.rows, dtype=int).T
        truth = np.concatenate([np.arange(size) < count for size, count in zip(labelled, positives, strict=True)])
        by_group = cases / labelled if weights is None else weights
        return sweep(truth, np.repeat([1.0, 0.0], labelled), np.repeat(by_group, labelled)).at(1)


def key(answer, **slips):
    return answer, slips


def from_rates(fpr, tpr, positives=1, negatives=1):
    return Confusion(tpr * positives, fpr * negatives, (1 - tpr) * positives, (1 - fpr) * negatives)


def precision(counts, **more):
    return key(counts.precision, recall_for_precision=counts.recall, **more)


def recall(counts):
    return key(counts.recall, precision_for_recall=counts.precision)


def f1(counts):
    return key(counts.f1, plain_mean=(counts.precision + counts.recall) / 2)


def cost(g, counts, **more):
    own = g.costs.per_row(counts)
    return key(own, costs_swapped=g.swapped.per_row(counts), total_cost=own * counts.total, **more)


def cheaper_of(g, pair):
    right, wrong = (np.argmin([prices.per_row(each) for each in pair]) for prices in (g.costs, g.swapped))
    return [cost(g, pair[0]), cost(g, pair[1]), key(right, costs_swapped=wrong)]


def height(fpr, tpr, x):
    def at(tpr, x):
        return Costs(fn=x, fp=1 - x).normalized(from_rates(fpr, tpr))

    return key(at(tpr, x), ends_swapped=at(tpr, 1 - x), tpr_for_fnr=at(1 - tpr, x))


def corners(*points):
    """Where neighbouring lines cross, for these ROC points between flagging nothing and flagging all."""
    return CostCurve.from_hull(*np.transpose([(0, 0), *points, (1, 1)])).probability_cost[1:-1]


def highest_with_recall(curve, goal):
    point = curve.best("cost", Costs(fn=0, fp=1), constraints=Constraints(min_recall=goal))
    return point, key(
        point.threshold, just_short=min(each for each in curve.positives.scores if each > point.threshold)
    )


class Oracles:
    """One for each exercise: the answer and the slips of each field."""

    def matrix(g):
        point, strict = g.curve.at(g.threshold), g.curve.at(g.threshold + 1e-6)
        others = {"strict": strict, "errors_swapped": replace(point, fn=point.fp, fp=point.fn)}
        return [
            (own, {slip: getattr(each, cell) for slip, each in others.items() if getattr(each, cell) != own})
            for cell in ("tp", "fn", "fp", "tn")
            for own in [getattr(point, cell)]
        ]

    def rates(g):
        c = g.counts
        return [precision(c), recall(c), key(c.fpr, share_of_flags=c.fp / c.flagged, specificity=c.specificity)]

    def limit(g):
        point, threshold = highest_with_recall(g.curve, g.goal)
        return [threshold, precision(point)]

    def lazy(g):
        c = g.counts
        lazy = Confusion(0, 0, c.positives, c.negatives).accuracy
        assert lazy > c.accuracy
        return [key(c.accuracy, error_rate=c.error_rate), key(lazy, forgot_alarms=c.tn / c.total)]

    def rare(g):
        even = from_rates(g.fpr, g.tpr)
        c = even.at_prevalence(numbers_in(g.prevalence)[0])
        size = 10_000 / c.total
        return [
            key(size * c.tp),
            key(size * c.fp, fpr_of_all=10_000 * g.fpr),
            precision(c, even_classes=even.precision),
        ]

    def f_beta(g):
        f = g.counts.f_beta
        return [f1(g.counts), key(f(g.beta), beta_unsquared=f(g.beta**0.5), beta_inverted=f(1 / g.beta))]

    def draw(g):
        assert g.curve.tied_share
        return []

    def point(g):
        c = g.curve.at(g.threshold)
        return [
            key(c.fpr, axes_swapped=c.recall, specificity=c.specificity),
            key(c.recall, axes_swapped=c.fpr, precision_for_recall=c.precision),
        ]

    def trapezoids(g):
        def auc(lead):
            return sweep([0, 0, 0, 1, 1, 1], [3, 2, 1, 3 + lead, 2 + lead, 1 + lead], np.diff(g.rows).ravel()).auc

        return [key(auc(0), rectangles_under=auc(-0.1), rectangles_over=auc(0.1))]

    def pairs(g):
        auc, loss, half = g.curve.auc, g.curve.rank_loss, g.curve.tied_share / 2
        return [
            key(auc, tie_whole=auc + half, tie_dropped=auc - half, loss_for_auc=loss),
            key(loss, tie_whole=loss + half, tie_dropped=loss - half, auc_for_loss=auc),
        ]

    def all_pairs(g):
        (wrong, tied), loss = g.curve.steps.pairs(), g.curve.rank_loss_all_pairs
        mixed = g.curve.rank_loss - g.curve.tied_share / 2
        return [
            key(wrong, tie_is_wrong=wrong + tied),
            key(loss, other_loss=g.curve.rank_loss, unordered=2 * loss, mixed_pairs=mixed),
        ]

    def order_only(g):
        weights, scores = [g.auc * g.positives, g.negatives, (1 - g.auc) * g.positives], np.array([0.9, 0.5, 0.1])
        own, halved, turned = (sweep([1, 0, 1], each, weights) for each in (scores, scores / 2, 1 - scores))
        return [
            key(own.steps.pairs()[0], right_pairs=turned.steps.pairs()[0]),
            key(halved.auc, size_matters=own.auc / 2),
            key(turned.auc, order_kept=own.auc),
        ]

    def cost(g):
        return [cost(g, g.counts, costs_ignored=g.counts.error_rate)]

    def cheaper(g):
        return cheaper_of(g, [Confusion(tp, fp, fn, tn) for tp, fn, fp, tn in g.rows])

    def slope(g):
        def slope(costs, prevalence=g.positives / (g.positives + g.negatives)):
            return 1 / costs.probability_cost(prevalence) - 1

        own = slope(g.costs)
        return [key(own, costs_swapped=slope(g.swapped), sizes_ignored=slope(g.costs, 0.5), upside_down=1 / own)]

    def line(g):
        (left, slips), right = height(g.fpr, g.tpr, 0), height(g.fpr, g.tpr, 1)
        return [key(left, ends_swapped=slips["ends_swapped"]), right]

    def conditions(g):
        x, swapped, even = g.costs.probability_cost(g.p), g.swapped.probability_cost(g.p), g.costs.probability_cost(0.5)
        return [key(x, costs_swapped=swapped, costs_ignored=g.p, sizes_ignored=even), height(g.fpr, g.tpr, x)]

    def envelope(g):
        heights = [height(*row, g.x) for row in g.rows]
        values = [each[0] for each in heights]
        return [*heights, key(np.argmin(values), upper_envelope=np.argmax(values))]

    def two_models(g):
        return cheaper_of(g, [from_rates(*row, g.positives, g.negatives) for row in g.rows])

    def meeting(g):
        x = corners(*sorted(g.rows))[1]
        right = np.argmin([height(*row, x + 0.01)[0] for row in g.rows])
        return [key(x, ends_swapped=1 - x), key(right, wrong_side=1 - right)]

    def useful_range(g):
        low, high = corners((g.fpr, g.tpr))
        return [key(low, ends_swapped=1 - high), key(high, ends_swapped=1 - low)]

    def one_class(g):
        foxes = ClassMatrix(np.array(g.rows)).averages.per_class[2]
        return [precision(foxes), recall(foxes), f1(foxes)]

    def micro_macro(g):
        a = ClassMatrix(np.array(g.rows)).averages
        micro, macro = a.micro("f1"), a.macro("f1")
        return [key(micro, macro_for_micro=macro), key(macro, micro_for_macro=micro, other_macro=a.f1_of_macro_means)]

    def macro_means(g):
        a = ClassMatrix(np.array(g.rows)).averages
        return [
            key(a.macro("precision"), recall_for_precision=a.macro("recall"), micro_for_macro=a.micro("precision")),
            key(a.macro("recall"), precision_for_recall=a.macro("precision"), micro_for_macro=a.micro("recall")),
            key(a.f1_of_macro_means, other_macro=a.macro("f1")),
        ]

    def errors(g):
        e = regression_errors(*g.rows)
        rmse = key(e.rmse, no_root=e.mse, root_first=math.sqrt(5 * e.mse) / 5)
        return [key(e.mae, signs_kept=e.mbe), key(e.mbe, sign_reversed=-e.mbe), rmse]

    def percentage(g):
        e, turned = regression_errors(*g.rows), regression_errors(*g.rows[::-1])
        slips = {"by_prediction": turned.mape_percent, "ratio_of_sums": 100 * e.mae / np.mean(g.rows[0])}
        return [key(e.mape_percent, not_percent=e.mape_percent / 100, **slips)]

    def baseline(g):
        e = regression_errors(*g.rows)
        return [key(e.rae, squares_for_sizes=e.rse), key(e.r2, rse_for_r2=e.rse)]

    def next_sample(g):
        first, following = (sweep([1] * 10 + [0], [*row, 0]) for row in g.rows)
        point, threshold = highest_with_recall(first, g.goal)
        return [threshold, key(following.at(point.threshold).recall, same_again=point.recall)]

    def no_misses(g):
        chance = binomial_tail(g.positives, g.positives, g.goal)
        return [key(chance, other_way=1 - chance, no_risk=0)]

    def needed(g):
        promises = Promises(sweep([1, 0], [1, 0]), Constraints(min_recall=g.goal), numbers_in(g.confidence)[0])
        needed = promises.shortage().needed
        return [key(needed, rounded_down=needed - 1, one_miss=math.ceil(1 / (1 - g.goal) - 1e-9))]

    def implied(g):
        swapped = g.swapped.implied_threshold()
        return [key(g.costs.implied_threshold(), costs_swapped=swapped, odds=g.c10 / g.c01, costs_ignored=0.5)]

    def gaps(g):
        found = reliability(g.bins)
        plain = np.mean([abs(each.observed - each.mean_score) for each in found.bins])
        return [key(found.calibration_error, gaps_cancel=abs(found.observed - found.mean_score), unweighted=plain)]

    def distrust(g):
        rule = g.costs.implied_threshold()
        trusted = min(score for score, *_ in g.rows if score >= rule)
        return [
            key(rule, costs_swapped=g.swapped.implied_threshold()),
            key(g.bins.cheapest(g.costs).threshold, trusted=trusted),
        ]

    def average_precision(g):
        recalls, precisions = g.curve.precision_recall()
        straight = np.trapezoid([1, *precisions], [0, *recalls])
        return [key(g.curve.average_precision, straight_line=straight, auc_for_ap=g.curve.auc)]

    def break_even(g):
        cut = np.sort(np.concatenate(g.rows))[-len(g.rows[0])]
        return [key(g.curve.break_even, threshold_for_value=cut), f1(g.curve.at(g.threshold))]

    def halfway(g):
        high, low, middle = (Confusion(tp, fp, g.positives - tp, 0) for tp, fp in (*g.rows, np.mean(g.rows, axis=0)))
        return [recall(middle), precision(middle, straight_line=(high.precision + low.precision) / 2)]

    def interval(g):
        ends = Interval.normal(g.auc, g.error**2, 0, 1)
        return [key(ends.low, one_error=g.auc - g.error), key(ends.high, one_error=g.auc + g.error)]

    def paired(g):
        covariance = g.error**2 * np.array([[1, g.alike], [g.alike, 1]])
        together, apart = np.array([1, -1]) @ covariance @ [1, -1], np.trace(covariance)
        verdict, unpaired = (int(Interval.normal(g.lead, each).low <= 0) for each in (together, apart))
        slips = {"unpaired": unpaired} if unpaired != verdict else {}
        return [key(together**0.5, unpaired=apart**0.5, errors_added=2 * g.error), key(verdict, **slips)]

    def placements(g):
        placed = Placements.of(g.curve, np.repeat([True, False], 4), np.concatenate(g.rows), None)
        error = (g.curve.auc - g.curve.auc_interval.low) / NormalDist().inv_cdf(0.975)
        spreads = [key(each.var(ddof=1), by_count=each.var()) for each in (placed.of_positives, placed.of_negatives)]
        return [key(g.curve.auc, loss_for_auc=g.curve.rank_loss), *spreads, key(error, no_root=error**2)]

    def only_alarms(g):
        misses = numbers_in(g.share)[0] * g.cleared
        seen = Confusion(g.hits, g.flagged - g.hits, 0, 0)
        return [recall(seen), recall(replace(seen, fn=misses, tn=g.cleared - misses))]

    def one_weight(g):
        weighted = g.from_labels()
        unweighted = g.from_labels([1, 1])
        assert weighted.flagged == unweighted.flagged
        weight = weighted.fn / unweighted.fn
        return [key(weight, chance_for_weight=1 / weight), key(weighted.recall, labels_once=unweighted.recall)]

    def two_weights(g):
        weighted = g.from_labels()
        unweighted = g.from_labels([1, 1])
        return [
            key(weighted.tp, labels_once=unweighted.tp),
            key(weighted.fn, labels_once=unweighted.fn),
            key(weighted.recall, labels_once=unweighted.recall, one_weight=replace(weighted, tp=unweighted.tp).recall),
        ]


NAMES = [name for name in vars(Oracles) if not name.startswith("_")]


@pytest.fixture(scope="module")
def problems(run):
    return run(MODULES, POSE, SEEDS)


# One test, so that the problems are drawn once however the tests are spread over processes.
def test_every_key_and_slip_matches_metrics_core_and_its_working_adds_up(problems, subtests):
    assert [each["name"] for each in problems[: len(problems) // len(SEEDS)]] == NAMES
    for name in NAMES:
        own = [each for each in problems if each["name"] == name]
        with subtests.test(name):
            assert len({str([each["prompt"], each.get("tables")]) for each in own}) >= 15
            for problem in own:
                check(problem)
    assert sum(check_arithmetic(field["steps"]) for each in problems for field in each["fields"]) > 60 * len(SEEDS)


def check(problem):
    given = Given(problem)
    assert not re.search(r"undefined|NaN|Infinity|\d{9}", problem["written"])
    assert all(str(value) in problem["prompt"] for value in problem.get("values", {}).values())
    for field, (answer, slips) in zip(problem["fields"], getattr(Oracles, problem["name"])(given), strict=True):
        assert {"": field["answer"], **field["slips"]} == pytest.approx({"": answer, **slips}, abs=2e-6), problem
        assert field["verdicts"] == [
            {"verdict": "right"},
            *({"verdict": "slip", "slip": each} for each in field["slips"]),
        ]
    if "path" in problem:
        points = given.curve.points()
        np.testing.assert_allclose(problem["path"], np.transpose([points.fpr, points.tpr]))


def test_a_seed_keeps_its_numbers_in_both_languages_and_every_slip_has_words(run):
    english, chinese = (run(MODULES, POSE, ["7"], language) for language in ("en", "zh"))
    # Links and printed sheets that are out in the world depend on these.
    assert Given(english[1]).rows == [[23, 2], [19, 56]]
    assert sum(field["answer"] for each in english[:39] for field in each["fields"]) == pytest.approx(1768.4587857)
    for one, other in zip(english, chinese, strict=True):
        assert [field["answer"] for field in one["fields"]] == [field["answer"] for field in other["fields"]]
        assert re.search("[一-鿿]", other["prompt"])
    slips = {slip for each in english for field in each["fields"] for slip in field["slips"]}
    assert slips | {"tie_split", "step_turned", "corner_cut"} == Translator("zh").section("exercise.slip").keys()


@pytest.mark.parametrize(
    ("kind", "answer", "verdicts"),
    [
        ("number", 2 / 3, {
            "right": ["2/3", " 4 / 6", "0.667", ".666", "0,667", "66.7%", "０．６６７", "⅔"],
            "close": ["0.67"],
            "slip": ["0.25", "1/4"],
            "wrong": ["0.7", "0.66", "667", "-0.667"],
            "unreadable": ["", "two", "1/0", "2/3/1", "2/", "<b>"],
        }),
        ("number", 3.55, {"right": ["3,55", "3.550"], "comma": ["3,550"], "wrong": ["3,6", "1.000,5"]}),
        ("count", 1200, {"right": ["1200", "1,200"], "wrong": ["1199", "1200.001"]}),
        ("score", 0.45, {"right": [".45"], "wrong": ["0.449"]}),
        ("percent", 18.625, {"right": ["18.625", "18.63%"], "close": ["18.6"], "wrong": ["19"]}),
    ],
)  # fmt: skip
def test_answers_are_read_as_people_type_them(run, kind, answer, verdicts):
    field = {"kind": kind, "answer": answer, "slips": {"other": 0.25}}
    expected = {text: verdict for verdict, texts in verdicts.items() for text in texts}
    judge = "(m, t, [field, texts]) => Object.fromEntries(texts.map((text) => [text, m.judge(field, text).verdict]))"
    assert run("course/exercises/check", judge, [field, list(expected)]) == expected


def test_a_click_on_the_roc_grid_is_judged_by_the_next_step(run):
    # Up, up, right, a tie, and right: by (steps done, FP, TP).
    clicks = {
        (0, 0, 1): {"verdict": "right", "done": 1},
        (0, 0, 2): {"verdict": "right", "done": 2},
        (0, 1, 0): {"verdict": "slip", "slip": "step_turned", "done": 0},
        (0, 1, 2): {"verdict": "slip", "slip": "corner_cut", "done": 0},
        (2, 0, 1): {"verdict": "wrong", "done": 2},
        (3, 1, 3): {"verdict": "slip", "slip": "tie_split", "done": 3},
        (3, 2, 2): {"verdict": "slip", "slip": "tie_split", "done": 3},
        (3, 2, 3): {"verdict": "right", "done": 4},
    }
    judge = "(m, t, clicks) => clicks.map((click) => m.judgeStep(m.Curve.of([9, 8, 5], [7, 5, 1]), ...click))"
    assert run("course/exercises/check course/curve", judge, list(clicks)) == list(clicks.values())
