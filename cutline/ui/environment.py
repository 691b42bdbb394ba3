"""The limits that a host can set in the environment. They are read at the start, where a bad one can be refused."""

import math
import os

from cutline.intake.limits import MEGABYTE
from cutline.text.messages import CutlineError


def _positive_number(name: str, default: str) -> float:
    text = os.environ.get(name, default)
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise CutlineError("bad_variable", name=name, value=text, example=default)
    return value


STORE_BYTES = int(_positive_number("CUTLINE_STORE_MB", "8192") * MEGABYTE)
IDLE_SECONDS = 60 * _positive_number("CUTLINE_IDLE_MINUTES", "120")
