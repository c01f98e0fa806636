"""Impact analysis: find the code that uses what changed, directly or not, and the tests to run."""

import dataclasses
import os
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.index.impact.symbol_diff import compare, ordinals_by_name
from lodemap.index.impact.traversal import Traversal
from lodemap.index.search.targets import Target
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Impact
from lodemap.workspace.config import load_settings

if TYPE_CHECKING:
    from lodemap.index.impact import revision_overlay
    from lodemap.workspace import diff
else:
    revision_overlay = lazy.module("lodemap.index.impact.revision_overlay")
    diff = lazy.module("lodemap.workspace.diff")


def impact(snapshot: Snapshot, target: Target, depth: int) -> Impact:
    """The impact of changing a symbol with its members, the symbols in some lines, or a whole file."""
    path, definitions = target.path, snapshot.definitions(target.path)
    named = [] if target.ordinal is None else [target.ordinal]
    inside = [
        ordinal
        for ordinal in ordinals_by_name(snapshot, path).values()
        if target.start_line <= definitions[ordinal].name_line <= target.end_line
    ]
    if target.ordinal is None and (around := snapshot.enclosing(path, target.start_line)) is not None:
        inside.insert(0, around)
    is_whole_file = target.ordinal is None and (target.start_line, target.end_line) == (
        1,
        len(snapshot.lines(path)),
    )
    traversal = Traversal(snapshot)
    traversal.start(
        path, named or ([] if is_whole_file else inside), inside, concerns_importers=is_whole_file
    )
    return traversal.spread(depth)


def impact_of_diff(snapshot: Snapshot, revision: str, depth: int) -> Impact:
    """The impact of all the differences between a git revision and the files on disk."""
    max_bytes = load_settings(snapshot.root).max_file_bytes
    changes = diff.diff_since(snapshot.root, revision, max_bytes)
    # A file that is on the disk but not in the index was left out on purpose.
    versions = {
        p: data
        for p, data in changes.versions.items()
        if snapshot.has(p) or not os.path.lexists(snapshot.root / p)
    }
    before = revision_overlay.RevisionOverlay(
        snapshot, {path: data for path, data in versions.items() if data is not None}
    )
    traversal = Traversal(snapshot)
    for path, data in versions.items():
        if data is None or path not in before.restored:
            if snapshot.has(path):
                traversal.start(path, ordinals_by_name(snapshot, path).values(), concerns_importers=True)
        elif change := compare(before, snapshot, path, data, max_bytes):
            is_gone = not snapshot.has(path)
            traversal.start(
                path, change.changed, concerns_importers=change.concerns_importers and not is_gone
            )
            traversal.start_from_removed(before, path, change.removed)
    reach = traversal.spread(depth)
    return dataclasses.replace(reach, note="; ".join(filter(None, [*changes.notes, reach.note])))
