"""Build the tables that say where a file uses names."""

from bisect import bisect_left

from lodemap.parsers.grammar import Captures, Span
from lodemap.parsers.uses import KeyForm

_KEY_FORMS = {"key": KeyForm.PLAIN, "key.shorthand": KeyForm.SHORTHAND, "key.member": KeyForm.MEMBER}


def read_keys(captures: Captures) -> dict[Span, tuple[int, int, int]]:
    """For each key: the range of what it is a member of, and its `KeyForm`."""
    found: dict[Span, tuple[int, int, int]] = {}
    for lead, _, matches in captures.groups:
        if lead in _KEY_FORMS:
            form = _KEY_FORMS[lead].value
            for match in matches:
                name, row = (
                    match[lead][0].byte_range,
                    (match["of"][0].start_byte, match["of"][-1].end_byte, form),
                )
                found[name] = min(found.get(name, row), row)
    return found


def captured_names(captures: Captures, keys: set[Span]) -> list[Span]:
    """The uses in a language whose queries capture each one."""
    return sorted(keys.union(set(captures.marks["reference"]).difference(captures.marks["ignore"])))


def ignored_ranges(captures: Captures, keys: set[Span]) -> list[Span]:
    """With `lexical_uses`: the ranges that hold no use. A name that is captured in one is cut out of it."""
    names = keys.union(captures.marks["reference"])
    ranges = {*captures.marks["ignore"], *captures.marks["comment"]}
    inner = sorted(names - ranges)
    if not inner:
        return sorted(ranges - names)
    found = []
    for start, end in ranges - names:
        for name in inner[bisect_left(inner, (start,)) : bisect_left(inner, (end,))]:
            found.append((start, name[0]))
            start = name[1]
        found.append((start, end))
    return sorted(found)
