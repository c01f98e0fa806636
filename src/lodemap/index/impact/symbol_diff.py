"""Find the symbols that an edit changed. They are compared by name and text, so a move is not a change."""

import contextlib
from collections import defaultdict
from typing import NamedTuple

from lodemap.index.resolve.file.unit import Unit
from lodemap.index.resolve.resolver import resolver_of
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import ImportFact
from lodemap.workspace.mask_text import MASK
from lodemap.workspace.text import decode, read_file

_TOP_LEVEL = ""


class FileChange(NamedTuple):
    changed: list[int]
    """The symbols that are new or different, as ordinals in the current file."""
    removed: list[int]
    """The symbols that were removed, as ordinals in the earlier file."""
    concerns_importers: bool
    """Whether an import was removed, or the code outside all symbols changed."""


def compare(before: Snapshot, now: Snapshot, path: str, earlier: bytes, max_bytes: int) -> FileChange | None:
    """Compare a file with its `earlier` bytes, which `before` indexes. None means that it is unchanged."""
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
    """The ordinal of each qualified name in a file. Overloads share a name, and count as one symbol."""
    definitions = snapshot.definitions(path) if snapshot.has(path) else []
    numbered = ((definition.qualified_name, ordinal) for ordinal, definition in enumerate(definitions))
    return snapshot.memoised((ordinals_by_name, path), lambda: dict(numbered))


def _unmasked(lines: list[str], data: bytes) -> list[str]:
    """The lines with their secrets in clear, cut or padded to the indexed length in case the file changed."""
    clear = decode(data).split("\n")
    return clear[: len(lines)] + lines[len(clear) :]


def _own_lines(snapshot: Snapshot, path: str, lines: list[str]) -> dict[str, list[str]]:
    """The lines of each symbol, without its members'. `_TOP_LEVEL` gets the rest, except for imports."""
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
    unit = resolver_of(snapshot).program.parsed(path)
    import_lines = _import_lines(unit) if unit else set()
    group_lines = unit.language.import_group_lines if unit else ()
    for number, (line, owner) in enumerate(zip(lines, owners, strict=False), 1):
        is_import = number in import_lines or line.strip() in group_lines
        if line.strip() and (owner != _TOP_LEVEL or not is_import):
            own[owner].append(line)
    return own


def _import_lines(unit: Unit) -> set[int]:
    spans = {(fact.line, unit.line(fact.end)) for fact in unit.imports}
    return {line for first, last in spans for line in range(first, last + 1)}


def _imports(snapshot: Snapshot, path: str) -> set[tuple[str, str, str]]:
    facts = map(ImportFact._make, snapshot.imports(path) if snapshot.has(path) else ())
    return {(fact.module, fact.member, fact.alias) for fact in facts}
