"""The glossary finds a term as people type it, and the course and the app call a thing by one name."""

import pytest

from cutline.text import LANGUAGES, Translator
from cutline.views.glossary import glossary_entries

FIRST_MATCH = {
    "fp": ["false positives", "False Positive", "type 1 error", "Type-I errors", "type one error", "I类错误", "FPs"],
    "fn": ["false negatives", "type 2 error", "Type II error", "Ⅱ型错误", "misses"],
    "auc": ["AUC值", "AUC 值", "auc指标", "AUC score", "AUCs"],
    "f1": ["F1值", "F1 scores"],
    "recall": ["召回率指标", "sensitivities", "查全率是什么"],
    "p_value": ["p值", "p-values"],
    "threshold": ["阈值", "thresholds"],
    "score": ["scores", "得分"],
    "log_loss": ["log loss", "log los"],
    "confusion_matrix": ["confusion matrices"],
    "cluster": ["簇", "聚类单位", "clusters"],
    "sampling_weight": ["sampling weights", "抽样权重"],
}
SEARCH = """(m, t, [entries, searches]) =>
    Object.fromEntries(searches.map((search) => [search, m.matching(entries, search)[0]?.names[0]]))"""


def test_a_term_is_found_as_people_type_it(run):
    expected = {search: key for key, searches in FIRST_MATCH.items() for search in searches}
    assert run("course/glossary", SEARCH, [glossary_entries(Translator("en")), list(expected)]) == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_glossary_names_a_concept_as_the_app_does(language):
    t = Translator(language)
    used_in = {
        "cluster": "role.cluster",
        "review_band": "error.review_needs_scores",
        "confusion_matrix": "chart.matrix",
        "roc_curve": "chart.roc",
        "cost_curve": "chart.cost_curve",
    }
    for concept, key in used_in.items():
        section, name = key.split(".")
        assert t(f"concept.{concept}.name").lower() in t.section(section)[name].lower()


def test_the_first_lesson_teaches_the_chinese_words_that_the_exercises_use():
    taught = Translator("zh")("lesson.threshold.text")
    assert [word for word in ("报警", "漏报", "误报") if word not in taught] == []
