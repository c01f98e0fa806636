"""The source of targets: code of the tree, a key of its configuration, or code of an installed package."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.errors import AmbiguousError, NotFoundError, UsageError
from lodemap.index.search.targets import Target, find_target
from lodemap.index.search.unindexed import Parser
from lodemap.index.storage.caveats import file_caveat
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import BadTarget, Snippet
from lodemap.workspace.paths import printable

if TYPE_CHECKING:
    from lodemap.index.graph.accounting import keys
    from lodemap.index.search.installed import lookup
else:
    keys = lazy.module("lodemap.index.graph.accounting.keys")
    lookup = lazy.module("lodemap.index.search.installed.lookup")

MAX_TARGETS = 50
_INSTALLED_BYTES = 12_000
"""A library's class or module may run to thousands of lines, which nobody meant to ask for."""
_LINE_BYTES, _LONGEST_LINE, _LONGEST_ERROR = 7, 1000, 1500
_HEADING_BYTES, _REST_BYTES = 22, 32
"""What a heading with a note's brackets takes, and what a note on the rest does, each besides the path."""


def show(snapshot: Snapshot, parser: Parser, typed: str) -> Snippet:
    return _Shower(snapshot, parser).show(typed)


def show_many(
    snapshot: Snapshot, parser: Parser, targets: Sequence[str], max_bytes: int
) -> list[Snippet | BadTarget]:
    """An entry for each target. Short ones are whole, and the long ones share what is left of the budget."""
    if not 0 < len(targets) <= MAX_TARGETS:
        raise UsageError(f"name from 1 to {MAX_TARGETS} targets: symbols, path:symbol, path:10-40 or paths")
    entries = list(_Shower(snapshot, parser).each(targets))
    sizes = [_size(entry) for entry in entries]
    for position, index in enumerate(sorted(range(len(entries)), key=sizes.__getitem__)):
        entry, room = entries[index], max_bytes // (len(entries) - position)
        if sizes[index] > room:
            entries[index] = _cut(entry, room) if isinstance(entry, Snippet) else _shortened(entry, room)
        max_bytes -= _size(entries[index])
    if max_bytes < 0:
        raise UsageError(f"the budget is too small for {len(entries)} targets: raise it, or name fewer")
    return entries


def find_place(snapshot: Snapshot, typed: str, *others: Callable[[Snapshot, str], Target | None]) -> Target:
    """`find_target`; else the line that sets a key of the configuration; else what one of `others` finds."""
    try:
        return find_target(snapshot, typed)
    except NotFoundError as error:
        for find in (_key, *others):
            if target := find(snapshot, typed.strip()):
                return target
        raise _with_next_call(error) from None


class _Shower:
    def __init__(self, snapshot: Snapshot, parser: Parser) -> None:
        self._snapshot, self._parser = snapshot, parser

    def each(self, targets: Sequence[str]) -> Iterator[Snippet | BadTarget]:
        for typed in targets:
            try:
                yield self.show(typed)
            except (NotFoundError, AmbiguousError, UsageError) as error:
                yield _shortened(BadTarget(typed, str(error)), _LONGEST_ERROR)

    def show(self, typed: str) -> Snippet:
        snapshot, text = self._snapshot, typed.strip()
        try:
            target = find_target(snapshot, typed)
        except AmbiguousError:
            if installed := self._is_imported(text) and self._installed(text):
                return installed
            raise
        except NotFoundError as error:
            if installed := self._installed(text):
                return installed
            if not (key := _key(snapshot, text)):
                raise _with_advice(snapshot, text, error) from None
            target = key
        name = (
            "" if target.ordinal is None else snapshot.definitions(target.path)[target.ordinal].qualified_name
        )
        is_loose = bool(name) and not f".{name}".endswith(f".{text}")
        if installed := is_loose and self._is_imported(text) and self._installed(text):
            return installed
        path, _, first, last = target
        content = "\n".join(snapshot.lines(path)[first - 1 : last])
        return Snippet(path, first, last, content, file_caveat(snapshot, path))

    def _is_imported(self, text: str) -> bool:
        """Whether a name starts at a library, though it also matches, say, `get` in a folder `requests`."""
        return bool(re.fullmatch(r"\w+(?:\.\w+)+", text)) and any(lookup.imported_names(self._snapshot, text))

    def _installed(self, text: str) -> Snippet | None:
        found = lookup.show_installed(self._snapshot, self._parser, text)
        return _cut(found, _INSTALLED_BYTES) if found and _size(found) > _INSTALLED_BYTES else found


def _key(snapshot: Snapshot, text: str) -> Target | None:
    """Where a key is set, with what is nested in it; or else where it is read."""
    if not (uses := keys.key_uses(snapshot, text)):
        return None
    path, line = min(uses, key=lambda use: (use.kind != "set", not use.resolved, use.path, use.line))[:2]
    lines, last = snapshot.lines(path), line
    indent = len(lines[line - 1]) - len(lines[line - 1].lstrip())
    while last < len(lines) and lines[last].strip() and not lines[last][: indent + 1].strip():
        last += 1
    return Target(path, None, line, last)


def _with_advice(snapshot: Snapshot, text: str, error: NotFoundError) -> NotFoundError:
    is_name = text.isprintable() and not os.path.lexists(snapshot.root / text.partition(":")[0])
    if not (imported := next(lookup.imported_names(snapshot, text), None) if is_name else None):
        return _with_next_call(error)
    return NotFoundError(
        f"{text} is from {printable(imported[0])}, whose source is not inside the root; refs {text} lists its"
        " uses, and dependency_folders in the user's own settings opens other folders"
    )


def _with_next_call(error: NotFoundError) -> NotFoundError:
    return error if ";" in str(error) else NotFoundError(f"{error}; try search or grep")


def _line_sizes(snippet: Snippet) -> list[int]:
    """As printed: behind its number."""
    return [len(line.encode()) + _LINE_BYTES for line in snippet.content.split("\n")]


def _size(entry: Snippet | BadTarget) -> int:
    if isinstance(entry, BadTarget):
        return len(f"[{entry.error}]\n".encode(errors="replace"))
    return sum(_line_sizes(entry)) + _frame_size(entry)


def _frame_size(snippet: Snippet) -> int:
    return len((printable(snippet.path) + snippet.note).encode()) + _HEADING_BYTES


def _cut(snippet: Snippet, room: int) -> Snippet:
    """Its first lines, or the start of its first, and a note that gives the rest as a target."""
    room -= _frame_size(snippet) + len(printable(snippet.path).encode()) + _REST_BYTES
    lines = snippet.content.split("\n")
    count = sum(total <= room for total in accumulate(_line_sizes(snippet)))
    start = (
        lines[0]
        .encode()[: max(0, min(room - _LINE_BYTES - len("…".encode()), _LONGEST_LINE))]
        .decode(errors="ignore")
    )
    following = snippet.start_line + count
    note, _, earlier = snippet.note.partition("the rest is ")
    end = earlier.rpartition("-")[2] or snippet.end_line
    notes = (note.removesuffix("; "), f"the rest is {printable(snippet.path)}:{following}-{end}")
    return replace(
        snippet,
        end_line=max(snippet.start_line, following - 1),
        content="\n".join(lines[:count]) if count else f"{start}…",
        note="; ".join(filter(None, notes)),
    )


def _shortened(entry: BadTarget, room: int) -> BadTarget:
    data = entry.error.encode(errors="replace")
    error = data.decode() if len(data) <= room else data[: max(0, room - 6)].decode(errors="ignore") + "…"
    return BadTarget(entry.target[:_LONGEST_ERROR], error)
