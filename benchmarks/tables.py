"""Print results as Markdown, a row at a time."""


def heading(title: str, *columns: str) -> None:
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{each:,}" if isinstance(each, int) else str(each) for each in cells), "|", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.01 else 1}f} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def times(larger: float, smaller: float) -> str:
    return f"{larger / smaller:.{2 if larger < 2 * smaller else 1}f}x"
