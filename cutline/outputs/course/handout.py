"""The whole course as one page that needs no server and makes no request."""

from cutline.outputs.course.payload import course_payload, glossary_payload
from cutline.text import LANGUAGES, Language, Translator
from cutline.web import assets
from cutline.web.markup import render


def course_html(language: Language) -> str:
    """The page's HTML. It holds both languages, and opens in `language`."""
    translators = [Translator(code) for code in LANGUAGES]
    return render(
        "course",
        Translator(language),
        contents={t.language: course_payload(t) | glossary_payload(t) for t in translators},
        styles=assets.styles(assets.COURSE_STYLES),
        plotly=assets.text(assets.PLOTLY),
        modules=assets.inline_modules("course/file.js"),
    )
