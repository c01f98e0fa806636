"""What an edit did to a file's symbols. They are compared by name and text, so moving one changes nothing."""

import contextlib
from collections import defaultdict
from typing import NamedTuple

from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.mask_text import MASK
from lodemap.workspace.text import decode, read_file

_TOP_LEVEL = ""


class FileChange(NamedTuple):
    changed: list[int]
    """The ordinals, now, of the symbols that are new or different."""
    removed: list[int]
    """The ordinals, before, of those that are gone."""
    concerns_importers: bool
    """Whether an import went, or the code outside all symbols changed."""


def compare(before: Snapshot, now: Snapshot, path: str, earlier: bytes, max_bytes: int) -> FileChange | None:
    """How a file differs from its `earlier` bytes, which `before` shows; None if its text is the same."""
    old_lines, new_lines = before.lines(path), now.lines(path) if now.has(path) else []
    if new_lines and MASK in before.text(path) and MASK in now.text(path):
        # Two different secrets look the same once masked. The clear text is compared here, and never kept.
        with contextlib.suppress(OSError):
            current = read_file(now.root / path, max_bytes)
            old_lines, new_lines = _unmasked(old_lines, earlier), _unmasked(new_lines, current)
    if old_lines == new_lines:
        return None
    old, new = _own_lines(before, path, old_lines), _own_lines(now, path, new_lines)
    kept = ordinals_by_name(now, path)
    changed = [n for name, n in kept.items() if old.get(name) != new.get(name)]
    removed = [n for name, n in ordinals_by_name(before, path).items() if name not in kept]
    lost_import = not _imports(before, path) <= _imports(now, path)
    return FileChange(changed, removed, lost_import or old.get(_TOP_LEVEL) != new.get(_TOP_LEVEL))


def ordinals_by_name(snapshot: Snapshot, path: str) -> dict[str, int]:
    """Overloads share a qualified name, and count as one symbol."""
    definitions = snapshot.definitions(path) if snapshot.has(path) else []
    numbered = ((definition.qualified_name, ordinal) for ordinal, definition in enumerate(definitions))
    return snapshot.memoised((ordinals_by_name, path), lambda: dict(numbered))


def _unmasked(lines: list[str], data: bytes) -> list[str]:
    """As many lines as are indexed, even if the file has changed again since."""
    clear = decode(data).split("\n")
    return clear[: len(lines)] + lines[len(clear) :]


def _own_lines(snapshot: Snapshot, path: str, lines: list[str]) -> dict[str, list[str]]:
    """Each symbol's lines, without those of its members; under `_TOP_LEVEL`, all others but imports."""
    if not snapshot.has(path):
        return {}
    definitions = snapshot.definitions(path)
    owners = [_TOP_LEVEL] * len(lines)
    own: dict[str, list[str]] = defaultdict(list)
    for definition in definitions:
        first, last = definition.doc_line - 1, definition.end_line
        owners[first:last] = [definition.qualified_name] * (last - first)
        # Several symbols may share their first line.
        own[definition.qualified_name].append(lines[definition.name_line - 1])
    import_lines = _import_lines(snapshot, path)
    for number, (line, owner) in enumerate(zip(lines, owners, strict=False), 1):
        is_import = number in import_lines or line.strip() in ("import (", ")")
        if line.strip() and (owner != _TOP_LEVEL or not is_import):
            own[owner].append(line)
    return own


def _import_lines(snapshot: Snapshot, path: str) -> set[int]:
    unit = resolver_of(snapshot).parsed(path)
    spans = {(fact.line, unit.line(fact.end)) for fact in unit.imports} if unit else set()
    return {line for first, last in spans for line in range(first, last + 1)}


def _imports(snapshot: Snapshot, path: str) -> set[tuple[str, str, str]]:
    facts = map(ImportFact._make, snapshot.imports(path) if snapshot.has(path) else ())
    return {(fact.module, fact.member, fact.alias) for fact in facts}
