"""Progress and cancellation of long work."""

import contextlib
import time
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Protocol

from lodemap.errors import CancelledError
from lodemap.records import Progress

_REPORT_SECONDS = 0.05
_SETTLING_SECONDS = 2.0
"""Until then workers are starting, and the rate says little."""


class Signal(Protocol):
    """Such as `threading.Event`."""

    def is_set(self) -> bool: ...


_signals: ContextVar[tuple[Signal, ...]] = ContextVar("lodemap cancellation", default=())
_call_start: ContextVar[float] = ContextVar("lodemap call start", default=0.0)


@contextlib.contextmanager
def cancel_on(signal: Signal) -> Iterator[None]:
    """Queries made inside the block, by this thread or task, raise `CancelledError` once `signal` is set."""
    token = _signals.set((*_signals.get(), signal))
    try:
        yield
    finally:
        _signals.reset(token)


@contextlib.contextmanager
def one_call() -> Iterator[None]:
    """The queries inside the block serve one call of a tool, and share the time that it may wait."""
    token = _call_start.set(time.monotonic())
    try:
        yield
    finally:
        _call_start.reset(token)


def call_start() -> float:
    """When the call at hand began, by `time.monotonic`. Outside `one_call`, that is now."""
    return _call_start.get() or time.monotonic()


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
        self._first_work_left, self._work_began = 0, 0.0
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

    def advance(self, stage: str, done: int, total: int, work_left: int = 0) -> None:
        """Report progress: always for a stage's first and last steps, and otherwise at a limited rate.

        `work_left` is in any unit that takes an even time. The rate at which it falls gives the time left.
        """
        now = time.monotonic()
        if work_left > self._first_work_left:
            self._first_work_left, self._work_began = work_left, now
        if self._report and (stage != self._stage or done == total > 0 or now >= self._next_report):
            self._stage, self._next_report = stage, now + _REPORT_SECONDS
            elapsed, work_done = now - self._work_began, self._first_work_left - work_left
            is_known = work_left and work_done and elapsed >= _SETTLING_SECONDS
            self._report(Progress(stage, done, total, elapsed * work_left / work_done if is_known else None))
        self.check()
