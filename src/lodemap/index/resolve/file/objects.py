"""Read from a file's text how its values hand functions on: in objects, and through wrappers."""

import re
from collections.abc import Iterator
from itertools import islice

from lodemap.index.resolve.file.notation import Op, chain, split
from lodemap.index.resolve.file.occurrences import Site
from lodemap.index.resolve.file.types import ObjectLiteral
from lodemap.index.resolve.file.unit import Unit
from lodemap.parsers.uses import Binding, Role, Source

_MAX_WRAPPERS = 6
_DOTTED = re.compile(r"[\w$]+(?:\.[\w$]+)*")
_LAZY_IMPORT = re.compile(r"(?:async\s*)?\(\)\s*=>\s*import\(")
_ASSERTION = re.compile(r"(?<=\))\s+as\s[^()]*\Z")
_NEW_NAME = re.compile(rb" ?: ?([\w$]+)")


def own_object(unit: Unit, offset: int) -> ObjectLiteral | None:
    """What `this` is in a method of an object that is no symbol: the value that the method is written in.

    Methods at any depth count as members, as they do for the options of a Vue component.
    """
    if not unit.language.functions_construct:
        return None
    around = (scope for scope in unit.scopes.at(offset).outwards() if scope.ordinal >= 0)
    method = next((scope for scope in around if unit.definitions[scope.ordinal].kind == "method"), None)
    if not method or not method.parent:
        return None
    values = [(each.value_start, each.value_end) for each in islice(unit.bindings_around(method.start), 1)]
    values += unit.spans("result", max(method.parent.start, 0), method.start)[-1:]
    start, end = max((span for span in values if span[1] >= method.end), default=(0, 0))
    return ObjectLiteral(unit.path, start, end, True) if end else None


def passed_on(unit: Unit, binding: Binding) -> Site | None:
    """The use that a binding stands for: `f` in `{ g: f }`, `g = memo(f)` or `export default wrap(f)`."""
    if binding.source != Source.VALUE or not unit.language.wrappers:
        return None
    start, text = binding.value_start, _ASSERTION.sub("", unit.text(binding.value_start, binding.value_end))
    is_export = binding.role == Role.EXPORT
    if binding.role == Role.ENTRY:
        return _last_use(unit, start, text)
    for _ in range(_MAX_WRAPPERS):
        if not (argument := _wrapped_argument(unit, text, is_export)):
            return None
        start, text = start + len(text[: argument[0]].encode()), argument[1]
        if _DOTTED.fullmatch(text) or _LAZY_IMPORT.match(text):
            return _last_use(unit, start, text)
    return None


def _wrapped_argument(unit: Unit, text: str, is_export: bool) -> tuple[int, str] | None:
    """The position and the text of the function that a call wraps.

    Besides the known wrappers, a call that is curried or exported wraps a capitalised name: a component.
    """
    if not text.endswith(")") or not (
        is_export or ")(" in text or re.search(unit.language.wrappers, text[:100])
    ):
        return None
    steps = chain(text)
    if not steps or steps[-1].op is not Op.CALL or not (arguments := split(steps[-1].text)):
        return None
    callee = next(step.text for step in reversed(steps) if step.op is not Op.CALL)
    first = arguments[0]
    is_component = (is_export or steps[-2].op is Op.CALL) and (first[0].isupper() or first.endswith(")"))
    if not is_component and not re.fullmatch(unit.language.wrappers, callee):
        return None
    return text.find(first, len(text) - 1 - len(steps[-1].text)), first


def _last_use(unit: Unit, start: int, text: str) -> Site | None:
    sites = list(unit.sites.between(start, start + len(text.encode())))
    return sites[-1]._replace(key_of=None) if sites else None


def other_names(unit: Unit, site: Site) -> Iterator[Binding]:
    """The bindings that stand for a use, including `b` for the key `a` in `const { a: b } = c`."""
    if not unit.language.wrappers or site.is_call:
        return
    name = _NEW_NAME.match(unit.source, site.end) if site.key_of else None
    if name and (row := unit.declared_at(name.start(1))) is not None:
        yield unit.binding(row)
    # An entry may lie between, as in `A = lazy(() => import("a").then(m => ({ default: m.A })))`.
    for binding in islice(unit.bindings_around(site.start), 2):
        if (used := passed_on(unit, binding)) and used.start == site.start:
            yield binding
