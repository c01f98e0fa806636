"""Walk back from the files on disk, one path at a time, and note each commit that changed the target.

Git lists the commits of a path with their hunks. Most hunks only shift the target's lines. An old version is
parsed only if a hunk comes near either end of the target, and other files only where it first appears.
"""

import os
from functools import lru_cache
from pathlib import Path

from lodemap.index.base.progress import check_cancelled
from lodemap.index.history.lineage import places
from lodemap.index.history.lineage.places import Place, Versions
from lodemap.index.search.unindexed import Parser
from lodemap.parsers.modules import shared_depth
from lodemap.workspace import file_log
from lodemap.workspace.diff import diff_since, read_blobs
from lodemap.workspace.file_log import Edit, Entry
from lodemap.workspace.git import run_git
from lodemap.workspace.paths import name_of, printable
from lodemap.workspace.text import read_file

MAX_COMMITS = 1000
"""Of the files that held the target."""
_MAX_COMPARISONS = 80
_MAX_OTHER_FILES, _MAX_OTHER_BYTES = 300, 1 << 20
_RENAMED_FILE = 0.5


class Walk:
    """A place of None stands for a whole file."""

    def __init__(self, folder: Path, parser: Parser) -> None:
        self.found: dict[str, tuple[Entry, str]] = {}
        """By hash, each commit with a note on what it did, unless it only edited the target."""
        self.paths: set[str] = set()
        self.is_cut = False
        self._folder, self._parser = folder, parser
        self._commits_left, self._comparisons_left = MAX_COMMITS, _MAX_COMPARISONS
        self._pending: list[tuple[str, str, Place | None]] = []
        self._blob = lru_cache(4)(lambda name: run_git(folder, "cat-file", "blob", name))

    def run(self, head: str, path: str, place: Place | None, current: bytes) -> None:
        """`current` is the text that `place` refers to. Raises `GitError` if the clone lacks an object."""
        if start := self._committed(head, path, place, current):
            self.follow(head, *start)

    def follow(self, head: str, path: str, place: Place | None) -> None:
        """`place` refers to the file as `head` has it. A whole file may have been deleted by then."""
        self._pending.append((head, path, place))
        for commit, name, where in self._pending:
            self._follow_path(commit, name, where)

    def _committed(
        self, head: str, path: str, place: Place | None, current: bytes
    ) -> tuple[str, Place | None] | None:
        """Where the target is at `HEAD`: edits on disk may have shifted, renamed or moved it."""
        blob = file_log.blob_at(self._folder, head, path)
        if blob and (not place or places.lines_of(self._blob(blob)) == places.lines_of(current)):
            return path, place
        if blob and place and not place.name:
            earlier = places.shifted(place, places.hunks_between(self._blob(blob), current))
            return (path, earlier) if earlier else None
        text = places.lines_at(current, place) if place else places.lines_of(current)
        own = [Versions(path, self._blob(blob), current)] if blob else []
        if place and (found := places.find_origin(self._parser, place, text, own, path)):
            return found
        versions = diff_since(self._folder, head, _MAX_OTHER_BYTES).versions
        others = [
            Versions(other, old, _on_disk(self._folder / other))
            for other in _nearest_first(path, [other for other in versions if other != path])
            if (old := versions[other])
        ]
        if place:
            return places.find_origin(self._parser, place, text, others, path) if place.name else None
        gone = [
            (places.similarity(places.lines_of(old), text), other) for other, old, new in others if not new
        ]
        return (max(gone)[1], None) if gone and max(gone)[0] >= _RENAMED_FILE else None

    def _follow_path(self, start: str, path: str, place: Place | None) -> None:
        check_cancelled()
        self.paths.add(path)
        entries = file_log.entries_of(self._folder, start, path, self._commits_left + 1)
        self.is_cut |= len(entries) > self._commits_left
        entries = entries[: self._commits_left]
        self._commits_left -= len(entries)
        # A place belongs to a version of the file, so branches and merges need no care.
        at = {file_log.blob_at(self._folder, start, path): place} if place else {}
        for edit in file_log.edits_of(self._folder, entries, path, with_hunks=bool(place)):
            if edit.old_blob and not (edit.new_blob or place):
                heir = file_log.earlier_path(self._folder, edit.parent, edit.entry.hash, path)
                self._note(edit, f"moved to {printable(heir)}" if heir else "deleted")
            if not edit.new_blob or (place and edit.new_blob not in at):
                continue
            if not place:
                self._note(edit, "" if edit.old_blob else self._file_origin(edit, path, None))
            elif earlier := self._step(edit, path, at[edit.new_blob]):
                at.setdefault(edit.old_blob, earlier)

    def _step(self, edit: Edit, path: str, place: Place) -> Place | None:
        """The target's place in the parent's version of the file, if it is there."""
        if edit.old_blob and (not place.name or places.is_plain(place, edit.hunks)):
            earlier = places.shifted(place, edit.hunks)
            if places.touching(place, edit.hunks):
                self._note(edit, "" if earlier else "added")
            return earlier
        if not place.name:
            self._note(edit, self._file_origin(edit, path, place))
            return None
        if not self._comparisons_left:
            self.is_cut = True
            return None
        self._comparisons_left -= 1
        new = self._blob(edit.new_blob)
        text = places.lines_at(new, place)
        own = [Versions(path, self._blob(edit.old_blob), new)] if edit.old_blob else []
        if found := places.find_origin(self._parser, place, text, own, path):
            if found[1].name != place.name:
                self._note(edit, f"renamed from {printable(found[1].name)}")
            elif places.lines_at(own[0].old, found[1]) != text:
                self._note(edit, "")
            return found[1]
        found = (
            edit.parent and places.find_origin(self._parser, place, text, self._others(edit, path), path)
        ) or None
        if found:
            self._pending.append((edit.parent, *found))
        self._note(edit, f"moved from {printable(f'{found[0]}:{found[1].name}')}" if found else "added")
        return None

    def _file_origin(self, edit: Edit, path: str, place: Place | None) -> str:
        """Go on in the file that this one was renamed from, if there is one; and say which it is."""
        if not edit.parent:
            return "added"
        source = file_log.earlier_path(self._folder, edit.entry.hash, edit.parent, path)
        if not source:  # Git misses a move with many edits, but the file keeps its name.
            changed = file_log.changed_blobs(self._folder, edit.entry.hash, edit.parent)
            gone = [
                other for other, (_, new) in changed.items() if not new and name_of(other) == name_of(path)
            ]
            source = gone[0] if len(gone) == 1 else ""
        if source and place:
            old = self._blob(file_log.blob_at(self._folder, edit.parent, source))
            place = places.shifted(place, places.hunks_between(old, self._blob(edit.new_blob)))
            source = source if place else ""
        if source:
            self._pending.append((edit.parent, source, place))
        return f"moved from {printable(source)}" if source else "added"

    def _others(self, edit: Edit, path: str) -> list[Versions]:
        """The other files that a commit edited or deleted; of very many, those likeliest to be the source."""
        changed = file_log.changed_blobs(self._folder, edit.entry.hash, edit.parent)
        paths = _nearest_first(path, [other for other in changed if other != path])
        data = read_blobs(
            self._folder, [blob for other in paths for blob in changed[other] if blob], _MAX_OTHER_BYTES
        )
        return [Versions(other, *(data.get(blob, b"") for blob in changed[other])) for other in paths]

    def _note(self, edit: Edit, note: str) -> None:
        if len(edit.entry.parents) < 2:
            self.found.setdefault(edit.entry.hash, (edit.entry, note))


def _nearest_first(path: str, others: list[str]) -> list[str]:
    name, suffix = name_of(path), os.path.splitext(path)[1]
    return sorted(
        others,
        key=lambda other: (name_of(other) != name, not other.endswith(suffix), -shared_depth(other, path)),
    )[:_MAX_OTHER_FILES]


def _on_disk(file: Path) -> bytes:
    try:
        return read_file(file, _MAX_OTHER_BYTES) if file.resolve() == file else b""
    except OSError:
        return b""
