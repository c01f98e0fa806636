"""Reading package.json and tsconfig.json, which may be broken or hold values of any shape."""

from collections.abc import Container, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from lodemap import lazy
from lodemap.parsers.jsonc import read_jsonc
from lodemap.parsers.manifests import load_yaml, table_at
from lodemap.parsers.tree import FileTree

if TYPE_CHECKING:
    import json5
else:
    json5 = lazy.module("json5")

# The JSON5 parser is slow, and real settings are far shorter.
_MAX_JSON5_LENGTH = 100_000


def read_object(tree: FileTree, path: str) -> dict[str, Any]:
    """The object in a JSON file that may have comments and trailing commas; empty if there is none.

    A file with other slips, such as single quotes or bare keys, is read as JSON5.
    """
    text = tree.text(path) if tree.has(path) else "{}"
    try:
        return read_jsonc(text)
    except ValueError, RecursionError:
        try:
            return table_at(json5.loads(text[:_MAX_JSON5_LENGTH]))
        except ValueError, RecursionError:
            return {}


def read_yaml(tree: FileTree, path: str) -> dict[str, Any]:
    """The mapping in a YAML file, with every scalar as a string; empty if there is none."""
    if not tree.has(path):
        return {}
    try:
        return load_yaml(tree.text(path))
    except ValueError:
        return {}


def strings(value: object, conditions: Container[str] | None = None) -> Iterator[str]:
    """Every string in a value, in order: one target, a list of them, or a tree of conditions."""
    pending = [value]
    while pending:
        match pending.pop():
            case str(text):
                yield text
            case list(items):
                pending += reversed(items)
            case dict(table):
                pending += [table[key] for key in reversed(table) if conditions is None or key in conditions]


def mapped(
    patterns: dict[str, Any], specifier: str, conditions: Container[str] | None = None
) -> Iterable[str]:
    """The targets of the exact key, or else of the `*` pattern with the longest prefix."""
    if specifier in patterns:
        return strings(patterns[specifier], conditions)
    for pattern in sorted(patterns, key=lambda pattern: (-pattern.find("*"), -len(pattern))):
        prefix, star, suffix = pattern.partition("*")
        if star and specifier.startswith(prefix) and specifier[len(prefix) :].endswith(suffix):
            middle = specifier[len(prefix) : len(specifier) - len(suffix)]
            return (target.replace("*", middle) for target in strings(patterns[pattern], conditions))
    return ()
