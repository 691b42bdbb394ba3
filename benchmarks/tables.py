"""Print results as Markdown, a row at a time."""


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells), "|", flush=True)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.2f} s"
    decimals = 0 if seconds >= 0.01 else 1
    return f"{seconds * 1000:.{decimals}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def percent(share: float) -> str:
    return f"{share:.1%}"


def times(larger: float, smaller: float) -> str:
    decimals = 2 if larger < 2 * smaller else 1
    return f"{larger / smaller:.{decimals}f}x"
