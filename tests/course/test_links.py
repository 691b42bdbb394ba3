"""A link into the course says what it gets wrong."""


def test_what_a_link_gets_wrong_is_said(run):
    faults = {
        "cases=p1": "at least one positive and one negative",
        "cases=p1,n": "Case 2 has no score",
        "cases=p1,x2,n0": "Case 2, “x2”, is marked neither",
        "cases=pnan,n1": "“nan”, is not a number",
        "cases=p0x1,n1": "“0x1”, is not a number",
        "cases=p1e9,n1": "within ±9999",
        "cases=p0.12345,n1": "at most 4 decimals",
        f"cases={'p1,' * 20}n0": "There are 21 cases",
        "step=10": "“10” for “step”",
        "step=inf": "“inf” for “step”",
        f"seed={'a' * 25}": "aaa” for “seed”",
        "view=answers": "“answers” for “view”",
        "lessons=roc,rock": "“roc,rock” for “lessons”",
    }
    warnings = "(m, t, queries) => queries.map((query) => new m.Place(new URLSearchParams(query), t).warnings)"
    good, unknown, *found = run(
        "course/place",
        warnings,
        ["lesson=roc&cases=n0.25,p-3,p1e1&seed=Week 3.1", "lesson=x", *map("lesson=roc&".__add__, faults)],
    )
    assert (good, len(unknown)) == ([], 1)
    assert [words for words, [warning] in zip(faults.values(), found, strict=True) if words not in warning] == []
