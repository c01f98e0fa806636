"""What it takes to make a run of lines readable."""

import re
from collections.abc import Container, Iterator

from lodemap.context_builder.evidence.candidates import Excerpt
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.facts import Definition

_MAX_SIGNATURE_LINES = 8
_BRIDGED_LINES, _BRIDGED_BYTES = 3, 60
_LINES_SEARCHED, _KEYS = 2000, 3
_KEY = re.compile(r"""\s*(?:- )?["']?([\w$./@-]{1,40})["']?\s*:\s*[{\[]?\s*$|\[+([\w.\- "]{1,60})\]+\s*$""")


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


def keys_around(snapshot: Snapshot, path: str, line: int) -> str:
    """In config, the keys or the section that a line is nested in, as in `jobs.build.steps`."""
    lines, keys = snapshot.lines(path), list[str]()
    if snapshot.definitions(path) or lines[line - 1].startswith("["):
        return ""
    indent = _indent(lines[line - 1])
    for text in reversed(lines[max(0, line - 1 - _LINES_SEARCHED) : line - 1]):
        if (is_outer := text.strip() and _indent(text) < indent) or text.startswith("["):
            key = _KEY.match(text[:200])
            keys += [key[1] or key[2]] if key else []
            if not is_outer:
                break
            indent = _indent(text)
    return ".".join(reversed(keys[:_KEYS]))


def readable(snapshot: Snapshot, excerpt: Excerpt, shown: Container[int]) -> list[int]:
    """Its lines, the signatures above them, and any tiny gap between those and the lines that are shown."""
    path, lines = excerpt.path, snapshot.lines(excerpt.path)
    numbers = {number for number in excerpt.numbers if number <= len(lines)}
    for definition in definitions_around(snapshot, path, excerpt.first):
        numbers.update(signature_of(path, definition).numbers)
    for outward in (range(excerpt.first - 1, 0, -1), range(excerpt.last + 1, len(lines) + 1)):
        size = 0
        for count, number in enumerate(outward[: _BRIDGED_LINES + 1]):
            if (number in shown or number in numbers) and size < _BRIDGED_BYTES:
                numbers.update(outward[:count])
                break
            size += len(lines[number - 1])
    return sorted(numbers)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
