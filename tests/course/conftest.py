import json

import pytest

from cutline.outputs.course.payload import course_payload
from cutline.text import LANGUAGES, Translator
from tests.web.node import running_node


@pytest.fixture(scope="session")
def run():
    """Runs a function of (m, t, argument) in Node, where `m` holds the named modules' exports and `t` translates."""
    with running_node() as evaluate:
        words = {language: course_payload(Translator(language))["words"] for language in LANGUAGES}
        evaluate([], "(m, words) => Boolean(globalThis.words = words)", words)

        def call(modules, function, argument=None, language="en"):
            names = [f"{name}.js" for name in ("course/markup", *modules.split())]
            translator = f"m.translator(words[{json.dumps(language)}])"
            return evaluate(names, f"(m, argument) => ({function})(m, {translator}, argument)", argument)

        yield call
