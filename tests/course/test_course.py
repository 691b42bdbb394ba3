"""What Python gives the course: its words, its file, and the links that lead to it."""

import re

import pytest

from cutline.analysis.metrics import METRICS
from cutline.outputs.course.handout import course_html
from cutline.text import LANGUAGES, Translator
from cutline.text.glossary import CONCEPTS, LESSON_OF
from cutline.ui.controls import navigation
from cutline.ui.session.samples import SAMPLES, sample
from cutline.ui.session.workspace import Workspace

t = Translator("en")
LESSONS = {key.removesuffix(".question") for key in t.section("lesson") if key.endswith(".question")}


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_file_is_small_and_opens_in_its_language(language):
    page = course_html(language)
    assert len(page.encode()) < 8_000_000
    assert f"<title>{Translator(language)('course.title')}</title>" in page
    assert f'data-language="{language}"' in page
    assert "default-src 'none'" in page


def test_every_entry_of_the_glossary_has_synonyms_and_names_a_real_lesson():
    assert t.section("synonyms").keys() == {*METRICS, *CONCEPTS} > LESSON_OF.keys()
    assert set(LESSON_OF.values()) < LESSONS


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("synthetic_fraud", "threshold costs uncertainty calibration accuracy"),
        ("synthetic_loans", "threshold promise uncertainty calibration accuracy"),
        ("diabetes", "regression regression"),
        ("digits", "averages threshold costs calibration accuracy"),
    ],
)
def test_each_analysis_page_has_its_lesson(name, expected):
    workspace = Workspace("", sample(name), sample(name).options)
    pages = [page for page in navigation.pages_for(workspace) if page not in ("data", "report")]
    assert [navigation.lesson_for(page, workspace) for page in pages] == expected.split()
    assert set(expected.split()) < LESSONS


@pytest.mark.parametrize("name", SAMPLES)
def test_a_samples_classes_have_chinese_names_and_the_same_rows(name):
    english, chinese = (sample(name, language).rows.data for language in LANGUAGES)
    assert not re.search("[a-z]", "".join(chinese.classes))
    assert (english.truth == chinese.truth).all()
    assert sample(name) is sample(name, "en")
