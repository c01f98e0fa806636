"""Linux's file events, read straight from the kernel's queue.

The kernel queues an event before the call that caused it returns, and reports an overflow. So one
non-blocking read proves that every earlier write has been seen, with no thread in between.
"""

import contextlib
import errno
import os
import re
import select
from collections.abc import Collection
from pathlib import Path

from inotify_simple import INotify, flags

from lodemap.workspace.paths import parent_of
from lodemap.workspace.watch.sync_cookie import CookieResponder
from lodemap.workspace.watch.watcher import Watcher, identity_of

_ENTRIES = int(flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO)
_CONTENT = int(flags.MODIFY | flags.ATTRIB | flags.CLOSE_WRITE)
_LOST = int(flags.DELETE_SELF | flags.MOVE_SELF | flags.IGNORED | flags.UNMOUNT)
_MASK = _ENTRIES | _CONTENT | int(flags.DELETE_SELF | flags.MOVE_SELF | flags.ONLYDIR | flags.DONT_FOLLOW)
_OVERFLOW, _IS_FOLDER = int(flags.Q_OVERFLOW), int(flags.ISDIR)
_BURST_SECONDS = 0.02
# Elsewhere (NFS, SMB, FUSE, 9p, virtiofs), another kernel can write without ours knowing.
_LOCAL = {
    "bcachefs",
    "btrfs",
    "ext2",
    "ext3",
    "ext4",
    "f2fs",
    "overlay",
    "ramfs",
    "rootfs",
    "tmpfs",
    "xfs",
    "zfs",
}


def silent_file_system(root: Path, mount_table: Path = Path("/proc/self/mounts")) -> str | None:
    """The type of a file system, at or below the root, whose events cannot be trusted."""
    try:
        rows = [line.split(b" ") for line in mount_table.read_bytes().splitlines()]
    except OSError:
        return "unknown"
    mounts = {Path(os.fsdecode(_unescaped(row[1]))): row[2].decode() for row in rows}
    holding = next((mounts[folder] for folder in (root, *root.parents) if folder in mounts), "unknown")
    kinds = [holding, *(kind for folder, kind in mounts.items() if root in folder.parents)]
    return next((kind for kind in kinds if kind not in _LOCAL), None)


def _unescaped(field: bytes) -> bytes:
    return re.sub(rb"\\([0-7]{3})", lambda octal: bytes([int(octal[1], 8)]), field)


class InotifyWatcher(Watcher):
    """Watches folder by folder, so an ignored tree costs nothing. It polls once the kernel's limit is hit."""

    def __init__(self, root: Path, asks: Path, poll_ms: int) -> None:
        super().__init__(poll_ms, "inotify_limit", "the limit on inotify watches is reached")
        self.mode = "file events"
        self._root = root
        self._root_identity: tuple[int, int] | None = None
        self._kernel = INotify(nonblocking=True)
        self._wake = os.eventfd(0, os.EFD_CLOEXEC)
        self._folder_of: dict[int, str] = {}
        self._watch_of: dict[str, int] = {}
        self._cookies = CookieResponder(asks)
        self._asks_watch = -1
        self._gaps = True

    def wait(self, seconds: float) -> None:
        if self.mode == self._polling_mode or not self._watch_of:
            super().wait(seconds)
            return
        poller = select.poll()
        for descriptor in (self._kernel.fileno(), self._wake):
            poller.register(descriptor, select.POLLIN)
        if poller.poll(seconds * 1000) and not self._cookies.is_asked():
            self.stopped.wait(_BURST_SECONDS)

    def drain(self) -> set[str] | None:
        touched: set[str] = set()
        complete = self._root_is_the_same() and self.mode != self._polling_mode
        for watch, mask, _, name in self._kernel.read(timeout=0):
            if mask & _OVERFLOW:
                complete = False
            elif watch == self._asks_watch:
                if mask & _LOST:
                    self._asks_watch, self._gaps = -1, True
                else:
                    self._cookies.note(name)
            elif (folder := self._folder_of.get(watch)) is not None:
                # A name that is not UTF-8 is known only as part of its folder.
                path = f"{folder}/{name}".lstrip("/") if name and _is_text(name) else folder
                touched.update((path, folder if name else parent_of(folder)))
                if mask & (_ENTRIES if path != folder else _LOST) and path in self._watch_of:
                    self._forget(path)
                elif mask & _IS_FOLDER:
                    self._gaps = True  # Its mode may have changed, so that it can now be watched.
        if not complete:
            self._forget("")
        return touched if complete else None

    def follow(self, folders: Collection[str]) -> list[str]:
        self._gaps = False
        if self.mode == self._polling_mode:
            return []
        for folder in self._watch_of.keys() - set(folders):
            self._remove(folder)
        new = [folder for folder in folders if folder not in self._watch_of]
        if self._asks_watch < 0:
            with contextlib.suppress(OSError):  # In a read-only cache, other processes sweep for themselves.
                self._asks_watch = self._kernel.add_watch(self._cookies.offer(), flags.CREATE)
        try:
            for folder in new:
                self._add(folder)
        except OSError:
            self.mode = self._polling_mode
            self._cookies.withdraw()
            self._forget("")
        return new

    def has_gaps(self) -> bool:
        return self._gaps and self.mode != self._polling_mode

    def caught_up(self) -> None:
        if self.mode != self._polling_mode:
            self._cookies.answer()

    def stop(self) -> None:
        super().stop()
        os.eventfd_write(self._wake, 1)

    def close(self) -> None:
        self._cookies.withdraw()
        self._kernel.close()
        os.close(self._wake)

    def _root_is_the_same(self) -> bool:
        """No event tells that a folder above the root was moved."""
        before, self._root_identity = self._root_identity, identity_of(self._root)
        return before is not None and before == self._root_identity

    def _add(self, folder: str) -> None:
        try:
            watch = self._kernel.add_watch(self._root / folder, _MASK)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.ENOMEM):
                raise
            return  # It is gone or unreadable, and its parent's watch reports when that changes.
        if watch in self._folder_of:  # It moved here after the last drain.
            del self._watch_of[self._folder_of[watch]]
        self._folder_of[watch], self._watch_of[folder] = folder, watch

    def _forget(self, top: str) -> None:
        """A watch follows its folder wherever that moves, so those at and below a changed name are void."""
        prefix = f"{top}/" if top else ""
        for folder in [folder for folder in self._watch_of if folder == top or folder.startswith(prefix)]:
            self._remove(folder)
        self._gaps = True

    def _remove(self, folder: str) -> None:
        watch = self._watch_of.pop(folder)
        del self._folder_of[watch]
        with contextlib.suppress(OSError):  # The kernel has already dropped the watch of a deleted folder.
            self._kernel.rm_watch(watch)


def _is_text(name: str) -> bool:
    return name.isascii() or name.encode(errors="replace").decode() == name
