"""Read from a file's text which call an expression is an argument of, and what a function takes."""

import re

from lodemap.index.resolve.file.notation import ARGUMENTS_START, closing, spans
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.unit import Unit

# A call must start within this many bytes before its argument.
_REACH = 400
_MAX_SIGNATURE = 4000
# The second bracket is that of a function inside a wrapper, as in `f = memo((props) => ...)`.
_PARAMETERS_START = re.compile(r"[^(]*\((?:\s*(?:async\s*)?(?:function\b[^(]*)?\()?")
_BEFORE_TYPE = re.compile(r"[\w$\s]*\??\s*:")


def call_around(unit: Unit, offset: int) -> tuple[Site, int] | None:
    """The call that has an argument starting at an offset, and the position of that argument."""
    if not unit.source[max(offset - _REACH, 0) : offset].rstrip().endswith((b"(", b",")):
        return None
    for site in reversed(list(unit.sites.between(offset - _REACH, offset))):
        between = unit.text(site.end, offset) if site.is_call else ""
        opener = ARGUMENTS_START.match(between)
        if opener and closing(f"{between})", opener.end() - 1) == len(between) + 1:
            return site, len(spans(between[opener.end() :]))
    return None


def call_before(unit: Unit, offset: int) -> Site | None:
    """The call that a block at an offset follows, and is the last argument of."""
    sites = unit.sites.between(offset - _REACH, offset) if unit.language.trailing_blocks else ()
    for site in reversed([each for each in sites if each.is_call]):
        between = unit.text(site.end, offset).rstrip(" ")
        opener = ARGUMENTS_START.match(between)
        if not between or (opener and closing(between, opener.end() - 1) == len(between)):
            return site
    return None


def parameter_type(unit: Unit, function: int, place: int) -> tuple[str, int] | None:
    """The type after the colon of a parameter, and an offset from which to look up its names.

    The text is read because a parameter that is a pattern, as in `({ a }: Options)`, has no binding.
    """
    start = unit.name_start(function)
    text = unit.text(start, min(start + _MAX_SIGNATURE, unit.own_scopes[function].end))
    opener = _PARAMETERS_START.match(text)
    if not opener or not (end := closing(text, opener.end() - 1)):
        return None
    inside = text[opener.end() : end - 1]
    for first, last in spans(inside)[place : place + 1]:
        parameter = inside[first:last].strip()
        if before := _BEFORE_TYPE.match(parameter, closing(parameter, 0) if parameter[0] == "{" else 0):
            return parameter[before.end() :], start + len(opener[0].encode())
    return None
