"""Learn that files changed. Events are hints: only a watcher that provably missed none spares the sweep."""

import os
import threading
from collections.abc import Collection
from pathlib import Path

from lodemap.records import PollingCause


class Watcher:
    """Polling: it wakes at intervals, and leaves every question to the sweep."""

    def __init__(self, poll_ms: int, cause: PollingCause, why: str) -> None:
        self.mode = self._polling_mode = f"polling every {poll_ms} ms ({why})"
        self._cause = cause
        self.stopped = threading.Event()
        self._interval = poll_ms / 1000

    @property
    def polling_cause(self) -> PollingCause:
        """Why the watcher is polling; empty while it receives file events."""
        return self._cause if self.mode == self._polling_mode else ""

    def wait(self, seconds: float) -> None:
        """Block until something may have changed, until `stop`, or for at most so many seconds."""
        self.stopped.wait(min(self._interval, seconds))

    def drain(self) -> set[str] | None:
        """Every path touched since the last call; None if some may be missing."""
        return None

    def follow(self, folders: Collection[str]) -> list[str]:
        """Watch exactly these folders. Returns those whose changes may have gone unseen until now."""
        return []

    def has_gaps(self) -> bool:
        """Whether watches were lost, so that `follow` is due."""
        return False

    def caught_up(self) -> None:
        """All that was drained is now in the index."""

    def stop(self) -> None:
        self.stopped.set()

    def close(self) -> None:
        """Free resources, once no thread waits."""


def identity_of(folder: Path) -> tuple[int, int] | None:
    """The device and inode, which differ once another folder has taken the name; None if there is none."""
    try:
        info = os.stat(folder)
    except OSError:
        return None
    return info.st_dev, info.st_ino
