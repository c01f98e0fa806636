"""A pool of snapshots, so that queries run side by side and beside an update.

A snapshot is lent to one query at a time, with a connection and a read transaction of its own. Its caches go
with it, the resolver's among them, so none of them needs a lock.
"""

import contextlib
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lodemap.errors import CancelledError, LodemapError
from lodemap.index.base.progress import JobControl
from lodemap.index.storage.database import ReadSource
from lodemap.index.storage.snapshot import Snapshot

_KEPT_SNAPSHOTS = 3
"""Snapshots beyond these are closed after each use, which bounds the memory of an idle process."""
_WARM_WAIT_SECONDS = 0.02
"""Most queries end within this, and waiting for a snapshot with warm caches is quicker than filling a new
one."""
_CLOSING_SECONDS = 1.0


@dataclass(slots=True)
class _Slot:
    is_kept: bool
    is_lent: bool = False
    source: ReadSource | None = None
    snapshot: Snapshot | None = None

    def empty(self) -> None:
        source, snapshot, self.source, self.snapshot = self.source, self.snapshot, None, None
        if source and snapshot:
            source.release(snapshot.db)


class SnapshotPool:
    """At most `size` queries run at once, and others wait. A lone caller always gets the same snapshot."""

    def __init__(self, size: int, open_snapshot: Callable[[ReadSource, JobControl], Snapshot]) -> None:
        self._open_snapshot = open_snapshot
        self._slots = [_Slot(is_kept=number < _KEPT_SNAPSHOTS) for number in range(size)]
        self._returned = threading.Condition()

    def answer[T](self, source: ReadSource, question: Callable[[Snapshot], T], job: JobControl) -> T:
        """Ask a question of the latest committed state of the index."""
        slot = self._take(job)
        try:
            if slot.snapshot is None or slot.source is not source:
                slot.empty()
                slot.source, slot.snapshot = source, self._open_snapshot(source, job)
            db = slot.snapshot.db
            db.execute("BEGIN")
            with db:
                slot.snapshot.moved_to(db.execute("SELECT version FROM state").fetchone()[0])
                return job.run(question, slot.snapshot)
        except BaseException as error:
            # A query that was cut short may have left a cached table half built.
            if isinstance(error, CancelledError) or not isinstance(error, LodemapError):
                slot.empty()
            raise
        finally:
            self._give_back(slot)

    @contextlib.contextmanager
    def reserved(self) -> Iterator[None]:
        """Keep one snapshot from being lent."""
        slot = self._take(JobControl())
        try:
            yield
        finally:
            self._give_back(slot)

    def close_idle(self, *, wait: bool = False) -> None:
        """With `wait`, queries that have been cancelled get a moment to return their snapshots first."""
        with self._returned:
            if wait:
                self._returned.wait_for(
                    lambda: not any(slot.is_lent for slot in self._slots), _CLOSING_SECONDS
                )
            for slot in self._slots:
                if not slot.is_lent:
                    slot.empty()

    def _take(self, job: JobControl) -> _Slot:
        with self._returned:
            if not (slot := self._free(warm=True)) and any(each.is_lent for each in self._slots):
                slot = self._returned.wait_for(lambda: self._free(warm=True), _WARM_WAIT_SECONDS)
            while not (slot := slot or self._free(warm=False)):
                job.check()
                self._returned.wait(0.05)
            slot.is_lent = True
            return slot

    def _give_back(self, slot: _Slot) -> None:
        with self._returned:
            slot.is_lent = False
            self._returned.notify_all()
            if not slot.is_kept or (slot.source and slot.source.is_retired):
                slot.empty()

    def _free(self, *, warm: bool) -> _Slot | None:
        for slot in self._slots:
            if not slot.is_lent and (slot.snapshot or not warm):
                return slot
        return None
