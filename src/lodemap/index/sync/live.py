"""A background thread that keeps an index current."""

import contextlib
import threading
import time
from collections.abc import Callable

from lodemap.errors import LodemapError
from lodemap.index.base.progress import JobControl
from lodemap.index.sync.index import Index
from lodemap.records import BuildReport
from lodemap.workspace.config import load_settings
from lodemap.workspace.watch.start import start_watcher

_RETRY_SECONDS = 2
SWEEP_SECONDS = 30.0
"""The least time between two sweeps for writes that raise no event."""
_SWEEP_SHARE = 0.01
"""In a very large tree, sweeps are spaced out so that they take at most this share of one core."""
_WRITEBACK_NS = 60 * 10**9
"""Linux saves a changed page within 35 s. The next write to it through a memory map moves the mtime again."""


class Live:
    """Questions never rely on this thread, only on its watcher: it merely does their waiting in advance."""

    def __init__(
        self,
        index: Index,
        refresh: Callable[[threading.Event], BuildReport],
        on_update: Callable[[BuildReport], None] | None,
    ) -> None:
        self._index, self._refresh, self._on_update = index, refresh, on_update
        self._watcher = start_watcher(index.root, index.folder / "asks", load_settings(index.root))
        self.settled = threading.Event()
        """Set once the first build has ended, well or not."""
        index.watch_with(self._watcher)
        self._swept_ns, self._sweep_due = time.time_ns(), time.monotonic() + SWEEP_SECONDS
        self._thread = threading.Thread(target=self._run, name="lodemap-watch", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._watcher.stop()
        if self._thread is not threading.current_thread():
            self._thread.join()
        self._index.watch_with(None)
        self._watcher.close()

    def _run(self) -> None:
        stopped, reported = self._watcher.stopped, None
        job = JobControl(None, stopped)
        report: BuildReport | None
        while not stopped.is_set():
            try:
                if time.monotonic() >= self._sweep_due:
                    self._sweep(job)
                report = self._refresh(stopped)
            except LodemapError:
                # A missing root or a full disk may pass; the next question meets the fault and reports it.
                report = None
            finally:
                self.settled.set()
            if report is None:
                stopped.wait(_RETRY_SECONDS)
                continue
            if self._on_update and reported != self._index.version:
                reported = self._index.version
                self._on_update(report)
            with contextlib.suppress(LodemapError, OSError):
                self._index.get_ready(job)
            self._watcher.wait(max(0.0, self._sweep_due - time.monotonic()))

    def _sweep(self, job: JobControl) -> None:
        started_ns, processor_time = time.time_ns(), time.thread_time()
        self._index.sweep(job, self._swept_ns - _WRITEBACK_NS)
        pause = max(SWEEP_SECONDS, (time.thread_time() - processor_time) / _SWEEP_SHARE)
        self._swept_ns, self._sweep_due = started_ns, time.monotonic() + pause
