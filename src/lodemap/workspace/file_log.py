"""Read the commits that changed one file, with git's plumbing, which starts no program and fetches nothing.

A path is given to git as literal text, and every revision here is `HEAD` or a hash that git itself printed.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lodemap.workspace.commits import recent_commits
from lodemap.workspace.git import GitError, run_git

_DIFF_TREE = ("--literal-pathspecs", "diff-tree", "--stdin", "-r", "--root", "--relative")
_FIELDS = "%H%x00%P%x00%at%x00%as%x00%an%x00%B%x00"
_BLOBS = re.compile(rb"^:(\d+) (\d+) (\w+) (\w+) ", re.MULTILINE)
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


class Entry(NamedTuple):
    """A commit. Its text is not masked yet."""

    hash: str
    parents: tuple[str, ...]
    time: int
    date: str
    author: str
    message: str


class Hunk(NamedTuple):
    """The numbers of the lines that were replaced, and of those that replace them. Either may be empty."""

    old: range
    new: range


class Edit(NamedTuple):
    """How a commit's version of a file differs from one parent's. A version that is absent has no blob."""

    entry: Entry
    parent: str
    old_blob: str
    new_blob: str
    hunks: list[Hunk]


def head_commit(root: Path) -> str:
    """Empty before the first commit."""
    return run_git(root, "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--").decode().strip()


def blob_at(root: Path, commit: str, path: str) -> str:
    """Empty if the commit has no such file."""
    listing = run_git(root, "--literal-pathspecs", "ls-tree", "-z", commit, "--", path).split()
    return listing[2].decode() if listing[1:2] == [b"blob"] else ""


def was_deleted(root: Path, path: str, most: int) -> bool:
    """Whether one of the `most` latest commits deleted a file."""
    options = ("-z", "--name-only", "--no-commit-id", "--no-renames", "--diff-filter=D")
    commits = "".join(f"{each}\n" for each in recent_commits(root, most)).encode()
    return os.fsencode(path) in run_git(root, *_DIFF_TREE, *options, "--", path, stdin=commits).split(b"\0")


def entries_of(root: Path, start: str, path: str, most: int) -> list[Entry]:
    """The commits from `start` that changed a path, newest first, down to the one that added it."""
    options = ("--remove-empty", f"--max-count={most}", "--encoding=UTF-8", f"--format={_FIELDS}")
    output = run_git(root, "--literal-pathspecs", "rev-list", *options, start, "--", path)
    fields = iter(output.decode(errors="replace").split("\0")[:-1])
    return [
        Entry(name.split()[-1], tuple(parents.split()), int(time or 0), date, author, message)
        for name, parents, time, date, author, message in zip(*[fields] * 6, strict=True)
    ]


def edits_of(root: Path, entries: Sequence[Entry], path: str, *, with_hunks: bool) -> list[Edit]:
    """An edit for each entry and each of its parents. Hunks need the blobs, and raise `GitError` without."""
    pairs = [(entry, parent) for entry in entries for parent in entry.parents or ("",)]
    patch = ("-p", "-U0", "--text", "--no-ext-diff", "--no-textconv") if with_hunks else ()
    output = run_git(
        root,
        *_DIFF_TREE,
        *("--always", "--raw", "--no-abbrev", "--no-renames", "--format=%x00", *patch, "--", path),
        stdin="".join(f"{entry.hash} {parent}".strip() + "\n" for entry, parent in pairs).encode(),
    )
    edits = []
    for (entry, parent), part in zip(pairs, (b"\n" + output).split(b"\n\0")[1:], strict=False):
        if found := _BLOBS.search(part):
            hunks = [Hunk(_lines(*each[:2]), _lines(*each[2:])) for each in _HUNK.findall(part)]
            edits.append(Edit(entry, parent, _blob(found[1], found[3]), _blob(found[2], found[4]), hunks))
    return edits


def changed_blobs(root: Path, commit: str, parent: str) -> dict[str, tuple[str, str]]:
    """The old and the new blob of each file that a commit edited or deleted."""
    options = ("-z", "--raw", "--no-abbrev", "--no-renames", "--no-commit-id", "--diff-filter=DM")
    fields = run_git(root, *_DIFF_TREE, *options, stdin=f"{commit} {parent}\n".encode()).split(b"\0")
    return {
        os.fsdecode(path): (_blob(found[1], found[3]), _blob(found[2], found[4]))
        for header, path in zip(fields[::2], fields[1::2], strict=False)
        if (found := _BLOBS.search(header))
    }


def earlier_path(root: Path, commit: str, parent: str, path: str) -> str:
    """The file that a commit renamed to `path`, if any. Without blobs, only an unedited one is found."""
    for similarity in ("-M", "-M100%"):
        options = ("-z", "--name-status", "--no-commit-id", "--diff-filter=R", similarity, "-l1000")
        try:
            output = run_git(root, *_DIFF_TREE, *options, stdin=f"{commit} {parent}\n".encode())
        except GitError:
            continue
        fields = os.fsdecode(output).split("\0")
        return dict(zip(fields[2::3], fields[1::3], strict=True)).get(path, "")
    return ""


def _blob(mode: bytes, name: bytes) -> str:
    return name.decode() if mode.startswith(b"100") else ""


def _lines(start: bytes, count: bytes) -> range:
    """Git numbers an empty side by the line before it. Here it starts at the line after."""
    first = int(start) + (count == b"0")
    return range(first, first + int(count or 1))
