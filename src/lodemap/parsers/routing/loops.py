"""Give the variables of a loop the values that they take from a list or a map that is written out."""

import re
from collections.abc import Iterator

from lodemap.parsers.routing.syntax import Expression, Iteration, Loop

MAX_ITERATIONS = 500
_NAME = re.compile(r"[\w$]+")


def uses_variables(call: Expression, loop: Loop) -> bool:
    """Whether a call, or one around it in the loop, names a variable of the loop."""
    outermost = [call, *(each for each in call.around() if each.start > loop.start)][-1]
    return not set(_NAME.findall(loop.variables)).isdisjoint(_NAME.findall(outermost.text))


def collection_of(loop: Loop) -> Expression:
    """What a loop goes over, without a call such as `a.items()` or `Object.entries(a)`."""
    given = loop.collection
    if given.is_call and given.name in ("items", "entries"):
        return next(iter(given.items), given.receiver or given)
    return given


def iterations(loop: Loop, collection: Expression) -> Iterator[Iteration]:
    names = _NAME.findall(loop.variables)
    if collection.is_map:
        rows = [dict(zip(names, pair, strict=False)) for pair in collection.pairs if len(names) == 2]
    else:
        rows = [_bound(loop, names, item) for item in collection.items]
    for number, row in enumerate(rows[:MAX_ITERATIONS], 1):
        members = {text: value for name in row for text, value in _members(name, row[name])}
        yield Iteration(loop, number, row | members)


def _bound(loop: Loop, names: list[str], item: Expression) -> dict[str, Expression]:
    if "{" in loop.variables:
        return {name: item.options[name] for name in names if name in item.options}
    if loop.collection.code.syntax.index_first and not loop.variables.startswith("["):
        return dict.fromkeys(names[-1:], item)
    is_unpacked = item.is_list and not item.is_map and (len(names) > 1 or "[" in loop.variables)
    return dict(zip(names, item.items if is_unpacked else [item], strict=False))


def _members(name: str, value: Expression) -> Iterator[tuple[str, Expression]]:
    for key, member in value.options.items() if value.is_map else ():
        yield from ((text, member) for text in (f"{name}.{key}", f'{name}["{key}"]', f"{name}[:{key}]"))
