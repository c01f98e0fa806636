"""Read the commits below `HEAD` with git's plumbing, which starts no program and fetches nothing."""

import contextlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from lodemap.workspace.git import GitError, git_folders, run_git
from lodemap.workspace.paths import enclosing_work_tree, name_of
from lodemap.workspace.text import read_file

_DIFF_TREE = ("diff-tree", "--stdin", "-r", "--root", "--always", "--relative", "--encoding=UTF-8")
_FIND_RENAMES = ("-M", "-l100")
_SKIP_LARGE_FILES = ("-c", "core.bigFileThreshold=200k")


class Change(NamedTuple):
    """A file's path before and after a commit. One of them is empty if it was added or deleted."""

    old: str
    new: str


class Commit(NamedTuple):
    message: str
    changes: list[Change]


def head_files(root: Path) -> list[Path]:
    """The files of which at least one changes whenever the history below `HEAD` does."""
    if (work_tree := enclosing_work_tree(root)) is None:
        return []
    own, shared = git_folders(work_tree)
    files = [own / "HEAD", own / "reftable/tables.list"]
    files += [shared / name for name in ("packed-refs", "shallow", "reftable/tables.list")]
    with contextlib.suppress(OSError):
        head = os.fsdecode(read_file(own / "HEAD", 1 << 16)).strip()
        if head.startswith("ref: ") and head.isprintable():
            files.append(shared / head.removeprefix("ref: "))
    return files


def recent_commits(root: Path, count: int) -> list[str]:
    """The latest commits that are not merges, newest first, each as its hash and its parent's.

    The pair names what a commit changed: its parent differs once a shallow clone is deepened.
    """
    listing = (
        "rev-list",
        "--no-merges",
        "--parents",
        "--ignore-missing",
        f"--max-count={count}",
        "HEAD",
        "--",
    )
    return run_git(root, *listing).decode().splitlines()


def is_partial_clone(root: Path) -> bool:
    keys = run_git(root, "config", "-z", "--name-only", "--list").split(b"\0")
    return any(key.endswith((b".promisor", b".partialclone")) for key in keys)


def read_commits(root: Path, commits: Sequence[str], *, has_blobs: bool) -> list[Commit]:
    """The message and changed files of each of `recent_commits`. Without blobs, no content is compared."""

    def read(batch: Sequence[str], renames: Sequence[str]) -> list[Commit]:
        options = ("-z", "--name-status", "--format=%H%x00%B", *renames)
        return _parse_commits(run_git(root, *_DIFF_TREE, *options, stdin=_lines(batch)), batch)

    def by_name(batch: Sequence[str]) -> list[Commit]:
        try:
            return read(batch, ["-M100%"])
        except GitError:  # The clone lacks trees as well.
            return [Commit("", []) for _ in batch]

    if not has_blobs:
        return by_name(commits)
    return _around_failures(commits, lambda batch: read(batch, _FIND_RENAMES), by_name)


def read_patches(root: Path, commits: Sequence[str]) -> list[bytes]:
    """Each commit's patch, with no lines of context; empty if the clone lacks one of its files."""

    def read(batch: Sequence[str]) -> list[bytes]:
        options = ("-p", "-U0", "--no-ext-diff", "--no-textconv", "--format=%x00%H", *_FIND_RENAMES)
        output = b"\n" + run_git(root, *_SKIP_LARGE_FILES, *_DIFF_TREE, *options, stdin=_lines(batch))
        patches = dict(part.partition(b"\n")[::2] for part in output.split(b"\n\0"))
        return [patches.get(commit.partition(" ")[0].encode(), b"") for commit in batch]

    return _around_failures(commits, read, lambda _: [b""])


def _around_failures[T](
    batch: Sequence[str],
    read: Callable[[Sequence[str]], list[T]],
    stand_in: Callable[[Sequence[str]], list[T]],
) -> list[T]:
    """Git stops at the first missing object, so the batch is halved until that commit stands alone."""
    try:
        return read(batch) if batch else []
    except GitError:
        if len(batch) == 1:
            return stand_in(batch)
    middle = len(batch) // 2
    return [
        each for half in (batch[:middle], batch[middle:]) for each in _around_failures(half, read, stand_in)
    ]


def _lines(commits: Sequence[str]) -> bytes:
    return "".join(f"{commit}\n" for commit in commits).encode()


def _parse_commits(output: bytes, commits: Sequence[str]) -> list[Commit]:
    """The fields are a hash, a message, and then a status and one or two paths for each file."""
    found: dict[str, Commit] = {}
    fields, changes = iter(output.split(b"\0")), list[Change]()
    for field in fields:
        status = field.strip().decode()
        if len(status) > len("R100"):
            changes = []
            found[status] = Commit(next(fields).decode(errors="replace"), changes)
        elif status:
            path = os.fsdecode(next(fields))
            new = os.fsdecode(next(fields)) if status[0] == "R" else path
            changes.append(Change("" if status == "A" else path, "" if status == "D" else new))
    listed = (found.get(commit.partition(" ")[0], Commit("", [])) for commit in commits)
    return [Commit(message, _with_moves(changes)) for message, changes in listed]


def _with_moves(changes: list[Change]) -> list[Change]:
    """A file that is deleted, while one of the same name is added elsewhere, has moved and been edited."""
    deleted: dict[str, list[str]] = {}
    for old, new in changes:
        if not new:
            deleted.setdefault(name_of(old), []).append(old)
    moved = []
    for old, new in changes:
        if new:
            sources = [] if old else deleted.get(name_of(new), [])
            moved.append(Change(sources.pop() if len(sources) == 1 else old, new))
    return moved + [Change(old, "") for paths in deleted.values() for old in paths]
