"""A sample's classes speak the page's language, and so does the value that a rule writes for the other cases."""

import pandas as pd
import pytest

import cutline
from tests.screen import Visitor


def test_a_samples_classes_follow_the_language_and_its_settings_stay():
    visitor = Visitor().do("sample", "synthetic_fraud", "en").set(cost_fn=7, threshold=0.3)
    before = visitor.results()
    assert "“欺诈”" in visitor.page("decide", "zh").text
    assert "“fraud”" not in visitor.page("decide", "zh").text
    assert visitor.results()["models"][0]["metrics"] == before["models"][0]["metrics"]
    assert "欺诈" not in visitor.page("decide", "en").text
    assert visitor.results() == before


def test_a_labels_threshold_and_requirement_follow_its_name():
    visitor = Visitor().do("sample", "synthetic_topics", "en").set(require="recall[sport]>=0.5")
    [name] = [name for name in visitor.workspace.evaluation.threshold_names[:5] if "sport" in name]
    visitor.do("threshold", name, 0.2)
    before = visitor.results()
    visitor.page("multilabel", "zh")
    assert visitor.workspace.settings.thresholds == {name.replace("sport", "体育"): 0.2}
    [requirement] = visitor.results()["requirements"]
    assert (requirement["rule"], requirement["value"]) == ("recall[体育]>=0.5", before["requirements"][0]["value"])


def test_a_name_that_the_visitor_typed_stays():
    visitor = Visitor().do("sample", "synthetic_fraud", "en").do("rename", "fraud", "theft")
    assert "“theft”" in visitor.page("decide", "zh").text


@pytest.mark.parametrize(("label", "others"), [("政治", "非政治"), ("politics", "not politics")])
def test_a_rule_names_the_other_classes_in_the_labels_language(label, others):
    frame = pd.DataFrame({"label": [label, "a", "b", label], "score": [0.9, 0.1, 0.2, 0.8]})
    policy = cutline.evaluate(frame, positive=label).policy
    assert list(policy.decide(frame)) == [label, others, others, label]
