"""Work on a thread of its own, which a caller can wait for, give up on, or stop."""

import atexit
import threading
import time
import weakref
from collections.abc import Callable
from typing import Any

from lodemap.index.base.progress import JobControl

_PARTING_SECONDS = 1.0


class BackgroundTask[T]:
    """Runs a function on a daemon thread, so that an embedder that hangs cannot block the exit."""

    _value: T

    def __init__(self, work: Callable[[JobControl], T]) -> None:
        self.started = time.monotonic()
        self.error: BaseException | None = None
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(work,), name="lodemap-embed", daemon=True)
        self._thread.start()
        _tasks.add(self)

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def wait(self, tick: Callable[[], None], seconds: float = float("inf")) -> bool:
        """Wait until `seconds` after the start, calling `tick` meanwhile. Return whether the work ended."""
        while self.is_running and (left := self.started + seconds - time.monotonic()) > 0:
            tick()
            self._thread.join(min(left, 0.05))
        return not self.is_running

    def result(self) -> T:
        if self.error:
            raise self.error
        return self._value

    def stop(self) -> None:
        """Cancel the work. A request in flight gets a moment to finish, since its vectors are paid for."""
        self._stopped.set()
        if self._thread is not threading.current_thread():
            self._thread.join(_PARTING_SECONDS)

    def _run(self, work: Callable[[JobControl], T]) -> None:
        try:
            self._value = work(JobControl(None, self._stopped))
        except BaseException as error:
            self.error = error


_tasks: weakref.WeakSet[BackgroundTask[Any]] = weakref.WeakSet()


@atexit.register
def _stop_all() -> None:
    """Stop every task at exit, since native code that outlives the interpreter can abort the process."""
    for task in list(_tasks):
        task.stop()
