"""What is worked out ahead is what the first pages then use."""

from functools import cache

import pytest

from cutline.ui.session import samples
from cutline.ui.warming import prepare_explore, prepare_next_pages
from tests.screen import Visitor


def test_after_warming_up_a_newcomers_decide_resamples_nothing(monkeypatch):
    monkeypatch.setattr(samples, "_loaded", cache(samples._loaded.__wrapped__))
    prepare_explore()
    prepare_next_pages(samples.sample("synthetic_fraud"))
    monkeypatch.setattr("metrics_core.bootstrap._resample", pytest.fail)
    monkeypatch.setattr("cutline.analysis.tasks.binary.resampling._drawn_counts", pytest.fail)
    assert "threshold" in Visitor().do("sample", "synthetic_fraud", "en").page("decide").text
