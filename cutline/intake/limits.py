"""The largest input that Cutline takes. Each is checked before the memory is spent."""

from cutline.text.messages import CutlineError

MEGABYTE = 2**20
FILE_BYTES = 1024 * MEGABYTE
UNPACKED_BYTES = 1024 * MEGABYTE
PARQUET_BYTES = 4096 * MEGABYTE
# JSON and workbook cells become Python objects on the way, which take about ten times the room.
JSON_BYTES = 256 * MEGABYTE
SHEET_CELLS = 30_000_000
ROWS = 50_000_000
COLUMNS = 5_000
CELLS = 500_000_000
CLASSES = 1_000
MODELS = 20
# Folds, or the parts of a split.
PARTS = 100
PERIODS = 400
# In a cost matrix.
PRICED_CLASSES = 50
# Squared errors of larger amounts would overflow.
AMOUNT = 1e100
HEAVIEST_WEIGHT = 1e15
# The product of two lighter weights would be lost, so they count as 0.
LIGHTEST_WEIGHT = 1e-100


def require_bytes(size: int, code: str) -> None:
    """Raise the error `code` if `size` is past the limit that it speaks of."""
    limit = {"file_too_large": FILE_BYTES, "json_too_large": JSON_BYTES}.get(code, UNPACKED_BYTES)
    if size > limit:
        raise CutlineError(code, limit=limit // MEGABYTE)


def require_models(count: int) -> None:
    if count > MODELS:
        raise CutlineError("too_many_models", count=count, limit=MODELS)


def require_shape(rows: int, columns: int, cells: int | None = None) -> None:
    """Refuse a table that is too large. `cells` is a limit to use in place of `CELLS`.

    The sizes may be those of a first part, so the message names only the limit.
    """
    most_cells = cells or CELLS
    if rows > ROWS:
        raise CutlineError("too_many_rows", limit=ROWS)
    if columns > COLUMNS:
        raise CutlineError("too_many_columns", limit=COLUMNS)
    if rows * columns > most_cells:
        raise CutlineError("too_many_cells", limit=most_cells)
