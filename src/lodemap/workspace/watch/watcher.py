"""Learn that files changed. Events are hints: only a watcher that provably missed none spares the sweep."""

import sys
import threading
from collections.abc import Collection
from pathlib import Path

from lodemap.workspace.config import Settings


class Watcher:
    """Polling: it wakes at intervals, and leaves every question to the sweep."""

    def __init__(self, poll_ms: int, why: str) -> None:
        self.mode = f"polling every {poll_ms} ms ({why})"
        self.stopped = threading.Event()
        self._interval = poll_ms / 1000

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


class PortableWatcher(Watcher):
    """Wakes on events from watchfiles. That may drop events in silence, so questions still sweep."""

    def __init__(self, root: Path, poll_ms: int) -> None:
        super().__init__(poll_ms, "file events are unavailable")
        self._polling_mode, self.mode = self.mode, "file events, and a sweep before each answer"
        self._root = root
        self._folders: list[Path] = []
        self._restart = threading.Event()

    def wait(self, seconds: float) -> None:
        import watchfiles

        self._restart.clear()
        if self.stopped.is_set() or not self._folders:
            super().wait(seconds)
            return
        events = watchfiles.watch(
            *self._folders,
            watch_filter=None,
            recursive=False,
            stop_event=self._restart,
            raise_interrupt=False,
            rust_timeout=max(1, round(seconds * 1000)),
            yield_on_timeout=True,
        )
        try:
            next(events, None)
        except OSError, RuntimeError:
            self.mode = self._polling_mode
            super().wait(seconds)
        finally:
            events.close()

    def follow(self, folders: Collection[str]) -> list[str]:
        self._folders = [self._root / folder for folder in folders]
        self._restart.set()
        return []

    def stop(self) -> None:
        super().stop()
        self._restart.set()


def start_watcher(root: Path, asks: Path, settings: Settings) -> Watcher:
    """The best watcher that works here. Other processes ask it to vouch for the index through `asks`."""
    if settings.watch == "poll":
        return Watcher(settings.poll_ms, "as the settings ask")
    if sys.platform != "linux":
        return PortableWatcher(root, settings.poll_ms)
    from lodemap.workspace.watch.inotify import InotifyWatcher, silent_file_system

    if kind := silent_file_system(root):
        return Watcher(settings.poll_ms, f"a {kind} mount does not report every change")
    try:
        return InotifyWatcher(root, asks, settings.poll_ms)
    except OSError as error:
        return Watcher(settings.poll_ms, f"inotify: {error.strerror}")
