"""List the keys of a configuration file, each with the keys that it is nested in.

The formats are scanned and not parsed, since a key's line is needed and many such files are templates.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Key(NamedTuple):
    line: int
    parts: tuple[str, ...]
    """From the outermost key to this one. A key that is written with dots gives several parts."""


_NAME = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[\w$@/][\w$@/.\-\[\]]*+)"""
_YAML_KEY = re.compile(rf"((?:[ \t]*+-(?=[ \t]))*+[ \t]*+)({_NAME})[ \t]*+:(?:\s++|$)(.*)")
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]*\s*(?:#.*)?$")
_SECTION = re.compile(r"\s*+\[\[?([^\[\]=,]++)\]\]?\s*+(?:[#;].*)?$")
_ASSIGNMENT = re.compile(rf"\s*+({_NAME}(?:\.{_NAME})*+)\s*+[=:]\s*+(.*)")
_STRING = r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?"""
_TOKEN = re.compile(
    rf"(?P<key>{_STRING}|[\w$-]++)(?P<sets>[ \t]*+(?::(?!:)|=>?))?|(?P<open>[{{\[(])|(?P<close>[}}\])])"
    r"|(?P<next>,)|(?://|#).*|/\*[\s\S]*?(?:\*/|\Z)"
)
_RETURNS_ARRAY = re.compile(r"^return\s*+(?:\[|array\s*+\()", re.MULTILINE)


def split_key(key: str) -> tuple[str, ...]:
    """The parts of `a.b`, `a:b` or `a[0].b`, without quotes and positions in lists."""
    return tuple(filter(None, (part.strip("\"' \t") for part in re.split(r"[.:]|\[\d*\]", key))))


def keys_of(layout: str, text: str) -> Iterator[Key]:
    """The keys of a file whose language has this `key_layout`, in source order."""
    return _SCANNERS[layout](text)


def _indented(text: str) -> Iterator[Key]:
    """YAML. The lines of a block scalar are text, whatever they look like."""
    parents: list[tuple[int, tuple[str, ...]]] = []
    scalar_indent = None
    for number, line in enumerate(text.split("\n"), 1):
        if scalar_indent is not None and not line[: scalar_indent + 1].strip():
            continue
        scalar_indent = None
        if line.startswith("---"):
            parents.clear()
        elif found := _YAML_KEY.match(line):
            indent, value = len(found[1]), found[3]
            while parents and parents[-1][0] >= indent:
                parents.pop()
            parts = (parents[-1][1] if parents else ()) + split_key(found[2])
            parents.append((indent, parts))
            yield from _with_inline_keys(Key(number, parts), value)
            scalar_indent = indent if _BLOCK_SCALAR.match(value) else None


def _sectioned(text: str) -> Iterator[Key]:
    """TOML, INI and Java's properties."""
    section: tuple[str, ...] = ()
    closing = ""
    for number, line in enumerate(text.split("\n"), 1):
        if closing:
            closing = "" if closing in line else closing
        elif found := _SECTION.match(line):
            section = split_key(found[1])
            yield Key(number, section)
        elif found := _ASSIGNMENT.match(line):
            yield from _with_inline_keys(Key(number, section + split_key(found[1])), found[2])
            closing = next((quotes for quotes in ('"""', "'''") if found[2].count(quotes) == 1), "")


def _with_inline_keys(key: Key, value: str) -> Iterator[Key]:
    yield key
    if value.startswith(("{", "[")):
        yield from (Key(key.line, key.parts + inner.parts) for inner in _bracketed(value))


def _bracketed(text: str, start: int = 0) -> Iterator[Key]:
    """JSON, and literals like it."""
    parents: list[tuple[str, ...]] = [()]
    current: tuple[str, ...] = ()
    line, counted = 1, 0
    for token in _TOKEN.finditer(text, start):
        if token["sets"]:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            current = parents[-1] + split_key(token["key"])
            yield Key(line, current)
        elif token["open"]:
            parents.append(current)
        elif token["close"] and len(parents) > 1:
            current = parents.pop()
        elif token["next"]:
            current = parents[-1]


def _returned_array(text: str) -> Iterator[Key]:
    """A PHP file that returns an array, as those of Laravel's `config/` and `lang/` do."""
    if found := _RETURNS_ARRAY.search(text):
        yield from _bracketed(text, found.start())


_SCANNERS: dict[str, Callable[[str], Iterator[Key]]] = {
    "indented": _indented,
    "sectioned": _sectioned,
    "bracketed": _bracketed,
    "returned_array": _returned_array,
}
