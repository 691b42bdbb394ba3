"""Each lesson's numbers are those of `metrics_core`, and what it concludes is true of its data."""

import math
import re
from collections import Counter
from itertools import pairwise, product
from statistics import NormalDist

import numpy as np
import pytest

from cutline.text import LANGUAGES
from metrics_core import Confusion, Constraints, Costs, Interval, delong_test, regression_errors, reliability, sweep
from metrics_core.cost_curve import cost_ratio, leads
from metrics_core.distributions import binomial_tail
from metrics_core.multiclass import ClassMatrix
from metrics_core.promise import Promises
from tests.course.reading import check_arithmetic, numbers_in, shown, value_of

TABLES = ["p0.9,p0.8,n0.7,p0.6,p0.5,n0.5,n0.4,p0.3,n0.2,n0.1", "p1,n1", "p-3,n2", "n5,p5,p5,n4,n4,p4,p0"]
LARGEST_TABLE = ",".join(f"{'pn'[index % 3 % 2]}{index // 2}" for index in range(20))


def curve_of(positives, negatives, weights=None):
    return sweep(np.repeat([True, False], [len(positives), len(negatives)]), [*positives, *negatives], weights)


def classes_of(table):
    return [sorted(float(each[1:]) for each in table.split(",") if each[0] == kind) for kind in "pn"]


def bell(count, mean, spread):
    return [NormalDist(mean, spread).inv_cdf((index + 0.5) / count) for index in range(count)]


TWENTY = curve_of(
    [0.95, 0.89, 0.77, 0.72, 0.65, 0.52, 0.42, 0.21],
    [0.83, 0.6, 0.56, 0.46, 0.37, 0.33, 0.29, 0.25, 0.17, 0.13, 0.09, 0.05],
)


class Frame:
    def __init__(self, at, frame):
        vars(self).update(at, **frame)
        self.results = [value_of(each["steps"][-1]) for each in frame.get("formulas", [])]
        self.said = numbers_in(self.sentence)

    def cells(self, table=0):
        return [
            [each["text"] if isinstance(each, dict) else each for each in row[1:]] for row in self.tables[table]["rows"]
        ]

    def column(self, index):
        return [numbers_in(row[index])[0] if "/" not in row[index] else value_of(row[index]) for row in self.cells()]

    def mark(self, plot, **look):
        return [each for each in self.marks[plot] if look.items() <= each.items()][-1]

    def ring(self, plot):
        ring = self.mark(plot, symbol="ring")
        return ring["x"] + ring["y"]


class Lesson:
    def __init__(self, run, key, cases=""):
        self.run, self.query = run, {"lesson": key, "cases": cases}
        self.sliders, self.quiz = self.ask("[place.sliders, place.lesson.quiz(place.setting)]")
        self.quiz = {name: numbers_in(str(value))[0] for name, value in self.quiz.items()}

    def ask(self, expression, extra=None):
        function = f"(m, t, [query, extra], place = new m.Place(new URLSearchParams(query), t)) => {expression}"
        return self.run("course/place", function, [self.query, extra])

    def frames(self, *names, marks=True, **values):
        """At every stop of the named sliders, and at the given values of others."""
        values |= {name: self.sliders[name]["stops"] for name in names}
        start = {name: slider["start"] for name, slider in self.sliders.items()}
        places = [start | dict(zip(values, each, strict=True)) for each in product(*values.values())]
        without = "" if marks else ", marks: 0"
        frames = self.ask(f"extra.map((at) => ({{...place.lesson.frame(at, place.setting){without}}}))", places)
        return [Frame(*each) for each in zip(places, frames, strict=True)]


@pytest.fixture
def lesson(run):
    return lambda *arguments: Lesson(run, *arguments)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_stop_has_an_address_and_a_whole_frame_whose_arithmetic_holds(run, language):
    every_stop = """(m, t, cases) => m.LESSON_KEYS.flatMap((lesson) => {
        const open = (query) => new m.Place(new URLSearchParams(query), t);
        return Object.entries(open({lesson, cases}).sliders).flatMap(([name, {stops}]) => stops.map((stop) => {
            const place = open({lesson, cases});
            place.position[name] = stop;
            const again = open(place.query());
            const {marks, ...frame} = place.lesson.frame(place.position, place.setting);
            const drags = Object.values(place.lesson.drags?.(place.position, place.setting) ?? {});
            return {
                lesson, ...frame,
                page: stop === stops[0] ? m.lessonMarkup(place).source : "",
                isBack: !again.warnings.length && again.position[name] === stop,
                isDrawn: Object.values(marks).flat().every((mark) => [...mark.x, ...mark.y].every(Number.isFinite)),
                canDrag: drags.every((drag) => (drag.x ?? drag.y).length === place.sliders[drag.slider].stops.length),
            };
        }));
    })"""
    frames = run("course/place course/lessons/lesson course/lessons/list", every_stop, LARGEST_TABLE, language)
    assert len({each["lesson"] for each in frames}) == 14
    assert [each for each in frames if not (each["isBack"] and each["isDrawn"] and each["canDrag"])] == []
    written = [[each.get(part) for part in ("sentence", "formulas", "tables", "page")] for each in frames]
    assert not re.search(r"(?<!is )undefined(?! at|:)|NaN|Infinity|\d{10}", str(written))
    assert sum(check_arithmetic(each["steps"]) for frame in frames for each in frame.get("formulas", [])) > 900


def test_a_higher_threshold_never_raises_recall_and_can_lower_precision(lesson):
    own = lesson("threshold")
    frames = own.frames("threshold")
    for frame in frames:
        point = TWENTY.at(frame.threshold)
        assert [frame.matrix["cells"][cell] for cell in ("tp", "fp", "fn", "tn")] == [
            point.tp,
            point.fp,
            point.fn,
            point.tn,
        ]
        assert frame.said[: 4 if point.flagged else 1] == ([point.tp, 8, point.fn, point.fp] if point.flagged else [8])
        expected = [point.accuracy, point.precision, point.recall, point.fpr]
        assert frame.results == shown([None if math.isnan(each) else each for each in expected])
    assert all(low.results[2] >= high.results[2] for low, high in pairwise(frames))
    before, after = TWENTY.at(0.7), TWENTY.at(0.8)
    assert list(own.quiz.values()) == shown([0.7, 0.8, before.recall, after.recall, before.precision, after.precision])
    assert (after.precision < before.precision, after.fp, before.fp) == (True, 1, 1)


def test_rare_positives_flatter_always_negative_leave_roc_and_sink_precision(lesson):
    own, scores = lesson("accuracy"), (bell(50, 1, 1), bell(1000, -1, 1))
    curves = {p: curve_of(*scores, [p / 50] * 50 + [(1 - p) / 1000] * 1000) for p in own.sliders["prevalence"]["stops"]}
    frames = own.frames("prevalence", "beta", marks=False)
    for frame in frames:
        curve, lazy = curves[frame.prevalence], 1 - frame.prevalence
        point, best = curve.at(0), max(curve.corners[index].f_beta(frame.beta) for index in range(len(curve.corners)))
        assert frame.results == shown([point.accuracy, lazy, point.precision, best])
        assert ("yet wins" in frame.sentence) == (lazy > point.accuracy)
    recalls = np.reshape([numbers_in(each.formulas[3]["name"])[1] for each in frames], (len(curves), -1))
    assert (np.diff(recalls) >= 0).all()
    assert (recalls[:, 0] < recalls[:, -1]).all()
    even, rare = curves[0.5], curves[0.01]
    for frame, curve in zip(own.frames(prevalence=[0.5, 0.01]), (even, rare), strict=True):
        labels = [numbers_in(frame.mark(plot, kind="text")["text"])[0] for plot in frame.marks]
        assert labels == shown([even.auc, curve.average_precision])
    point = rare.at(0)
    assert list(own.quiz.values()) == shown(
        [0.01, 0.99, point.accuracy, even.auc, even.at(0).precision, point.precision]
    )
    assert point.fp > point.tp


@pytest.mark.parametrize("table", [*TABLES, LARGEST_TABLE])
def test_the_trapezoids_and_the_pairs_both_give_the_auc(lesson, table):
    positives, negatives = classes_of(table)
    curve, roc = curve_of(positives, negatives), lesson("roc", table)
    x, y = curve.points().fpr, curve.points().tpr
    strips, frames = np.diff(x) * (y[:-1] + y[1:]) / 2, roc.frames("step")
    np.testing.assert_allclose([each.ring("roc") for each in frames], np.transpose([x, y]))
    assert [each.results[1] for each in frames] == pytest.approx([0, *strips])
    assert [each.results[2] for each in frames] == shown([0, *np.cumsum(strips)])
    assert roc.quiz == {"adding": np.count_nonzero(strips), "steps": len(strips), "auc": shown(curve.auc)}
    moves = ["diagonal" if run and rise else "go up" if rise else "go right" for run, rise in np.diff([x, y]).T]
    assert all(move in frame.sentence for move, frame in zip(moves, frames[1:], strict=True))
    for frame in lesson("ranking", table).frames("score"):
        moved = curve_of([frame.score, *positives[1:]], negatives)
        cells, pairs = Counter(each.get("text") for each in frame.marks["pairs"]), len(positives) * len(negatives)
        assert frame.results == shown([moved.auc, moved.rank_loss, moved.rank_loss_all_pairs])
        assert frame.said == [pairs, cells["✓"], cells["✗"], cells["½"]]
        assert (cells["✗"], cells["½"]) == moved.steps.pairs()


def test_drawing_level_gains_half_a_pair_and_passing_gains_the_rest(lesson):
    own = lesson("ranking")
    aucs = [each.results[0] for each in own.frames(score=[0.25, 0.35, 0.4, 0.45])]
    assert own.quiz == {"pairs": 25, "halves": 50}
    assert np.diff(aucs) == pytest.approx([0, 1 / 50, 1 / 50])


def test_the_iso_cost_line_first_touches_the_cheapest_point_which_makes_more_errors(lesson):
    own, points = lesson("costs"), TWENTY.points()
    for frame in own.frames("c01", "c10", slide=[0.95, 1]):
        costs, line = Costs(fn=frame.c01, fp=frame.c10), frame.mark("roc", dash="dash")
        best, room = TWENTY.cheapest(costs), np.interp(points.fpr, line["x"], line["y"]) - points.tpr
        assert frame.results == shown([1 / costs.probability_cost(0.4) - 1, costs.per_row(best)])
        assert frame.said[-1] == pytest.approx(frame.slide * costs.per_row(best))
        assert room.min() == pytest.approx(0) if frame.slide == 1 else room.min() > 0
        assert frame.slide < 1 or frame.said[:3] == [best.threshold, best.fn, best.fp]
    dear = Costs(fn=5)
    both = TWENTY.cheapest(Costs()), TWENTY.cheapest(dear)
    thresholds, errors, paid = np.transpose([[each.threshold, each.fn + each.fp, dear.per_row(each)] for each in both])
    assert list(own.quiz.values()) == shown([5, *thresholds, *errors, *paid])
    assert np.sign(np.diff([thresholds, errors, paid])).ravel().tolist() == [-1, 1, -1]


def test_the_envelope_is_the_lowest_line_and_only_hull_corners_form_it(lesson):
    own, points, x = lesson("cost-curve"), TWENTY.points(), np.linspace(0, 1, 9973)
    lines = np.outer(points.fpr, 1 - x) + np.outer(1 - points.tpr, x)
    for frame in own.frames(lines=range(1, 22)):
        drawn, lowest = frame.mark("cost", size=5), lines[: frame.lines].min(axis=0)
        np.testing.assert_allclose(np.interp(x, drawn["x"], drawn["y"]), lowest, atol=1e-12)
        assert frame.results[2] == shown(np.trapezoid(lowest, x))
    for frame in own.frames("c01", "prevalence", point=[4, 13], marks=False):
        costs, p = Costs(fn=frame.c01), frame.prevalence
        assert frame.results == shown(
            [costs.probability_cost(p), costs.normalized(points[frame.point - 1].at_prevalence(p))]
        )
        # The lesson's definition of the axis: the misses' share of the bill for calling every case wrong.
        assert frame.results[0] == shown(
            costs.per_row(Confusion(0, 0, p, 1 - p)) / costs.per_row(Confusion(0, 1 - p, p, 0))
        )
        assert check_arithmetic(frame.formulas[1]["steps"])
    useful = set(points.thresholds[lines[:, 1:-1].argmin(axis=0)])
    assert useful <= set(TWENTY.hull.thresholds)
    assert own.quiz == {"points": 21, "useful": len(useful), "area": shown(TWENTY.cost_curve_area)}
    assert own.frames()[0].mark("cost", text="lower envelope")


def test_the_lower_auc_is_cheaper_above_the_crossing(lesson):
    own, models = (
        lesson("crossing"),
        [curve_of(bell(200, *each), bell(200, 0, 1)) for each in ((2.6, 1.9), (1.05, 0.4))],
    )
    turn = cost_ratio(leads([each.cost_curve for each in models])[0].end, 0.5)

    def least(miss):
        return [Costs(fn=miss).per_row(each.cheapest(Costs(fn=miss))) for each in models]

    for frame in own.frames("c01", marks=False):
        assert frame.results[1:] == shown(least(frame.c01))
        assert frame.sentence[0] == ("A" if frame.c01 < turn else "B")
    assert list(own.quiz.values()) == shown([5, models[0].auc, models[1].auc, *least(5), turn])
    assert models[0].auc > models[1].auc
    assert turn < 5


def test_macro_f1_notices_the_rare_class_and_micro_f1_is_accuracy(lesson):
    own = lesson("averages")
    frames = own.frames("found")
    for frame in frames:
        matrix = ClassMatrix(np.array(frame.cells(), dtype=float))
        assert frame.results == shown([matrix.accuracy, matrix.averages.macro("f1"), matrix.averages.f1_of_macro_means])
        bars = [float(each["text"]) for each in frame.marks["bars"] if "text" in each]
        assert bars == shown([*(each.f1 for each in matrix.averages.per_class), *frame.results[:2]])
    micro, macro, _ = zip(frames[18].results, frames[2].results, strict=True)
    assert list(own.quiz.values()) == [18, 2, *micro, *macro]
    assert 0 < micro[0] - micro[1] < 0.02 < 0.2 < macro[0] - macro[1]


def test_the_regression_metrics_follow_from_the_cases_shown_and_react_as_told(lesson):
    own, keys = lesson("regression"), ["mae", "mbe", "rae", "mape_percent", "mse", "rmse", "rse", "nrmse_std_pred"]

    def metrics(frame):
        truth, predicted, errors = np.array([numbers_in(" ".join(row)) for row in frame.cells()])
        np.testing.assert_allclose(errors, predicted - truth)
        found = [getattr(regression_errors(truth, predicted), key) for key in keys]
        for (working, now, _), value in zip(frame.cells(1), found, strict=True):
            assert now == "—" if math.isnan(value) else value_of(now) == pytest.approx(value, rel=1e-3, abs=1e-9)
            check_arithmetic([*re.split(" (?=[=≈])", working), now])
        return dict(zip(keys, found, strict=True))

    def growth(**moved):
        [frame] = own.frames(**{name: [value] for name, value in moved.items()})
        return {key: value / start[key] for key, value in metrics(frame).items() if key != "mbe"}, frame

    start = metrics(*own.frames())
    for frame in own.frames("scale", "smallest", outlier=[0, 14], bias=[-6, 0], marks=False):
        assert metrics(frame)["mbe"] == pytest.approx((frame.bias + frame.outlier / 8) * frame.scale)
    grown, _ = growth(outlier=40)
    assert list(own.quiz.values()) == shown([40, grown["mae"], grown["rmse"], grown["mse"]])
    assert 1 < grown["mae"] < grown["rmse"] < grown["mse"]
    grown, frame = growth(scale=10)
    assert {key for key in grown if math.isclose(grown[key], 1)} == {"rae", "rse", "mape_percent", "nrmse_std_pred"}
    assert [row[2] for row in frame.cells(1)] == ["▲ ×10", "same", "same", "same", "▲ ×100", "▲ ×10", "same", "same"]
    assert frame.said == [3, 8]
    assert growth(smallest=0.1)[0]["mape_percent"] > 10
    assert [key for key, factor in growth(smallest=0)[0].items() if math.isnan(factor)] == ["mape_percent"]


def flagged(centre, threshold):
    return 1 / (1 + (threshold / (1 - threshold) / math.exp(centre)) ** (1 / 0.6))


def test_the_promise_is_the_products_own(lesson, run):
    limits, alarms_only = Constraints(min_recall=0.9), Costs(fn=0, fp=1)
    for frame in lesson("promise").frames("positives", "confidence", samples=[3], marks=False):
        size, samples = (
            frame.positives,
            run("course/lessons/promise", "(m, t, n) => [1, 2, 3].map((at) => m.sample(at, n))", frame.positives),
        )
        curves = [curve_of(scores, np.array(scores) - 1e-9) for scores in samples]
        promises = [Promises(curve, limits, frame.confidence) for curve in curves]
        chosen = [[each.best("cost", alarms_only, constraints=limits) for each in curves]]
        chosen += [[each.best("cost", alarms_only) for each in promises]]
        for column, points in enumerate(chosen):
            if (last := points[-1]) is None:
                assert frame.said[-1] == promises[-1].shortage().needed > size
                continue
            short = sum(flagged(1.3, each.threshold) < 0.9 for each in points)
            rates = [last.threshold, last.recall, flagged(1.3, last.threshold), flagged(-1.3, last.threshold)]
            assert frame.column(column) == shown([*rates, short / 3, binomial_tail(last.tp, size, 0.9)])


def test_the_plain_choice_fails_over_half_the_time_and_the_promise_holds(lesson, run):
    own, draws = lesson("promise"), 2000
    for size in (50, 100, 500):
        at = {"samples": draws, "positives": size, "confidence": 0.95}
        plain, promised = run("course/lessons/promise", "(m, t, at) => m.choices(at)", at)
        for each in (plain, promised):
            chance = each["chance"]
            assert each["short"] / draws == pytest.approx(chance, abs=3.5 * math.sqrt(chance * (1 - chance) / draws))
        assert promised["chance"] <= 0.05 < 0.5 < plain["chance"]
    [frame, smallest] = own.frames(samples=[100], positives=[100, 25])
    assert min(smallest.mark("all", symbol="square")["y"]) > 0.65, "a dot is below the chart"
    dots = [np.array(frame.mark("all", symbol=symbol)["y"]) for symbol in ("square", "circle")]
    assert frame.said == [0.9, (dots[0] < 0.9).sum(), 100, (dots[1] < 0.9).sum()]
    chances = [binomial_tail(hits, size, 0.9) for hits, size in ((90, 100), (96, 100), (450, 500))]
    assert list(own.quiz.values()) == shown([0.9, 100, 90, 96, 0.95, *chances[:2], 500, chances[2]])
    # Its price in false alarms falls as the sample grows.
    lowest = "(m) => [50, 500].map((positives) => m.choices({samples: 100, positives, confidence: 0.95})[1].recalls)"
    few, many = np.mean(run("course/lessons/promise", lowest), axis=1)
    assert 0.9 < many < few


def test_the_formulas_threshold_is_cheapest_when_calibrated_and_the_auc_never_tells(lesson):
    own, logits = lesson("calibration"), np.array(bell(400, -1, 2.2))
    risks = 1 / (1 + np.exp(-logits))

    def model(shift, stretch):
        scores = 1 / (1 + np.exp(-stretch * logits - shift))
        return curve_of(scores, scores, [*risks, *(1 - risks)])

    assert reliability(model(0, 1)).calibration_error == pytest.approx(0, abs=1e-12)
    frames = own.frames("c01", shift=[-3, -2, 0, 0.5], stretch=[0.25, 1, 3], marks=False)
    for frame in frames:
        curve, costs = model(frame.shift, frame.stretch), Costs(fn=frame.c01)
        rule = costs.implied_threshold()
        paid, least = costs.per_row(curve.at(rule)), costs.per_row(curve.cheapest(costs))
        meant = 1 / (1 + math.exp((frame.shift + math.log(frame.c01)) / frame.stretch))
        best = 1 / (1 + frame.c01**frame.stretch * math.exp(-frame.shift))
        assert [*frame.column(0), *frame.column(1)] == shown([rule, meant, paid, best, rule, least])
        assert costs.per_row(curve.at(best)) == pytest.approx(least)
        assert curve.auc == shown(own.quiz["auc"])
        assert ("more than" in frame.sentence) == (paid > least + 1e-12)
        assert ("are calibrated" in frame.sentence) == ((frame.shift, frame.stretch) == (0, 1))
        assert "more than" not in frame.sentence or frame.said[2] == shown(paid / least - 1)
    assert np.mean(["more than" in each.sentence for each in frames if each.shift]) > 0.95
    assert list(own.quiz.values())[:4] == [own.frames()[0].said[index] for index in (0, 1, 3, 2)]


def test_an_enclosed_curve_wins_no_summary_and_a_straight_line_overstates_precision(lesson):
    own = lesson("precision-recall")

    def model(frame, color):
        steps = frame.mark("curves", kind="line", color=color)
        ranks = np.round(8 * np.array(steps["x"][1::2]) / steps["y"][1::2])
        return sweep(np.isin(range(1, 21), ranks), -np.arange(20))

    verdicts = set()
    for frame in own.frames("last"):
        a, b = model(frame, "accent"), model(frame, "second")
        summaries = np.array([[each.break_even, each.best("f1").f1, each.average_precision] for each in (a, b)])
        assert [*frame.column(0), *frame.column(1)] == shown(summaries.ravel().tolist())
        is_enclosed = (a.precision_recall()[1] >= b.precision_recall()[1]).all()
        assert ("encloses" in frame.sentence) == is_enclosed
        assert (a.precision_recall()[1] > b.precision_recall()[1]).any()
        assert b.corners[-1].flagged == frame.last
        verdicts.add((is_enclosed, (summaries[0] >= summaries[1]).all(), summaries[0, 2] > summaries[1, 2]))
    assert verdicts == {(True, True, True), (False, True, True), (False, False, True)}
    assert [each.results[0] for each in own.frames("flagged")] == shown([a.at(-rank).f1 for rank in range(20)])
    for frame in own.frames(gap=range(1, 12)):
        real = Confusion(4 + frame.gap, 1 + 5 * frame.gap, 16 - frame.gap, 0)
        line = np.interp(real.recall, [0.2, 0.8], [4 / 5, 16 / 77])
        assert [frame.results[1], numbers_in(frame.formulas[1]["name"])[0]] == shown([real.precision, line])
        assert 16 / 77 < real.precision < line
    assert list(own.quiz.values()) == shown([4 / 5, 16 / 77, (4 / 5 + 16 / 77) / 2, 10 / 41, 10, 31])
    hits = np.random.default_rng(0).hypergeometric(12, 60, 36, 20_000)
    assert ((4 + hits) / (5 + 36)).mean() == pytest.approx(own.quiz["real"], abs=0.002)


def test_the_intervals_are_delongs(lesson, run):
    own = lesson("uncertainty")
    samples = run(
        "course/lessons/uncertainty", "(m) => Array.from({length: 30}, (_, index) => m.sample(index + 1, 200, 0.9))"
    )
    truth, counts, aucs = np.repeat([True, False], 100), np.zeros(3), []
    for frame, sample in zip(own.frames("samples", marks=False), samples, strict=True):
        scores = [each["positives"] + each["negatives"] for each in sample.values()]
        (a, _, other), paired = (sweep(truth, each) for each in scores), delong_test(truth, *scores[:2])
        spread = math.hypot(*(each.auc - each.auc_interval.low for each in (a, other))) / NormalDist().inv_cdf(0.975)
        apart = Interval.normal(a.auc - other.auc, spread**2)
        estimates = (a.auc, a.auc_interval), (paired.difference, paired.interval), (a.auc - other.auc, apart)
        assert numbers_in(str(frame.cells())) == shown(
            [each for at, ends in estimates for each in (at, ends.low, ends.high)]
        )
        counts += [0.85 in a.auc_interval, paired.interval.low > 0, apart.low > 0]
        aucs.append(a.auc)
        assert frame.said == [frame.samples, *counts]
    assert list(own.quiz.values()) == shown([0.85, 0.81, 200, 30, min(aucs), max(aucs), *counts])
    assert counts[1] > 15 > counts[2]
    assert np.ptp(aucs) > 0.04


def test_intervals_cover_and_pairing_helps_as_far_as_the_models_are_alike(run):
    simulate = """(m, t, settings) => settings.map(([rows, alike]) => Array.from({length: 600}, (_, index) =>
        Object.values(m.measured(index + 1, rows, alike)).map(m.interval)))"""
    alike, unlike, small = np.array(
        run("course/lessons/uncertainty course/chance", simulate, [[200, 0.9], [200, 0], [50, 0.9]])
    )
    truths = np.array([0.85, 0.04, 0.04])
    assert ((alike[..., 0] <= truths) & (truths <= alike[..., 1])).mean(axis=0) == pytest.approx([0.945] * 3, abs=0.03)
    (_, paired, apart), (_, unrelated, unrelated_apart) = ((each[..., 0] > 0).mean(axis=0) for each in (alike, unlike))
    assert paired > 0.7 > 0.3 > apart
    assert unrelated == pytest.approx(unrelated_apart, abs=0.06)
    assert np.diff(small[:, 0]).mean() / np.diff(alike[:, 0]).mean() == pytest.approx(2, abs=0.1)


def recalls_from_labels(places_of_misses, labelled):
    """Unweighted and weighted, from 100 alarms with 60 hits and the first `labelled` of 900 cleared cases."""
    truth = np.r_[np.arange(100) < 60, np.isin(np.arange(labelled), places_of_misses)]
    scores = np.repeat([1.0, 0.0], [100, labelled])
    weights = np.repeat([1, 900 / max(labelled, 1)], [100, labelled])
    return [sweep(truth, scores).at(1).recall, sweep(truth, scores, weights).at(1).recall]


def test_the_recalls_are_those_of_the_labelled_cases_with_and_without_weights(lesson, run):
    labels = lesson("labels")
    misses = run("course/lessons/labels", "(m) => Array.from({length: 21}, (_, draw) => m.placesOfMisses(draw))")
    kinds = set()
    for frame in labels.frames("draw", labelled=[0, 25, 100, 175, 875, 900]):
        unweighted, weighted = recalls_from_labels(misses[frame.draw], frame.labelled)
        seen = sum(place < frame.labelled for place in misses[frame.draw])
        assert len(frame.mark("cases", symbol="diamond")["x"]) == seen
        assert frame.mark("recall", symbol="square")["y"] == pytest.approx([unweighted])
        if frame.labelled == 0:
            assert (frame.results, frame.said) == ([1], [1, 0.4])
            continue
        assert frame.results == shown([unweighted, 900 / frame.labelled, weighted])
        assert frame.ring("recall") == pytest.approx([frame.labelled, weighted])
        if frame.labelled == 900:
            assert [*frame.said, unweighted, weighted] == pytest.approx([1, 0.4, 0.4, 0.4])
        elif seen == 0:
            assert frame.said == [frame.labelled, 1, 0.4]
        else:
            assert frame.said == shown([frame.labelled, seen, unweighted, weighted, 0.4])
        kinds.add(seen > 0)
    assert kinds == {True, False}
    assert list(labels.quiz.values()) == shown([100, 100, 900, 9, *recalls_from_labels(misses[1], 100), 0.4])


def test_weighted_recall_centres_on_the_truth_and_unweighted_recall_stays_too_high(lesson):
    labels = lesson("labels")
    frames = labels.frames(marks=False, labelled=[100], draw=range(1, 401))
    unweighted, _, weighted = np.transpose([frame.results for frame in frames])
    assert unweighted.min() > 0.7
    assert np.median(weighted) == pytest.approx(0.4, abs=0.03)
    on_the_slider = weighted[:20]
    assert min((on_the_slider < 0.4).sum(), (on_the_slider > 0.4).sum()) >= 5
    assert abs(labels.quiz["weighted"] - 0.4) < (labels.quiz["unweighted"] - 0.4) / 4
