"""File events on macOS and Windows: one recursive watch on the root, through watchfiles.

A watch for each folder would block the renaming of its parents on Windows, and take quadratic time to set up
on macOS. Events arrive late and may be dropped, so they only start updates early, and questions still sweep.
"""

import os
import time
from collections.abc import Collection, Generator
from pathlib import Path

import watchfiles

from lodemap.workspace.watch.watcher import Watcher, identity_of

_TICK_MS = 200
"""How often a quiet watch returns to check the time and the root."""
_DEBOUNCE_MS = 500
_RETRY_SECONDS = 10.0

type Changes = set[tuple[watchfiles.Change, str]]


class RecursiveWatcher(Watcher):
    """Keeps its watch open between waits. After a failure it polls for a while, and then watches again."""

    def __init__(self, root: Path, poll_ms: int) -> None:
        super().__init__(poll_ms, "events_failed", "file events have failed")
        self.mode = self._watching_mode = "file events, and a sweep before each answer"
        self._root, self._root_identity = root, identity_of(root)
        self._folders: dict[str, str] = {}
        """The indexed folders, by absolute path."""
        self._events: Generator[Changes] | None = None
        self._retry_at = 0.0

    def wait(self, seconds: float) -> None:
        if self.stopped.is_set() or time.monotonic() < self._retry_at:
            super().wait(seconds)
            return
        try:
            if self._events is None:
                self._start()  # Earlier writes raised no event, so the caller has to look once more.
            else:
                self._wait_for_change(self._events, time.monotonic() + seconds)
        except OSError, RuntimeError:
            self.close()
            self.mode, self._retry_at = self._polling_mode, time.monotonic() + _RETRY_SECONDS

    def follow(self, folders: Collection[str]) -> list[str]:
        before, self._folders = self._folders, {str(self._root / folder): folder for folder in folders}
        return [folder for path, folder in self._folders.items() if path not in before] if before else []

    def close(self) -> None:
        if self._events is not None:
            self._events.close()
            self._events = None

    def _start(self) -> None:
        self._root_identity = identity_of(self._root)
        self._events = watchfiles.watch(
            self._root,
            watch_filter=None,
            debounce=_DEBOUNCE_MS,
            stop_event=self.stopped,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            raise_interrupt=False,
            ignore_permission_denied=True,
            # The environment must not make watchfiles poll ignored folders, or print on standard output.
            force_polling=False,
            debug=False,
        )
        next(self._events, None)
        self.mode = self._watching_mode

    def _wait_for_change(self, events: Generator[Changes], deadline: float) -> None:
        root_deleted = (watchfiles.Change.deleted, str(self._root))
        for changes in events:
            if root_deleted in changes or identity_of(self._root) != self._root_identity:
                break  # A watch stays with its folder, so another folder of this name needs a new one.
            if time.monotonic() >= deadline or any(self._matters(*change) for change in changes):
                return
        self.close()

    def _matters(self, change: watchfiles.Change, path: str) -> bool:
        """Whether it happened in an indexed folder, and not in one such as `.git` or `node_modules`."""
        # Windows also reports a write as a modification of the folder that holds the file.
        return os.path.dirname(path) in self._folders and not (
            change == watchfiles.Change.modified and os.path.isdir(path)
        )
