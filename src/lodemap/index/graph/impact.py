"""What a change can reach: the users of what changed, then theirs, and the tests among them."""

import dataclasses
import os

from lodemap.index.graph.changes import compare, ordinals_by_name
from lodemap.index.graph.wave import Wave
from lodemap.index.targets import Target
from lodemap.index.view import View
from lodemap.records import Impact
from lodemap.workspace.config import load_settings


def impact(view: View, target: Target, depth: int) -> Impact:
    """Of a symbol with its members, of the symbols in some lines, or of a file."""
    path, definitions = target.path, view.definitions(target.path)
    named = [] if target.ordinal is None else [target.ordinal]
    inside = [
        ordinal
        for ordinal in ordinals_by_name(view, path).values()
        if target.start_line <= definitions[ordinal].name_line <= target.end_line
    ]
    if target.ordinal is None and (around := view.enclosing(path, target.start_line)) is not None:
        inside.insert(0, around)
    is_whole_file = target.ordinal is None and (target.start_line, target.end_line) == (
        1,
        len(view.lines(path)),
    )
    wave = Wave(view)
    wave.start(path, named or ([] if is_whole_file else inside), inside, concerns_importers=is_whole_file)
    return wave.spread(depth)


def impact_of_diff(view: View, revision: str, depth: int) -> Impact:
    """Of all that differs between a git revision and the disk."""
    from lodemap.index.earlier import EarlierView
    from lodemap.workspace.diff import diff_since

    max_bytes = load_settings(view.root).max_file_bytes
    diff = diff_since(view.root, revision, max_bytes)
    # A file that is on the disk but not in the index was left out on purpose.
    versions = {
        p: data for p, data in diff.versions.items() if view.has(p) or not os.path.lexists(view.root / p)
    }
    before = EarlierView(view, {path: data for path, data in versions.items() if data is not None})
    wave = Wave(view)
    for path, data in versions.items():
        if data is None or path not in before.restored:
            if view.has(path):
                wave.start(path, ordinals_by_name(view, path).values(), concerns_importers=True)
        elif change := compare(before, view, path, data, max_bytes):
            is_gone = not view.has(path)
            wave.start(path, change.changed, concerns_importers=change.concerns_importers and not is_gone)
            wave.start_from_removed(before, path, change.removed)
    reach = wave.spread(depth)
    return dataclasses.replace(reach, note="; ".join(filter(None, [*diff.notes, reach.note])))
