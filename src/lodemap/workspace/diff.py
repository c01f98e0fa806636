"""Which files differ from a git revision, and what they held there."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from lodemap.errors import UsageError
from lodemap.workspace.git import GitError, run_git
from lodemap.workspace.paths import enclosing_work_tree

_FILE_MODE, _SUBMODULE_MODE = "100", "160000"
SHALLOW = "the clone is shallow, and `git fetch --unshallow` gets its history"


@dataclass(frozen=True, slots=True)
class Diff:
    versions: dict[str, bytes | None]
    """Each file that may have changed, with its earlier bytes. A renamed file counts under both its names.

    A new file has no bytes, nor has one that was too large or that the clone lacks.
    """
    notes: list[str]
    """What git could not supply, and how to get it."""


def diff_since(root: Path, revision: str, max_bytes: int) -> Diff:
    """All that differs between a revision and the disk, staged or not, in submodules too."""
    if enclosing_work_tree(root) is None:
        raise GitError(f"{root} is not in a git repository, so it has no diff: name a file or symbol instead")
    return _diff(root, _base(root, revision), max_bytes)


def _diff(root: Path, base: str, max_bytes: int) -> Diff:
    blobs = dict.fromkeys(_words(run_git(root, "ls-files", "-z", "--others", "--exclude-standard")), "")
    # Git lists a nested repository as a folder. If it was a submodule before, that entry replaces this one.
    nested = {path.removesuffix("/"): "" for path in blobs if path.endswith("/")}
    blobs = {path: blob for path, blob in blobs.items() if not path.endswith("/")}
    words = _compare(root, base)
    for header, path in zip(words[::2], words[1::2], strict=True):
        mode, _, blob, *_ = header.removeprefix(":").split()
        blobs[path] = blob if mode.startswith(_FILE_MODE) else ""
    present = _present(root, filter(None, blobs.values()))
    contents = _contents(root, present, max_bytes)
    versions = {path: contents.get(blob) for path, blob in blobs.items()}
    notes = []
    if missing := [path for path, blob in blobs.items() if blob and blob not in present]:
        # An empty file in the place of a deleted one still shows which files imported it.
        versions |= {path: b"" for path in missing if not os.path.lexists(root / path)}
        notes.append(
            f"this partial clone lacks the earlier text of {len(missing):,} of the files, so they count as"
            f" changed throughout; `git diff --stat {base[:12]}` fetches it"
        )
    for folder, commit in (nested | _submodules(root, base)).items():
        if (root / folder / ".git").exists() and (root / folder).resolve() == root / folder:
            inner = _submodule_diff(root / folder, commit, max_bytes)
            versions |= {f"{folder}/{path}": data for path, data in inner.versions.items()}
            notes += [f"in {folder}, {note}" for note in inner.notes]
    return Diff(dict(sorted(versions.items())), notes)


def read_blobs(root: Path, blobs: Iterable[str], max_bytes: int) -> dict[str, bytes]:
    """The bytes of those blobs that the clone holds, and that are not too large."""
    return _contents(root, _present(root, blobs), max_bytes)


def _submodule_diff(folder: Path, commit: str, max_bytes: int) -> Diff:
    """All of a submodule counts as new if it was not there, or if its clone lacks the earlier commit."""
    if commit and _present(folder, [commit], objects=False):
        return _diff(folder, commit, max_bytes)
    diff = _diff(folder, _empty_tree(folder), max_bytes)
    if commit:
        diff.notes.append(
            f"the clone lacks commit {commit[:12]}, so all files count as changed;"
            f" `git fetch origin {commit}` there fetches it"
        )
    return diff


def _compare(root: Path, base: str) -> list[str]:
    """A header and a path for each difference. This command neither converts text nor starts a program."""
    options = ("-z", "--raw", "--no-renames", "--relative", "--ignore-submodules=all")
    try:
        return _words(run_git(root, *_without_filters(root), "diff-index", *options, base, "--"))
    except GitError:
        if b"?" not in run_git(
            root, "rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print", base
        ):
            raise
        raise GitError(
            f"this partial clone lacks the folders of {base[:12]}: `git diff --stat {base[:12]}` fetches them"
        ) from None


def _words(answer: bytes) -> list[str]:
    return os.fsdecode(answer).split("\0")[:-1]


def _base(root: Path, revision: str) -> str:
    """The object to compare with. As in `git diff`, `main...` is where the branch left `main`."""
    name, dots, rest = revision.partition("..")
    if rest.removeprefix(".") not in ("", "HEAD"):
        raise UsageError(f"the diff always ends at the files on disk: name one revision, such as {name!r}")
    if revision.startswith("-") or not revision.isprintable():
        raise UsageError(f"{revision!r} is not a git revision: name a branch or a commit, such as HEAD")
    run_git(root, "rev-parse", "--git-dir")  # Lets a fault of git's own come out as itself.
    try:
        commit = _object(root, "rev-parse", "--verify", "--end-of-options", name + "^{commit}")
    except GitError:
        if revision == "HEAD":  # Before the first commit, every file is new.
            return _empty_tree(root)
        cure = _if_shallow(root) or "; name one that `git log --oneline` or `git branch -a` lists, or HEAD"
        raise UsageError(f"git knows no revision {name!r} here{cure}") from None
    if not (dots and rest.startswith(".")):
        return commit
    try:
        return _object(root, "merge-base", commit, "HEAD")
    except GitError:
        cure = _if_shallow(root) or f"; name {name!r} without the dots to compare with it directly"
        raise UsageError(f"{name!r} and HEAD have no commit in common{cure}") from None


def is_shallow(root: Path) -> bool:
    return _object(root, "rev-parse", "--is-shallow-repository") == "true"


def _if_shallow(root: Path) -> str:
    return f"; {SHALLOW}" if is_shallow(root) else ""


def _empty_tree(root: Path) -> str:
    return _object(root, "hash-object", "-t", "tree", "--stdin")


def _object(root: Path, *arguments: str) -> str:
    return run_git(root, *arguments).decode().strip()


def _without_filters(root: Path) -> list[str]:
    """Options that turn every filter off: git runs them on any file whose times leave a doubt."""
    keys = _words(run_git(root, "config", "-z", "--name-only", "--list"))
    filters = [key for key in keys if key.startswith("filter.")]
    if unnameable := next((key for key in filters if "=" in key), None):
        raise GitError(
            f"cannot turn off the git setting {unnameable!r}, which may start a program: rename it"
        )
    return [word for key in filters for word in ("-c", f"{key}=")]


def _present(root: Path, names: Iterable[str], *, objects: bool = True) -> set[str]:
    """Those of some blobs, or commits, that the clone holds. `cat-file` fails on one that it would fetch."""
    options = ["--objects"] * objects + ["--no-walk", "--missing=allow-any", "--ignore-missing", "--stdin"]
    return set(run_git(root, "rev-list", *options, stdin="\n".join(names).encode()).decode().split())


def _contents(root: Path, blobs: Iterable[str], max_bytes: int) -> dict[str, bytes]:
    listing = run_git(root, "cat-file", "--batch-check", stdin="\n".join(blobs).encode()).decode()
    found = [fields for line in listing.splitlines() if len(fields := line.split()) == 3]
    sizes = {blob: int(size) for blob, _, size in found if int(size) <= max_bytes}
    answer = run_git(root, "cat-file", "--batch", stdin="\n".join(sizes).encode())
    contents, position = {}, 0
    for blob, size in sizes.items():
        start = answer.index(b"\n", position) + 1
        contents[blob], position = answer[start : start + size], start + size + 1
    return contents


def _submodules(root: Path, base: str) -> dict[str, str]:
    """The submodules of then and now, each with the commit that `base` records for it, if any."""
    if not (root / ".gitmodules").exists():
        return {}
    now = _submodule_entries(run_git(root, "ls-files", "--stage", "-z"))
    then = _submodule_entries(run_git(root, "ls-tree", "-r", "-z", base))
    return dict.fromkeys(now, "") | {path: header[2] for path, header in then.items()}


def _submodule_entries(listing: bytes) -> dict[str, list[str]]:
    entries = (entry.split("\t", 1) for entry in _words(listing) if entry.startswith(_SUBMODULE_MODE))
    return {path: header.split() for header, path in entries}
