"""Reading the settings of build tools, which may be half edited or hold values of any shape."""

import glob
import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from lodemap import lazy
from lodemap.workspace.mask_text import MASK

if TYPE_CHECKING:
    from xml.etree import ElementTree

    import re2
    import yaml
else:
    ElementTree = lazy.module("xml.etree.ElementTree")
    re2 = lazy.module("re2")
    yaml = lazy.module("yaml")

type Table = dict[str, Any]

_BRACES = re.compile(r"\{([^{},]*,[^{}]*)\}")
_MAX_EXPANSIONS = 1000
_MAX_YAML_DEPTH = 100
MASK_IN_YAML = "\N{BULLET}" * len(MASK)
"""A masked secret in a loaded document. YAML would take the asterisks of the usual mask for an alias."""


def load_yaml(text: str) -> Table:
    """The mapping in a YAML document, with every scalar as a string. A `ValueError` says why it has none."""
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    text = re.sub(rf"(?<!\*){re.escape(MASK)}(?!\*)", MASK_IN_YAML, text)
    try:
        # libyaml builds nested values by recursion in C, which no limit of Python's would stop.
        depth = 0
        for event in yaml.parse(text, loader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if depth > _MAX_YAML_DEPTH:
                raise ValueError(f"it is nested more than {_MAX_YAML_DEPTH} deep")
        # GitLab puts a header in a document of its own, before the one that matters.
        return table_at([None, *yaml.load_all(text, loader)][-1])
    except yaml.YAMLError as error:
        raise ValueError(str(error)) from error


def load_xml(text: str) -> ElementTree.Element:
    """The root element of a document. A `ValueError` says why there is none. No entity is fetched."""
    try:
        return ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise ValueError(str(error)) from error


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
