"""Choose the best watcher that works on this system and for this root."""

from pathlib import Path
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.workspace import platforms
from lodemap.workspace.config import Settings
from lodemap.workspace.watch.watcher import Watcher

if TYPE_CHECKING:
    from lodemap.workspace.watch import inotify, recursive
else:
    inotify = lazy.module("lodemap.workspace.watch.inotify")
    recursive = lazy.module("lodemap.workspace.watch.recursive")


def start_watcher(root: Path, asks: Path, settings: Settings) -> Watcher:
    """`asks` is the folder in which other processes leave sync cookies."""
    if settings.watch == "poll":
        return Watcher(settings.poll_ms, "settings", "as the settings ask")
    if not platforms.HAS_INOTIFY:
        try:
            return recursive.RecursiveWatcher(root, settings.poll_ms)
        except ImportError as error:
            return Watcher(settings.poll_ms, "events_failed", f"watchfiles does not load: {error}")
    if kind := inotify.silent_file_system(root):
        return Watcher(settings.poll_ms, "mount", f"a {kind} mount does not report every change")
    try:
        return inotify.InotifyWatcher(root, asks, settings.poll_ms)
    except OSError as error:
        return Watcher(settings.poll_ms, "inotify_limit", f"inotify: {error.strerror}")
