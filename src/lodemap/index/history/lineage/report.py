"""The answer of `history`: the commits that shaped a target, and the files that they changed with it."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from lodemap.errors import NotFoundError
from lodemap.index.history.lineage.places import Place, place_of
from lodemap.index.history.lineage.walk import MAX_COMMITS, Walk
from lodemap.index.search.targets import Target
from lodemap.index.search.unindexed import Parser
from lodemap.index.storage.snapshot import Snapshot
from lodemap.records import Commit, History
from lodemap.workspace.commits import is_partial_clone, read_commits
from lodemap.workspace.diff import SHALLOW, is_shallow
from lodemap.workspace.file_log import Entry, blob_at, head_commit, was_deleted
from lodemap.workspace.git import GitError
from lodemap.workspace.masking import mask
from lodemap.workspace.paths import enclosing_work_tree, printable, relative_path

_SUBJECT, _BODY, _AUTHOR, _MASKED = 120, 160, 40, 8000
_NOT_PROSE = re.compile(r"(?im)^[\w-]+-(?:by|id|on):.*$|^-{3,}\s*$")
_COMMITS_COMPARED, _MOST_FILES_OF_A_COMMIT = 100, 60
_FILES, _LEAST_COMMITS, _LEAST_SHARE = 8, 2, 0.15


def history_of(snapshot: Snapshot, parser: Parser, target: Target, limit: int) -> History:
    path, root = target.path, snapshot.root
    if (work_tree := enclosing_work_tree((root / path).parent)) is None:
        raise GitError(f"{root} is not in a git repository, so it has no history: try show or refs instead")
    # A submodule has a history of its own.
    folder = work_tree if work_tree.is_relative_to(root) else root
    label, place = _label_and_place(snapshot, target)
    walk, notes = _walked(snapshot, parser, folder, path, place)
    found = sorted(walk.found.values(), key=lambda each: (each[1] == "added", -each[0].time))
    if found and not found[-1][0].parents and is_shallow(folder):
        found[-1] = (found[-1][0], "")
        notes.append(f"older commits are missing: {SHALLOW}")
    elif walk.is_cut:
        notes.append(f"older commits were not searched; `git log --follow` lists those of {printable(path)}")
    elif not found:
        notes.append("no commit holds it yet; context with diff shows uncommitted changes")
    listed = found[: limit - 1] + found[-1:] if 1 < limit < len(found) else found[: limit or None]
    files = _companions(snapshot, folder, [entry for entry, _ in found], walk.paths)
    commits = tuple(_commit(*each) for each in listed)
    return History(
        label, commits, tuple(each for each in files if each != path), len(found), "; ".join(notes)
    )


def deleted_file(snapshot: Snapshot, typed: str) -> Target | None:
    """A file that `HEAD` or a recent commit holds, and the disk does not."""
    root = snapshot.root
    with contextlib.suppress(GitError, NotFoundError):
        path = relative_path(root, typed)
        is_gone = re.search("[./]", path) and not os.path.lexists(root / path)
        if is_gone and (blob_at(root, "HEAD", path) or was_deleted(root, path, MAX_COMMITS)):
            return Target(path, None, 1, 0)
    return None


def _label_and_place(snapshot: Snapshot, target: Target) -> tuple[str, Place | None]:
    path, ordinal, first, last = target
    if ordinal is not None:
        definitions = snapshot.definitions(path)
        return f"{path}:{definitions[ordinal].qualified_name}", place_of(definitions[ordinal], definitions)
    if not last or (first, last) == (1, len(snapshot.lines(path))):
        return path, None
    return f"{path}:{first}-{last}", Place(first, last)


def _walked(
    snapshot: Snapshot, parser: Parser, folder: Path, path: str, place: Place | None
) -> tuple[Walk, list[str]]:
    inner, head = (snapshot.root / path).relative_to(folder).as_posix(), head_commit(folder)
    for wanted in dict.fromkeys((place, None)):
        walk = Walk(folder, parser)
        try:
            if not snapshot.has(path):
                walk.follow(head, inner, None)
            elif head:
                walk.run(head, inner, wanted, snapshot.text(path).encode())
        except GitError:
            if not is_partial_clone(folder):
                raise
        else:
            lack = "this partial clone lacks old versions of the file, so these are the whole file's commits"
            return walk, [f"{lack}; `git log -p` on it fetches them"] * (wanted != place)
    raise GitError("this partial clone lacks the folders of old commits: `git log` on the file fetches them")


def _commit(entry: Entry, note: str) -> Commit:
    subject, _, body = mask(entry.message[:_MASKED]).strip().partition("\n")
    author, body = _brief(mask(entry.author), _AUTHOR), _NOT_PROSE.sub("", body)
    return Commit(entry.hash, entry.date, author, _brief(subject, _SUBJECT), _brief(body, _BODY), note)


def _brief(text: str, length: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1]}…"


def _companions(snapshot: Snapshot, folder: Path, entries: Sequence[Entry], own: set[str]) -> list[str]:
    """The indexed files that the latest of these commits changed most often. A large one counts for less."""
    pairs = [" ".join((entry.hash, *entry.parents)) for entry in entries[:_COMMITS_COMPARED]]
    counts, weights, total = Counter[str](), dict[str, float](), 0.0
    renamed_to: dict[str, str] = {}
    for _, changes in read_commits(folder, pairs, has_blobs=False):
        if 0 < len(changes) <= _MOST_FILES_OF_A_COMMIT:
            total += len(changes) ** -0.5
            for path in (renamed_to.get(new, new) for _, new in changes if new and new not in own):
                counts[path] += 1
                weights[path] = weights.get(path, 0) + len(changes) ** -0.5
        renamed_to |= {old: renamed_to.get(new, new) for old, new in changes if old and new and old != new}
    usual = [
        path for path in counts if counts[path] >= _LEAST_COMMITS and weights[path] >= _LEAST_SHARE * total
    ]
    ranked = sorted(usual, key=lambda path: (-weights[path], path))
    paths = ((folder / path).relative_to(snapshot.root).as_posix() for path in ranked)
    return list(filter(snapshot.has, paths))[:_FILES]
