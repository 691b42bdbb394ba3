"""The SQL and the Python of every kind of rule decide as `policy.decide` does, on real databases."""

import json
import math
import subprocess
import sys
from functools import cache

import numpy as np
import pandas as pd
import pytest
import sqlglot
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import cutline
from cutline.analysis.rules.code.dialects import DATABASES
from cutline.analysis.rules.code.float32 import lowest_cut
from cutline.outputs.exports import decisions_frame
from tests import databases, tables

SCORE = """it's "a`[b] \\ 分 */ -- ;"""
YES = "o'k \\ 👍"
NO = "o'k \\ 👎"
ROWS = 120


def binary_rows():
    """Scores of two decimals, so that many lie exactly on a threshold."""
    random = np.random.default_rng(0)
    scores = np.append(random.uniform(0, 1, ROWS - 12).round(2), [0.41] * 6 + [0.59, 0.7, 0.3, 0.5, 0.0, 1.0])
    is_positive = random.random(ROWS) < scores
    return pd.DataFrame({"y": np.where(is_positive, YES, NO), SCORE: scores})


def class_rows(names=("o'k", 'say "a"', "C++"), decimals=1):
    random = np.random.default_rng(1)
    shares = random.multinomial(10**decimals, np.ones(len(names)) / len(names), ROWS) / 10**decimals
    return pd.DataFrame({"label": np.resize(names, ROWS), **{f"prob_{n}": shares[:, i] for i, n in enumerate(names)}})


def rules():
    random = np.random.default_rng(2)
    frame = binary_rows()
    score = frame[SCORE]
    roles = {"truth": "y", "score": SCORE, "positive": YES}
    says_yes = score >= 0.5
    confident = frame.assign(**{SCORE: np.maximum(score, 1 - score).round(2), "said": np.where(says_yes, YES, NO)})
    confidence = roles | {"predicted": "said", "score_is": "confidence"}
    priced = frame.assign(decision=random.choice([1, 3, 7, 9], ROWS), alarm=random.choice([0.3, 2.1, 7.0], ROWS))
    stakes = roles | {"cost_fn_column": "decision", "by_stakes": True, "model": f"{SCORE}: by stakes", "threshold": 0.5}
    zero_one = (frame.y == YES) * 1
    logits = pd.DataFrame({"y": zero_one, "logit_0": random.integers(-9, 9, ROWS) / 10})
    logits["logit_1"] = (logits.logit_0 + score - 0.5).round(1)
    classes = class_rows()
    names = classes.label.unique()
    costs = pd.DataFrame([[0, 1, 2], [2, 0, 1], [1, 3, 0]], names, names)
    labels = pd.DataFrame(
        {"true_a": zero_one, "true_b'": 1 - zero_one, "score_a": score, "score_b'": score[::-1].array}
    )
    numbers = pd.DataFrame({"actual": random.normal(50, 9, ROWS).round(2)})
    numbers["predicted"] = (numbers.actual + random.normal(size=ROWS)).round(2)
    predicted = {"truth": "y", "predicted": "said"}
    return {
        "threshold": (frame, roles | {"threshold": 0.41}),
        "long threshold": (frame.assign(**{SCORE: score / 3}), roles | {"threshold": 0.41 / 3}),
        "low is positive": (frame, roles | {"lower_is_positive": SCORE, "threshold": 0.3}),
        "negative": (frame.assign(**{SCORE: -score}), roles | {"lower_is_positive": SCORE, "threshold": -0.41}),
        "flag all": (frame, roles | {"threshold": -math.inf}),
        "flag nothing": (frame, roles | {"threshold": "none"}),
        "band": (frame, roles | {"threshold": 0.7, "review_from": 0.41, "cost_review": 0.2}),
        "confidence": (confident, confidence | {"threshold": 0.41}),
        "confidence in a yes": (confident, confidence | {"threshold": 0.7}),
        "confidence by stakes": (confident.assign(decision=priced.decision), stakes | confidence | {"cost_fp": 7}),
        "two logits": (logits, {"threshold": 0.2}),
        "recalibrated": (frame, roles | {"recalibrate": True, "choose": "cost", "cost_fn": 3}),
        "recalibrated margin": (frame.assign(**{SCORE: 8 * score - 3}), roles | {"recalibrate": True}),
        "by stakes": (priced, stakes | {"cost_fp": 0.7, "cost_tn": 0.1}),
        "by two stakes": (priced, stakes | {"cost_fp_column": "alarm", "cost_tp": 0.1}),
        "recalibrated by stakes": (priced, stakes | {"cost_fp": 3, "recalibrate": True}),
        "classes": (classes, {}),
        "classes by cost": (classes, {"cost_matrix": costs, "choose": "cost"}),
        "labels": (labels, {"threshold": 0.41}),
        "shift": (numbers, {"cost_over": 4}),
        "predicted words": (
            frame.assign(said=np.where(says_yes, YES, NO)).drop(columns=SCORE),
            predicted | {"positive": YES},
        ),
        "predicted numbers": (pd.DataFrame({"y": zero_one, "said": says_yes * 1}), predicted),
        "predicted booleans": (pd.DataFrame({"y": zero_one == 1, "said": says_yes}), predicted),
    }


RULES = rules()
kinds = pytest.mark.parametrize("kind", RULES)
widths = pytest.mark.parametrize("width", ["float64", "float32"])


@cache
def example(kind, width):
    """The policy, and rows for it in which each column lacks some values."""
    frame, options = RULES[kind]
    frame = frame.astype(dict.fromkeys(frame.select_dtypes(float), width))
    policy = cutline.evaluate(frame, **options).policy
    rows = frame.astype(dict.fromkeys(frame.select_dtypes(bool), "boolean"))
    for position, name in enumerate(rows.columns[1:]):
        rows[name] = rows[name].mask(rows.index // 4 == position)
    return policy, rows


def sql_of(policy, dialect):
    return policy._formula.sql(dialect)


def assert_same(written, decided):
    """Classes are text in the code, and the truth's own numbers or booleans in `decide`."""
    written = list(written)
    expected = [None if pd.isna(value) else value for value in decided]
    if any(isinstance(value, str) for value in written):
        expected = [f"{value:g}" if isinstance(value, float) else value for value in expected]
        assert written == [None if value is None else str(value) for value in expected]
    else:
        assert [value is None for value in written] == [value is None for value in expected]
        np.testing.assert_allclose(np.array(written, dtype=float), np.array(expected, dtype=float), rtol=1e-6)


def assert_decides_alike(policy, rows, *results):
    """Each result ends with the columns that the rule adds."""
    decided = pd.DataFrame(policy.decide(rows))
    if policy._formula.probability:
        decided.insert(0, "probability", policy.probabilities(rows))
    for result in results:
        for position in range(-decided.shape[1], 0):
            assert_same(result.iloc[:, position], decided.iloc[:, position])


@pytest.fixture(scope="module", params=databases.NAMES)
def database(request):
    with databases.opened(request.param) as connected:
        yield connected


def dialects_for(database):
    return ["mariadb"] if database.name == "mariadb" else ["portable", database.name]


def assert_runs_alike(database, policy, rows):
    database.load(rows)
    assert_decides_alike(policy, rows, *(database.run(sql_of(policy, dialect)) for dialect in dialects_for(database)))


@kinds
@widths
def test_the_sql_decides_as_the_policy_does(database, kind, width):
    assert_runs_alike(database, *example(kind, width))


@kinds
@widths
@pytest.mark.spark
def test_spark_decides_as_the_policy_does(spark, kind, width):
    policy, rows = example(kind, width)
    database = databases.Spark(spark)
    database.load(rows)
    assert_decides_alike(policy, rows, database.run(sql_of(policy, "spark")))


def run_python(policy, rows):
    code = compile(policy.python, "rule", "exec")
    results = []
    for row in rows:
        names = {"row": row}
        exec(code, {}, names)
        decision = names["decision"]
        results.append([names.get("probability"), *(decision.values() if isinstance(decision, dict) else [decision])])
    return pd.DataFrame(results, dtype=object)


@kinds
@widths
def test_the_python_decides_as_the_policy_does(kind, width):
    policy, rows = example(kind, width)
    plain = rows.to_dict("records")
    with_none = [{name: None if pd.isna(value) else value for name, value in row.items()} for row in plain]
    arrays = [cells.array for _, cells in rows.items()]
    numpy_scalars = [dict(zip(rows.columns, values, strict=True)) for values in zip(*arrays, strict=True)]
    assert_decides_alike(policy, rows, *(run_python(policy, records) for records in (plain, with_none, numpy_scalars)))


@kinds
def test_the_examples_hold_rows_with_and_without_a_decision(kind):
    policy, rows = example(kind, "float64")
    decided = pd.DataFrame(policy.decide(rows)).iloc[:, 0]
    assert decided.nunique() >= (1 if kind.startswith("flag") else 2)
    assert decided.isna().any() == (kind != "flag nothing")  # which reads no column


def with_rival(kind):
    """A kind's rows with ids, those of a model that has some outputs in another order, and the options for both."""
    frame, options = RULES[kind]
    own = frame.assign(id=range(ROWS))
    outputs = [name for name in frame if name not in ("y", "label", "actual", "true_a", "true_b'", "decision", "alarm")]
    order = [*range(30)[::-1], *range(30, ROWS)]
    rival = own.assign(**{name: own[name].to_numpy()[order] for name in outputs})
    return own, rival, options


MODEL_ENDINGS = {
    "threshold": "",
    "band": "",
    "confidence": "",
    "two logits": ": logit_1",
    "recalibrated by stakes": ": by stakes",
    "classes by cost": ": prob",
    "labels": "",
    "shift": "",
    "predicted words": "",
}


@pytest.mark.parametrize("kind", MODEL_ENDINGS)
def test_the_rule_of_one_file_among_several_runs_on_that_file(kind):
    own, rival, options = with_rival(kind)
    model = "DataFrame (2)" + MODEL_ENDINGS[kind]
    review = cutline.evaluate([rival, own], **options | {"model": model})
    policy = review.policy
    alone, _ = example(kind, "float64")
    assert (policy.sql, policy.python) == (alone.sql, alone.python)

    decided = pd.DataFrame(policy.decide(own))
    assert decided.equals(pd.DataFrame(alone.decide(own)))
    download = decisions_frame(review._evaluation.leading)
    assert_decides_alike(policy, own, download)
    side_by_side = download.drop(columns=decided.columns).reset_index(drop=True)
    assert decided.equals(pd.DataFrame(policy.decide(side_by_side)))


def test_the_rule_of_one_file_among_several_takes_a_matrix_of_both_classes():
    frame = tables.one_model()
    own = pd.DataFrame({"id": frame.index, "y_true": frame.label, "prob_0": 1 - frame.score, "prob_1": frame.score})
    rival = own.assign(prob_0=own.prob_1, prob_1=own.prob_0)
    policy = cutline.evaluate([own, rival]).policy
    assert list(policy.decide(own[["prob_0", "prob_1"]].to_numpy())) == list(own.prob_1 >= 0.5)


def test_the_rule_of_a_long_table_reads_its_score_and_names_its_model(database):
    own, rival, options = with_rival("band")
    name = "new */ 1 /*!\nraise -- '"
    long = pd.concat([rival.assign(model="old"), own.assign(model=name)], ignore_index=True)
    policy = cutline.evaluate(long, model=name, **options).policy
    assert policy.decide(own).equals(example("band", "float64")[0].decide(own))
    assert_runs_alike(database, policy, own)
    assert_decides_alike(policy, own, run_python(policy, own.to_dict("records")))
    assert f"only for the rows where 'model' is {name!r}" in policy.python
    assert "only for the rows where 'model' is \"new" in policy.sql


def test_a_float32_file_beside_one_of_doubles_is_decided_as_it_is_alone():
    own, rival, options = with_rival("threshold")
    own = own.astype({SCORE: "float32"})
    review = cutline.evaluate(own, baseline=rival, **options)
    assert review.metrics.tp["DataFrame"] == cutline.evaluate(own, **options).metrics.tp.item()
    assert review.policy.sql == example("threshold", "float32")[0].sql


def test_a_model_may_be_named_as_a_column_of_a_file(tmp_path):
    own, rival, _ = with_rival("threshold")
    rival = rival.rename(columns={SCORE: "score"})
    own = own.rename(columns={SCORE: "score"}).assign(decision=np.where(own[SCORE] >= 0.5, YES, NO))
    paths = [tmp_path / f"{name}.csv" for name in ("score", "decision", "new")]
    for path, frame in zip(paths, (rival, own, own), strict=True):
        frame.to_csv(path, index=False)
    options = {"positive": YES, "predicted": "decision", "score": "score", "threshold": 0.7}
    wanted = np.where(own.score >= 0.7, YES, NO).tolist()

    policy = cutline.evaluate(paths, model="decision", **options).policy
    assert policy.decide(own).tolist() == wanted
    assert 'AS "decision_" ' in policy.sql
    policy = cutline.evaluate(paths, model="new", **options).policy
    assert policy.decide({"score": rival.score, "new": own.score}).tolist() == wanted


def test_the_rule_of_a_submission_reads_the_column_that_is_named_as_the_truth():
    frame = binary_rows().assign(id=range(ROWS))
    submission = frame[["id", SCORE]].rename(columns={SCORE: "y"})
    policy = cutline.evaluate(submission, truth_file=frame[["id", "y"]], positive=YES).policy
    wanted = np.where(submission.y >= 0.5, YES, NO).tolist()
    assert run_python(policy, submission.to_dict("records"))[1].tolist() == wanted
    assert policy.decide(submission).tolist() == wanted
    assert policy.decide(frame.rename(columns={SCORE: "predicted_y"})).tolist() == wanted


def test_a_column_that_is_not_there_is_an_error(database):
    policy, rows = example("threshold", "float64")
    database.load(rows.rename(columns={SCORE: "other"}))
    for dialect in dialects_for(database):
        with pytest.raises(Exception, match=r"(?i)column"):
            database.run(sql_of(policy, dialect))


def test_mariadb_refuses_the_portable_sql():
    policy, rows = example("threshold", "float64")
    with databases.opened("mariadb") as database:
        database.load(rows)
        with pytest.raises(Exception, match="syntax"):
            database.run(policy.sql)


def test_sqlite_decides_numbers_that_were_imported_as_text():
    policy, _ = example("threshold", "float64")
    rows = pd.DataFrame({SCORE: ["0.410", "1e-05", "-3", "10", "", "NA", "NaN"]})
    with databases.opened("sqlite") as database:
        database.load(rows)
        for dialect in dialects_for(database):
            assert database.run(sql_of(policy, dialect)).decision.tolist() == [YES, NO, NO, YES, None, None, None]


@pytest.mark.parametrize("threshold", [0.41, math.inf, -math.inf])
@pytest.mark.parametrize("lower", [None, SCORE])
def test_infinite_scores_are_decided(database, threshold, lower):
    if database.name == "mariadb":
        pytest.skip("MariaDB has no infinity")
    rows = binary_rows()
    rows.loc[:1, SCORE] = [math.inf, -math.inf]
    roles = {"truth": "y", "score": SCORE, "positive": YES, "lower_is_positive": lower}
    policy = cutline.evaluate(rows, threshold=threshold, **roles).policy
    assert_runs_alike(database, policy, rows)
    assert_decides_alike(policy, rows, run_python(policy, rows.to_dict("records")))


def test_a_recalibrated_margin_far_out_raises_no_error(database):
    policy, _ = example("recalibrated margin", "float64")
    assert_runs_alike(database, policy, pd.DataFrame({SCORE: [-1e6, 1e6]}))


@pytest.mark.parametrize("kind", ["threshold", "low is positive", "band", "confidence", "confidence in a yes"])
def test_the_float32_next_to_a_threshold_stays_on_its_side(database, kind):
    policy, rows = example(kind, "float32")
    for towards in (0, 1):
        assert_runs_alike(database, policy, rows.assign(**{SCORE: np.nextafter(rows[SCORE], np.float32(towards))}))


def test_a_float32_file_may_be_loaded_as_the_decimals_that_it_prints(database):
    policy, _ = example("band", "float32")
    assert_runs_alike(database, policy, example("band", "float64")[1])


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers(-9999, 9999).map(lambda number: number / 100))
def test_a_moved_threshold_parts_the_float32s_as_the_printed_ones_are_parted(threshold):
    cut = lowest_cut(threshold)
    with np.errstate(over="ignore"):
        nearest = np.float32(threshold)
        neighbours = [nearest, *np.nextafter(nearest, np.float32([-np.inf, np.inf]))]
    for score in neighbours:
        printed = float(str(score))
        assert (float(score) >= cut) == (printed >= cut) == (printed >= threshold)


def test_the_code_says_when_it_moves_its_number():
    moved, _ = example("threshold", "float32")
    kept, _ = example("threshold", "float64")
    for code in (moved.sql, moved.python):
        assert ">= 0.40999999 " in code
        assert "float32, so 0.40999999 stands for 0.41" in code
    for code in (kept.sql, kept.python):
        assert ">= 0.41 " in code
        assert "float32" not in code


@pytest.fixture(scope="module")
def many_classes():
    rows = class_rows([f"c{number}" for number in range(ROWS)], decimals=2)
    return cutline.evaluate(rows).policy, rows.head(10)


def test_many_classes_need_a_dialect_on_sqlite(database, many_classes):
    policy, rows = many_classes
    database.load(rows)
    assert_decides_alike(policy, rows, database.run(sql_of(policy, database.name)))
    if database.name == "sqlite":
        with pytest.raises(Exception, match="GREATEST"):
            database.run(policy.sql)


def test_a_class_named_none_is_no_missing_value(database):
    rows = pd.DataFrame({"y": ["none", "mass"] * 4, "said": ["none", "mass", "mass", "none"] * 2})
    policy = cutline.evaluate(rows, truth="y", predicted="said", positive="mass").policy
    assert policy.decide(rows).tolist() == rows.said.tolist()
    assert_runs_alike(database, policy, rows)


def test_a_label_is_decided_though_another_lacks_its_score():
    policy, _ = example("labels", "float64")
    decided = policy.decide(pd.DataFrame({"score_a": [0.9], "score_b'": [np.nan]}))
    assert decided.iloc[0].tolist() == approx([1, np.nan], nan_ok=True)


@pytest.mark.parametrize("dialect", DATABASES)
def test_every_dialect_is_written_with_the_names_intact(dialect):
    for kind in ("confidence by stakes", "recalibrated", "classes by cost"):
        policy, _ = example(kind, "float32")
        query = sqlglot.parse_one(sql_of(policy, dialect), read=DATABASES[dialect].writer)
        assert {column.name for column in query.find_all(sqlglot.exp.Column)} == set(policy._formula.columns)


def test_the_dialect_reaches_the_policy_the_json_and_the_report():
    frame = binary_rows().set_axis(["y", "score"], axis=1)
    review = cutline.evaluate(frame, positive=YES, sql_dialect="mysql")
    assert "p.`score` >= 0.5" in review.policy.sql
    assert review.to_dict()["models"][0]["rule"]["sql"] == review.policy.sql
    assert "p.`score`" in review.to_html()
    assert "has not been run" in review.to_html()
    assert "has not been run" not in cutline.evaluate(frame, positive=YES, sql_dialect="mariadb").to_html()
    with pytest.raises(cutline.CutlineError):
        cutline.evaluate(frame, positive=YES, sql_dialect="excel")


def test_sqlglot_is_imported_only_to_write_sql(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("label,score\n1,0.9\n0,0.2\n1,0.6\n0,0.7\n")
    script = """
import json, sys
from click.testing import CliRunner
import cutline.ui.http.server, cutline.views.rules.formula
from cutline.cli.group import cutline as command
plain = CliRunner().invoke(command, ["evaluate", sys.argv[1]])
was_imported = "sqlglot" in sys.modules
with_sql = CliRunner().invoke(command, ["evaluate", sys.argv[1], "--json", "--sql-dialect", "tsql"])
print(json.dumps([plain.exit_code, was_imported, json.loads(with_sql.stdout)["models"][0]["rule"]["sql"]]))
"""
    status, was_imported, sql = json.loads(subprocess.check_output([sys.executable, "-c", script, path]))
    assert (status, was_imported) == (0, False)
    assert "p.[score]" in sql
