"""Sync cookies: a watching process confirms that the index is current, so a command can skip its sweep.

This needs inotify. The command drops a marker in a watched folder. The marker's event queues
behind those of all earlier writes, and the watching process removes the marker once it has indexed them.
"""

import contextlib
import fcntl
import os
import time
from pathlib import Path

PATIENCE_SECONDS = 0.1


class CookieResponder:
    """The live side. A shared lock on the folder shows that someone is there to ask."""

    def __init__(self, asks: Path) -> None:
        self._asks = asks
        self._lock: int | None = None
        self._markers: list[str] = []

    def offer(self) -> Path:
        self.withdraw()
        self._asks.mkdir(exist_ok=True)
        self._lock = os.open(self._asks, os.O_RDONLY)
        fcntl.flock(self._lock, fcntl.LOCK_SH)
        return self._asks

    def withdraw(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def is_asked(self) -> bool:
        with contextlib.suppress(OSError):
            return bool(os.listdir(self._asks))
        return False

    def note(self, marker: str) -> None:
        self._markers.append(marker)

    def answer(self) -> None:
        while self._markers:
            with contextlib.suppress(OSError):  # Another live process was quicker.
                # Renamed, not removed: a marker that `clean` deletes must not pass for an answer.
                os.rename(self._asks / self._markers[-1], self._asks.parent / self._markers[-1])
            self._markers.pop()


def is_confirmed_current(asks: Path) -> bool:
    """Whether a live process confirms, promptly, that the index holds every write up to now."""
    name = "ask-" + os.urandom(8).hex()
    marker, answer = asks / name, asks.parent / name
    try:
        if not _someone_is_live(asks):
            return False
        marker.touch()
        deadline = time.monotonic() + PATIENCE_SECONDS
        while marker.exists() and time.monotonic() < deadline:
            time.sleep(0.0002)
        marker.unlink(missing_ok=True)
        answer.unlink()
    except OSError:
        return False
    return True


def _someone_is_live(asks: Path) -> bool:
    descriptor = os.open(asks, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False
