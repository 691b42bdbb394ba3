"""What the newest pandas does unasked, and earlier versions must be asked for."""

from typing import Any

import numpy as np
import pandas as pd

_VERSION = tuple(int(part) for part in pd.__version__.split(".")[:2])

# Text in Arrow's memory, whose missing values stay NaN instead of becoming the word "nan".
TEXT: Any = (
    pd.StringDtype("pyarrow", np.nan) if _VERSION >= (2, 3) else pd.api.types.pandas_dtype("string[pyarrow_numpy]")
)
EXACT_FLOATS: dict[str, Any] = {} if _VERSION >= (3, 1) else {"float_precision": "round_trip"}
