"""Runs of lines to show, and what it takes to make one readable."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition
from lodemap.workspace.paths import printable

_MAX_SIGNATURE_LINES = 8
_BRIDGED_LINES, _BRIDGED_BYTES = 2, 60
_BLANKS_ABOVE, _BLANKS_BELOW = 1, 2


class Excerpt(NamedTuple):
    path: str
    first: int
    last: int

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)

    def as_target(self, definition: Definition | None) -> str:
        """The lines as `show` takes them, and the name of what they hold."""
        name = f" {printable(definition.qualified_name)}" if definition else ""
        return f"{printable(self.path)}:{self.first}-{self.last}{name}"


def whole_of(path: str, definition: Definition) -> Excerpt:
    return Excerpt(path, definition.start_line, definition.end_line)


def signature_of(path: str, definition: Definition) -> Excerpt:
    """Of a very long signature, only the line with the name."""
    first, last = definition.name_line, definition.head_end_line
    return Excerpt(path, first, last if first < last < first + _MAX_SIGNATURE_LINES else first)


def definitions_around(snapshot: Snapshot, path: str, line: int) -> Iterator[Definition]:
    """Those that span a line and are named above it, innermost first."""
    definitions, ordinal = snapshot.definitions(path), snapshot.enclosing(path, line)
    while ordinal is not None and ordinal >= 0:
        if definitions[ordinal].name_line < line:
            yield definitions[ordinal]
        ordinal = definitions[ordinal].parent


def readable(snapshot: Snapshot, excerpt: Excerpt, in_sight: Container[int]) -> list[int]:
    """Its lines, the signatures above them, blank lines around them, and any tiny gap beside them."""
    path, lines = excerpt.path, snapshot.lines(excerpt.path)
    above = range(excerpt.first - 1, 0, -1)
    below = range(excerpt.last + 1, len(lines) + 1)
    numbers = {
        *excerpt.numbers,
        *_margin(lines, above, in_sight, _BLANKS_ABOVE),
        *_margin(lines, below, in_sight, _BLANKS_BELOW),
    }
    for definition in definitions_around(snapshot, path, excerpt.first):
        numbers.update(signature_of(path, definition).numbers)
    return sorted(number for number in numbers if number <= len(lines))


def _margin(lines: list[str], outward: range, in_sight: Container[int], most_blanks: int) -> range:
    size = 0
    for count, number in enumerate(outward[: _BRIDGED_LINES + 1]):
        if number in in_sight and size < _BRIDGED_BYTES:
            return outward[:count]
        size += len(lines[number - 1])
    blanks = outward[:most_blanks]
    return blanks[: next((count for count, n in enumerate(blanks) if lines[n - 1].strip()), None)]
