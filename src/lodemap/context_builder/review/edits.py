"""What a diff did to each file: the lines, and the definitions that it changed, moved or removed."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from lodemap.context_builder.line_matching import match_lines
from lodemap.index.impact.impact import Changes
from lodemap.index.impact.symbol_diff import compare, ordinals_by_name
from lodemap.index.resolve.file.types import SymbolId
from lodemap.index.storage.snapshot import Snapshot
from lodemap.workspace.paths import name_of


@dataclass
class FileEdit:
    path: str
    earlier_path: str
    """Empty if the file is new, or its earlier text is not at hand."""
    lines: set[int]
    """Those that are new or different, other than blank ones."""
    gaps: set[int]
    """The lines below which some were deleted, with none in their place."""
    changed: dict[int, SymbolId | None] = field(default_factory=dict)
    """The ordinal of each new or changed definition, with its earlier self."""
    is_new: bool = False


class Edits(NamedTuple):
    files: list[FileEdit]
    deleted: list[str]
    removed: dict[SymbolId, SymbolId | None]
    """The definitions that left their file, each with the place that it moved to."""


def edits_of(now: Snapshot, changes: Changes, paths: Iterable[str]) -> Edits:
    before = changes.before
    changed: dict[str, list[int]] = {}
    removed: dict[SymbolId, SymbolId | None] = {}
    deleted = []
    for path in paths:
        if (data := changes.versions[path]) is None or path not in before.restored:
            changed |= {path: [*ordinals_by_name(now, path).values()]} if now.has(path) else {}
        elif change := compare(before, now, path, data, changes.max_bytes):
            removed |= dict.fromkeys(SymbolId(path, ordinal) for ordinal in change.removed)
            changed |= {path: change.changed} if now.has(path) else {}
            deleted += [] if now.has(path) else [path]
    leavers: dict[str, list[SymbolId]] = {}
    for symbol in removed:
        leavers.setdefault(before.definitions(symbol.path)[symbol.ordinal].qualified_name, []).append(symbol)
    renamed = dict(_renames(now, before, deleted, [path for path in changed if path not in before.restored]))
    files = []
    for path, ordinals in changed.items():
        edit = _with_lines(now, before, path, path if path in before.restored else renamed.get(path, ""))
        # Where git could not supply a text, a file with no earlier one need not be new.
        edit.is_new = not edit.earlier_path and not changes.notes
        kept = ordinals_by_name(before, path) if path in before.restored else {}
        for ordinal in _with_overloads(now, path, ordinals, edit):
            definition, symbol = now.definitions(path)[ordinal], SymbolId(path, ordinal)
            name = definition.qualified_name
            earlier = SymbolId(path, kept[name]) if name in kept else None
            if not earlier and (sources := leavers.get(name)):
                earlier = min(sources, key=lambda each: each.path != edit.earlier_path)
                removed[earlier] = symbol
                if _text(before, earlier) == _text(now, symbol):
                    edit.lines -= set(range(definition.doc_line, definition.end_line + 1))
                    continue
            edit.changed[ordinal] = earlier
        files.append(edit)
    return Edits(files, [path for path in deleted if path not in renamed.values()], removed)


def _renames(
    now: Snapshot, before: Snapshot, deleted: list[str], added: list[str]
) -> Iterator[tuple[str, str]]:
    """Each added file that has the text of a deleted one, or shares most of its lines with one."""
    by_text = {before.text(path): path for path in deleted}
    by_name = {name_of(path): path for path in deleted}
    by_line = {line: path for path in deleted for line in before.lines(path) if line.strip()}
    for path in added if deleted else ():
        source, lines = by_text.get(now.text(path)) or by_name.get(name_of(path)), now.lines(path)
        if source and 2 * len(match_lines(before.lines(source), lines)) >= len(lines):
            yield path, source
            continue
        own = {line for line in lines if line.strip()}
        for source, shared in Counter(by_line[line] for line in sorted(own) if line in by_line).most_common(
            1
        ):
            if 2 * shared > max(len(own), len({line for line in before.lines(source) if line.strip()})):
                yield path, source


def _with_lines(now: Snapshot, before: Snapshot, path: str, earlier_path: str) -> FileEdit:
    old, new = before.lines(earlier_path) if earlier_path else [], now.lines(path)
    matches = match_lines(old, new)
    lines = {number for number, line in enumerate(new, 1) if number not in matches and line.strip()}
    survivors, gaps, above = {then: number for number, then in matches.items()}, set[int](), 0
    for then, line in enumerate(old, 1):
        if then in survivors:
            above = survivors[then]
        elif line.strip() and (above + 1 in matches or above == len(new)):
            gaps.add(above)
    return FileEdit(path, earlier_path, lines, gaps)


def _with_overloads(now: Snapshot, path: str, ordinals: list[int], edit: FileEdit) -> Iterator[int]:
    """One ordinal stands for all the definitions of a name. This gives those of them that were touched."""
    definitions = now.definitions(path)
    groups: dict[str, list[int]] = {definitions[ordinal].qualified_name: [] for ordinal in ordinals}
    for ordinal, each in enumerate(definitions):
        groups.get(each.qualified_name, []).append(ordinal)
    marks = edit.lines | edit.gaps
    for group in groups.values():
        spans = {n: range(definitions[n].doc_line, definitions[n].end_line + 1) for n in group}
        yield from [n for n in group if not marks.isdisjoint(spans[n])] or group[-1:]


def _text(snapshot: Snapshot, symbol: SymbolId) -> list[str]:
    definition = snapshot.definitions(symbol.path)[symbol.ordinal]
    return snapshot.lines(symbol.path)[definition.doc_line - 1 : definition.end_line]
