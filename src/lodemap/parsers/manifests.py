"""Reading the settings of build tools, which may be half edited or hold values of any shape."""

import glob
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import re2

type Table = dict[str, Any]

_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_MAX_EXPANSIONS = 1000


def table_at(value: object, *keys: str) -> Table:
    """The table under a path of keys, or an empty one."""
    for key in keys:
        value = table_at(value).get(key)
    return value if isinstance(value, dict) else {}


def text_at(value: object, *keys: str) -> str:
    """The string under a path of keys, or an empty one."""
    text = table_at(value, *keys[:-1]).get(keys[-1])
    return text if isinstance(text, str) else ""


def list_at(value: object, *keys: str) -> list[Any]:
    """The list under a path of keys. A single value counts as a list of one."""
    found = table_at(value, *keys[:-1]).get(keys[-1])
    return found if isinstance(found, list) else [] if found is None else [found]


def texts_at(value: object, *keys: str) -> list[str]:
    return [each for each in list_at(value, *keys) if isinstance(each, str)]


def glob_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """A test of whole paths against patterns with `*`, `**` and `{a,b}`, which runs in linear time."""
    options = re2.Options()
    options.log_errors = False
    expressions = []
    for plain in (each for pattern in patterns for each in _without_braces(pattern)):
        expression = glob.translate(plain, recursive=True, include_hidden=True, seps="/")
        try:
            expressions.append(re2.compile(expression.encode(errors="replace"), options))
        except re2.error:
            continue  # A malformed pattern matches nothing.
    return lambda path: any(each.match(path.encode(errors="replace")) for each in expressions)


def _without_braces(pattern: str) -> Iterator[str]:
    pending = [pattern]
    for _ in range(_MAX_EXPANSIONS):
        if not pending:
            return
        if group := _BRACES.search(current := pending.pop()):
            pending += [
                current[: group.start()] + each + current[group.end() :] for each in group[1].split(",")
            ]
        else:
            yield current
