"""Progress and cancellation of long work."""

import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Protocol

from lodemap.errors import CancelledError
from lodemap.records import Progress

_REPORT_SECONDS = 0.05


class Signal(Protocol):
    """Such as `threading.Event`."""

    def is_set(self) -> bool: ...


_signals: ContextVar[tuple[Signal, ...]] = ContextVar("lodemap cancellation", default=())


@contextlib.contextmanager
def cancel_on(signal: Signal) -> Iterator[None]:
    """Queries made inside the block, by this thread or task, raise `CancelledError` once `signal` is set."""
    token = _signals.set((*_signals.get(), signal))
    try:
        yield
    finally:
        _signals.reset(token)


def current_signals() -> tuple[Signal, ...]:
    return _signals.get()


def check_cancelled() -> None:
    """Any loop that can run for long without reading from a snapshot should call this."""
    _check(_signals.get())


def _check(signals: tuple[Signal, ...]) -> None:
    for signal in signals:
        if signal.is_set():
            raise CancelledError("cancelled")


class JobControl:
    def __init__(self, report: Callable[[Progress], None] | None = None, *signals: Signal | None) -> None:
        self._report = report
        self.signals = tuple(filter(None, signals))
        self._stage, self._next_report = "", 0.0
        self._on_check: Callable[[], None] | None = None

    def calling(self, on_check: Callable[[], None]) -> JobControl:
        """The same job, which also calls `on_check` at each check."""
        job = JobControl(self._report, *self.signals)
        job._on_check = on_check
        return job

    def check(self) -> None:
        _check(self.signals)
        if self._on_check:
            self._on_check()

    def run[A, T](self, work: Callable[[A], T], argument: A) -> T:
        """Call `work`. Inside it, `check_cancelled` checks this job's signals."""
        token = _signals.set(self.signals)
        try:
            return work(argument)
        finally:
            _signals.reset(token)

    def advance(self, stage: str, done: int, total: int) -> None:
        """Report progress: always for a stage's first and last steps, and otherwise at a limited rate."""
        now = time.monotonic()
        if self._report and (stage != self._stage or done == total > 0 or now >= self._next_report):
            self._stage, self._next_report = stage, now + _REPORT_SECONDS
            self._report(Progress(stage, done, total))
        self.check()
