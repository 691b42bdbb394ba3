import math
import re
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.analysis.metrics import METRICS
from cutline.text import Translator, language_for, numbers
from cutline.text.catalogue import PLACEHOLDER, catalogue
from metrics_core.undefined import Reason
from tests.screen import stray_spaces

ROOT = Path(__file__).parents[2]


def placeholders(language):
    return {key: {match[1] for match in PLACEHOLDER.finditer(text)} for key, text in catalogue(language).items()}


def test_both_catalogues_have_the_same_keys_and_placeholders():
    assert placeholders("en") == placeholders("zh")


def test_every_key_that_the_source_names_exists():
    sources = [*ROOT.glob("cutline/**/*.py"), *ROOT.glob("cutline/**/*.j2"), *ROOT.glob("pages/*.py")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in sources)
    calls = {"": r"\b(?:t|Phrase)", "error.": r"\b(?:Cutline|Question)Error", "note.": r"\b(?:note|remark)"}
    named = {
        prefix + key for prefix, call in calls.items() for key in re.findall(call + r'\(\s*"([\w.]+)"\s*[,)]', text)
    }
    named |= {f"reason.{reason}" for reason in get_args(Reason)}
    named |= {f"metric.{key}.{part}" for key in METRICS for part in ("name", "meaning", "helps", "misleads")}
    assert len(named) > 500
    assert named - catalogue("en").keys() == set()


def test_a_users_braces_are_not_filled_and_plurals_follow_the_count():
    assert Translator("en")("app.loaded", file="{rows}.csv", rows=1) == "{rows}.csv · 1 row"
    assert Translator("en")("app.loaded", file="a", rows=1200) == "a · 1,200 rows"


@pytest.mark.parametrize(("locale", "language"), [("zh-CN", "zh"), ("zh", "zh"), ("de-DE", "en"), (None, "en")])
def test_the_browsers_language_picks_the_catalogue(locale, language):
    assert language_for(locale) == language


@given(st.floats(allow_nan=False, allow_infinity=False), st.floats(allow_nan=False))
def test_a_shown_threshold_flags_the_same_rows(threshold, other):
    for below in (min(other, math.nextafter(threshold, -math.inf)), math.nextafter(threshold, -math.inf)):
        assert below < float(numbers.short_threshold(threshold, below)) <= threshold


def test_a_rate_never_rounds_to_a_certainty():
    assert [numbers.rate(each) for each in (0.99996, 0.00004, 1, 0.7314)] == ["0.99996", "0.00004", "1.000", "0.731"]
    assert [numbers.percent(each) for each in (0.99996, 0.0004, 0.5)] == ["99.996%", "0.04%", "50%"]


def test_numpys_floats_are_written_as_plain_numbers():
    assert [numbers.typeable(np.float64(0)), numbers.exact(np.float64(0.25))] == ["0", "0.25"]


@pytest.mark.parametrize(
    ("key", "values", "expected"),
    [
        ("require.above", {"metric": "AUC", "limit": "0.8"}, "AUC 高于 0.8"),
        ("require.above", {"metric": "查全率", "limit": "80%"}, "查全率高于 80%"),
        ("decide.beats_nothing", {"amount": "$40"}, "比什么都不做节省 $40。"),
        ("decide.beats_nothing", {"amount": "约 40 元"}, "比什么都不做节省约 40 元。"),
        ("app.loaded", {"file": "得 分.csv", "rows": 3}, "得 分.csv · 3 行"),
        ("note.settings_kept", {"file": "上月", "things": "代价"}, "已沿用上月的代价。"),
        ("error.matrix_lacks_row", {"names": (" 猫a ",)}, "代价矩阵缺少“ 猫a ”的行。第一列须列出每个真实类别。"),
    ],
)
def test_chinese_is_spaced_by_what_fills_it_and_the_values_stay_as_they_are(key, values, expected):
    assert Translator("zh")(key, **values) == expected


def test_no_chinese_entry_has_a_stray_space():
    entries = {key: re.sub(r"<[^>]+>", "|", PLACEHOLDER.sub("|", text)) for key, text in catalogue("zh").items()}
    assert {key: stray_spaces(text) for key, text in entries.items() if stray_spaces(text)} == {}
