"""Find lines by pattern. Only the index's masked text is searched, so no pattern can probe a secret."""

import re
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.errors import UsageError
from lodemap.index.base.rows import FileInfo
from lodemap.index.storage.caveats import caveats_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import GrepHit, Results
from lodemap.workspace.path_filter import Scope

if TYPE_CHECKING:
    from lodemap.index.search import grep_patterns
else:
    grep_patterns = lazy.module("lodemap.index.search.grep_patterns")

MAX_PATTERN_LENGTH = 10_000
MAX_CONTEXT_LINES = 100
MAX_SECONDS = 30
SHOWN_LINE_LENGTH = 400

Finder = Callable[[int], int]
"""The offset of the first match in one text from the start of a line on, or -1."""

_KEPT_BYTES = 64_000_000
_SYNTAX = frozenset("\\.^$*+?()[]{}|")
_ESCAPE = r"\\Q.*?(?:\\E|$)|\[\^?\]?(?:\\.|[^\]\\])*+\]?|\\."


def grep(
    snapshot: Snapshot,
    pattern: str,
    *,
    literal: bool = False,
    ignore_case: bool = False,
    context: int = 0,
    scope: Scope | None = None,
    limit: int = 0,
) -> Results[GrepHit]:
    """The matching lines, source before tests and docs, then by path. A `limit` of 0 means all."""
    if not 0 <= context <= MAX_CONTEXT_LINES:
        raise UsageError(f"the context must be from 0 to {MAX_CONTEXT_LINES} lines")
    finder_for = _finders(pattern, literal, ignore_case)
    hits: Results[GrepHit] = Results()
    deadline = time.monotonic() + MAX_SECONDS
    for info, text in _texts(snapshot, scope):
        if offsets := list(_first_match_of_each_line(finder_for(text), text)):
            hits.total += len(offsets)
            hits += islice(
                _hits(snapshot, info.path, text, offsets, context), limit - len(hits) if limit else None
            )
        if time.monotonic() > deadline:
            raise UsageError(
                f"the search passed its limit of {MAX_SECONDS} s: narrow the pattern or the paths"
            )
    hits.note = "; ".join(caveats_of(snapshot, (hit.path for hit in hits)))
    return hits


def _texts(snapshot: Snapshot, scope: Scope | None) -> Iterable[tuple[FileInfo, bytes]]:
    """The text of each file in scope. Decompression dominates, so a second search caches the texts."""
    files = snapshot.memoised(
        "files by role", lambda: sorted(snapshot.files().values(), key=lambda info: info.role)
    )
    if scope:
        return snapshot.texts(info for info in files if scope.admits(info.path, info.language))
    if snapshot.memo.get("searched") and sum(info.size for info in files) <= _KEPT_BYTES:
        return snapshot.memoised("texts", lambda: list(snapshot.texts(files)))
    snapshot.memo["searched"] = True
    return snapshot.texts(files)


def _finders(pattern: str, literal: bool, ignore_case: bool) -> Callable[[bytes], Finder]:
    if not 0 < len(pattern) <= MAX_PATTERN_LENGTH:
        raise UsageError(f"give a pattern of 1 to {MAX_PATTERN_LENGTH:,} characters")
    escapes = [] if literal else re.findall(_ESCAPE, pattern)
    # `\C` is any byte, a line end too, so that each line's search could run to the end of the file.
    if "\n" in pattern or r"\n" in escapes or r"\C" in escapes:
        raise UsageError(r"a pattern matches within one line, so it cannot hold a line break, \n or \C")
    literal = literal or _SYNTAX.isdisjoint(pattern)
    if literal and not ignore_case:
        needle = pattern.encode(errors="replace")
        return lambda text: partial(text.find, needle)
    return grep_patterns.Pattern(pattern, literal=literal, ignore_case=ignore_case).finder


def _first_match_of_each_line(find: Finder, text: bytes) -> Iterator[int]:
    offset = find(0)
    while offset >= 0:
        line_end = text.find(b"\n", offset)
        if line_end < 0:
            if text[-1:] not in b"\n":  # No line follows the last line break.
                yield offset
            return
        yield offset
        offset = find(line_end + 1)


def _hits(snapshot: Snapshot, path: str, text: bytes, offsets: list[int], context: int) -> Iterator[GrepHit]:
    lines = text.removesuffix(b"\n").split(b"\n")
    definitions = snapshot.definitions(path)
    row = counted = 0
    for offset in offsets:
        row, counted = row + text.count(b"\n", counted, offset), offset
        ordinal = snapshot.enclosing(path, row + 1)
        yield GrepHit(
            path,
            row + 1,
            _shown(lines[row], offset - text.rfind(b"\n", 0, offset) - 1),
            "" if ordinal is None else definitions[ordinal].qualified_name,
            tuple(map(_shown, lines[max(0, row - context) : row])),
            tuple(map(_shown, lines[row + 1 : row + 1 + context])),
        )


def _shown(line: bytes, offset: int = 0) -> str:
    """A long line is cut to the part around `offset`, with a mark at each cut."""
    text = line.decode()
    if len(text) <= SHOWN_LINE_LENGTH:
        return text
    start = max(0, len(line[:offset].decode(errors="ignore")) - SHOWN_LINE_LENGTH // 4)
    end = start + SHOWN_LINE_LENGTH
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
