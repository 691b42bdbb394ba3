"""The course and the glossary in the app. Both run in the browser, and a lesson's whole state is in the URL."""

from cutline.outputs.course.payload import course_payload, glossary_payload
from cutline.ui.controls import navigation
from cutline.ui.http.names import COURSE
from cutline.ui.streamlit.panels import panel
from cutline.ui.streamlit.state import chosen_language, translator


def show_course() -> None:
    t = translator()
    panel("course/app", course_payload(t) | {"download": f"{COURSE}?lang={t.language}"}, "course")


def show_glossary() -> None:
    learn = navigation.address("learn", None, chosen_language())
    panel("course/glossary", glossary_payload(translator()) | {"learn": learn}, "glossary")
