"""Clinical words change the sentences, and nothing else."""

import re

import pytest

import cutline
from cutline.text import LANGUAGES, Translator
from cutline.text.catalogue import PLACEHOLDER, catalogue
from cutline.text.clinical import in_clinical_words
from tests.analysis.test_advice import FRAME


def review(frame=FRAME, **options):
    return cutline.evaluate(frame, truth="label", score="score", cost_fn=4, threshold=0.2, **options)


def prose(html):
    return re.sub(r"<script.*?</script>|<style.*?</style>|<pre.*?</pre>|<[^>]+>", " ", html, flags=re.S)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_entry_keeps_its_placeholders(language):
    plain = catalogue(language)
    clinical = in_clinical_words(plain, language, True)
    assert clinical.keys() == plain.keys()
    for key, template in plain.items():
        names = [[match[1] for match in PLACEHOLDER.finditer(text)] for text in (template, clinical[key])]
        assert names[0] == names[1], key


def test_the_report_speaks_the_fields_words():
    text = prose(review(words="clinical").to_html())
    for word in ("Sensitivity", "Specificity", "PPV", "participants", "treat none"):
        assert word in text
    assert not re.findall(r"(?i)(?<!precision-)\brecall\b|(?<!average )\bprecision\b(?!-)|false alarm", text)
    chinese = prose(review(words="clinical").to_html(lang="zh"))
    assert all(word in chinese for word in ("灵敏度", "阳性预测值", "受试者", "均不治疗"))
    assert "查全率" not in chinese
    assert "articipant" not in prose(review().to_html())


def test_no_number_and_no_key_changes():
    assert review(words="clinical").to_dict()["models"] == review().to_dict()["models"]


def test_a_users_text_stays_as_it_is():
    t = Translator("en", words="clinical")
    assert t("require.of_class", metric="Precision", name="recall rows") == "Precision of “recall rows”"


def test_rows_in_clusters_are_not_counted_as_participants():
    assert "3,000 participants" in review(words="clinical").methods()
    assert "3,000 rows" in review(FRAME.assign(unit=FRAME.index // 5), words="clinical", cluster="unit").methods()


@pytest.mark.parametrize("words", ["plain", "clinical"])
def test_missing_outcomes_bring_a_word_on_censoring(words):
    notes = review(FRAME.assign(label=FRAME.label.mask(FRAME.index % 10 == 0)), words=words).to_dict()["notes"]
    [message] = [note["message"] for note in notes if note["code"] == "rows_left_out"]
    assert ("censored" in message) == (words == "clinical")
