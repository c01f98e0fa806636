"""Keep one root's index current, and lend out snapshots of it."""

import contextlib
import functools
import itertools
import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.errors import StorageError
from lodemap.index.base.progress import JobControl
from lodemap.index.base.rows import content_digest
from lodemap.index.storage.backlog import Backlog
from lodemap.index.storage.database import STORAGE_FAULTS, Database, ReadSource, is_about_cache, is_damage
from lodemap.index.storage.locking import is_busy
from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.storage.snapshot_pool import SnapshotPool
from lodemap.index.storage.writer import SCHEMA, Store, place_of
from lodemap.index.sync.right_of_way import RightOfWay
from lodemap.workspace import platforms
from lodemap.workspace.paths import cache_folder, check_root, path_and_ancestors
from lodemap.workspace.scan.fingerprints import changed
from lodemap.workspace.text import read_file

if TYPE_CHECKING:
    from lodemap.index.storage import cleanup
    from lodemap.index.sync import update
    from lodemap.index.sync.update import Updater
    from lodemap.workspace.watch import sync_cookie
    from lodemap.workspace.watch.watcher import Watcher
else:
    cleanup = lazy.module("lodemap.index.storage.cleanup")
    sync_cookie = lazy.module("lodemap.workspace.watch.sync_cookie")
    update = lazy.module("lodemap.index.sync.update")

MAX_READERS = 8
"""How many queries run at once. Each has caches of its own, so this bounds memory."""
_ATTEMPTS = 4
_STAMPS_PER_CHECK = 1000
# These decide which files the user's settings and global excludes are read from.
_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "LODEMAP_CONFIG")


class Update(NamedTuple):
    """The size of the index after an update, and the work that the update took."""

    files: int
    symbols: int
    skipped: int
    parsed: int
    removed: int


class BacklogError(Exception):
    """Part of a huge tree has yet to be indexed."""


class Index:
    """Safe to share between threads. They take turns to bring it up to date, and then read side by side."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.watcher: Watcher | None = None
        self.version = -1
        """As of the latest `update`. It changes with the content of the index."""
        self._snapshots = SnapshotPool(MAX_READERS, self._open_snapshot)
        self._exclusive_snapshot = SnapshotPool(1, self._open_snapshot)
        self.right_of_way = RightOfWay(lambda: self._database.folder)
        self._lock = threading.RLock()
        """Guards all that follows."""
        self._database = Database(place_of(root), SCHEMA)
        self._source: ReadSource | None = None
        self._updater: Updater | None = None
        self._parsed = self._removed = 0
        self._refreshes_begun = self._last_refresh_ended = 0
        self._must_sweep = True
        self._followed_layout: int | None = None

    @property
    def folder(self) -> Path:
        return self._database.folder or cache_folder().joinpath(*place_of(self.root))

    def read[T](
        self,
        question: Callable[[Snapshot], T],
        job: JobControl,
        only: Collection[str] | None = None,
        *,
        exclusive: bool = False,
    ) -> T:
        """Answer from a snapshot that holds every write made so far or, with `only`, those to some paths.

        `exclusive` questions all get the same snapshot, one after another, and so may share state.
        """
        while True:
            try:
                return self.read_now(question, job, only, exclusive=exclusive)
            except BacklogError:
                self.update(job)

    def read_now[T](
        self,
        question: Callable[[Snapshot], T],
        job: JobControl,
        only: Collection[str] | None = None,
        *,
        exclusive: bool = False,
        partial: bool = False,
    ) -> T:
        """Like `read`, but a backlog raises `BacklogError` or, with `partial`, is just missing."""
        pool = self._exclusive_snapshot if exclusive else self._snapshots
        begun_before, job = self._refreshes_begun, job.calling(self.right_of_way.claim)

        def check_whole(db: sqlite3.Connection) -> None:
            if not partial and Backlog(db):
                raise BacklogError

        def answer(snapshot: Snapshot) -> T:
            check_whole(snapshot.db)
            return question(snapshot)

        def refresh_and_answer(source: ReadSource, turn: contextlib.ExitStack) -> T:
            check_whole(source.writer)  # A refresh cannot see an edit to a file that has no stamp yet.
            # Another thread's refresh serves as well, if it began after this question was asked.
            if self._last_refresh_ended <= begun_before or only is not None:
                self._refresh(job, only)
            if source.folder:
                turn.close()
            return pool.answer(source, answer, job)

        return self._with_repairs(refresh_and_answer, job)

    def excluding_readers(self) -> contextlib.AbstractContextManager[object]:
        """No `exclusive` question runs inside this block."""
        return self._exclusive_snapshot.reserved()

    def update(self, job: JobControl, only: Collection[str] | None = None) -> Update:
        """Index every write made so far and all of the backlog or, with `only`, the writes to some paths."""
        if only is not None:
            job = job.calling(self.right_of_way.claim)

        def take_turn(snapshot: Snapshot) -> tuple[tuple[int, int, int], bool]:
            self._refresh(job, only)
            if only is None and Backlog(snapshot.db):
                self._work_off(None, job, self.right_of_way.take_turn())
            self.version = snapshot.db.execute("SELECT version FROM state").fetchone()[0]
            return snapshot.totals(), only is not None or not Backlog(snapshot.db)

        parsed = removed = 0
        while True:
            with self._turn(job):
                self._parsed = self._removed = 0
                totals, is_done = self._as_writer(take_turn, job)
                parsed, removed = parsed + self._parsed, removed + self._removed
            if is_done:
                return Update(*totals, parsed, removed)
            self.right_of_way.give_way(job)

    def work_off(self, wanted: list[str] | None, job: JobControl, is_enough: Callable[[int], bool]) -> None:
        """Index some of the backlog, as `Updater.work_off` does."""
        self._as_writer(lambda _: self._work_off(wanted, job, is_enough), job)

    def get_ready(self, job: JobControl) -> None:
        """Spare the next edit the start of a worker."""

        def languages() -> Iterator[str]:  # They are counted only if a worker is needed.
            yield from self._as_writer(Snapshot.languages, job)

        with self._turn(job):
            self._updating().get_ready(languages())

    def sweep(self, job: JobControl, recent_ns: int) -> None:
        """Index the writes that raised no event. No lock is held during the search for them.

        Files modified after `recent_ns` are compared by content too, because a write through a memory map
        leaves the stamp as it is while the kernel has yet to save the write before it.
        """
        stamps = self._as_writer(lambda snapshot: list(Store(snapshot.db).stamps()), job)
        suspects = self._changed(stamps, job)
        rewritten = []
        for path, size, digest in self._as_writer(
            lambda snapshot: Store(snapshot.db).digests_since(recent_ns), job
        ):
            job.check()
            with contextlib.suppress(OSError):
                if path not in suspects and content_digest(read_file(self.root / path, size)) != digest:
                    rewritten.append(path)

        def distrust(snapshot: Snapshot) -> None:
            with self._database.writing(job.check):
                Store(snapshot.db).distrust_stamps(rewritten)

        if rewritten:
            self._as_writer(distrust, job)
        self.update(job, only=suspects.union(rewritten))

    def watch_with(self, watcher: Watcher | None) -> None:
        with self._lock:
            self.watcher, self._must_sweep, self._followed_layout = watcher, True, None

    def close(self) -> None:
        with self._lock:
            self._retire_snapshots(wait=True)
            self._database.close()
            if self._updater:
                self._updater.close()

    @contextlib.contextmanager
    def _turn(self, job: JobControl) -> Iterator[None]:
        while not self._lock.acquire(timeout=0.05):
            job.check()
        try:
            yield
        finally:
            self._lock.release()

    def _as_writer[T](self, work: Callable[[Snapshot], T], job: JobControl) -> T:
        """Run `work` under the lock, on the connection that updates use."""
        return self._with_repairs(lambda source, _: work(self._snapshot_on(source.writer)), job)

    def _with_repairs[T](self, work: Callable[[ReadSource, contextlib.ExitStack], T], job: JobControl) -> T:
        """Run `work`, and again after mending a fault. It starts under the lock, and may end its turn."""
        attempts = _ATTEMPTS
        while True:
            source = None
            with contextlib.ExitStack() as turn:
                turn.enter_context(self._turn(job))
                job.check()
                check_root(self.root)
                try:
                    return work(source := self._connect(job), turn)
                except STORAGE_FAULTS as error:
                    if isinstance(error, OSError) and not is_about_cache(error):
                        raise  # Such as from a caller's own function.
                    with self._turn(job):
                        if not (source and source.is_retired):  # If it is, another thread has dealt with it.
                            attempts -= not is_busy(error)
                            self._recover(error, is_final=not attempts)

    def _connect(self, job: JobControl) -> ReadSource:
        if self._database.connect(job.check) or self._source is None:
            self._retire_snapshots()
            self._must_sweep, self._followed_layout, self._last_refresh_ended = True, None, 0
            if (folder := self._database.folder) and not (folder / "root").exists():
                cleanup.register(folder, self.root)
            self._source = self._database.read_source()
        return self._source

    def _open_snapshot(self, source: ReadSource, job: JobControl) -> Snapshot:
        return self._snapshot_on(source.open(job.check))

    def _snapshot_on(self, db: sqlite3.Connection) -> Snapshot:
        return Snapshot(self.root, db, functools.partial(_why_absent, self.root, db))

    def _retire_snapshots(self, *, wait: bool = False) -> None:
        """A snapshot that is in use is closed when its query ends."""
        if self._source:
            self._source.is_retired, self._source = True, None
        for pool in (self._snapshots, self._exclusive_snapshot):
            pool.close_idle(wait=wait)

    def _recover(self, error: Exception, *, is_final: bool) -> None:
        self._retire_snapshots()
        with contextlib.suppress(OSError):
            if is_damage(error):
                self._database.discard()
        self._database.close()
        if is_final:
            raise StorageError(
                f"cannot keep the index in {self.folder}: {error}; free some space, or set LODEMAP_CACHE_DIR"
            ) from error

    def _refresh(self, job: JobControl, only: Collection[str] | None) -> None:
        if only is not None:
            self._catch_up({above for path in only for above in path_and_ancestors(path)}, job)
            return
        self._refreshes_begun = number = self._refreshes_begun + 1
        if self.watcher is None:
            self._catch_up(set() if self._is_confirmed_current() else None, job)
        else:
            hints = self.watcher.drain()
            # Hints are gone once drained, so a failure from here on has to be made good by a sweep.
            must_sweep, self._must_sweep = self._must_sweep, True
            self._catch_up(None if must_sweep else hints, job)
            self._follow_folders(self.watcher, job)
            self._must_sweep = False
            self.watcher.caught_up()
        self._last_refresh_ended = number

    def _is_confirmed_current(self) -> bool:
        if not platforms.HAS_INOTIFY or self._database.folder is None:
            return False
        return sync_cookie.is_confirmed_current(self._database.folder / "asks")

    def _follow_folders(self, watcher: Watcher, job: JobControl) -> None:
        """Watch the folders that the index holds, and look again at each that had no watch until now."""
        db = self._database.db
        while True:
            (layout,) = db.execute("SELECT layout FROM state").fetchone()
            if layout == self._followed_layout and not watcher.has_gaps():
                return
            store, self._followed_layout = Store(db), layout
            new = watcher.follow(folders := store.folders())
            if len(new) == len(folders):
                self._catch_up(None, job)
            elif new:
                self._catch_up({*new, *(child.path for path in new for child in store.children(path))}, job)

    def _catch_up(self, hints: set[str] | None, job: JobControl) -> None:
        """Index what changed among the hinted paths, or among all."""
        db = self._database.db
        seen = db.execute("PRAGMA data_version").fetchone()
        if not (suspects := self._suspects(hints, job)):
            return
        with self._writing(job):
            if db.execute("PRAGMA data_version").fetchone() != seen:
                suspects = self._suspects(hints, job)
            is_first = Store(db).entry("") is None
            work = self._updating().update(db, suspects, _environment(), job)
        self._parsed += work.parsed
        self._removed += work.removed
        if work.removed > 100 and not is_first:
            db.execute("PRAGMA incremental_vacuum").fetchall()
        if is_first or len(suspects) > 100:
            db.execute("PRAGMA shrink_memory")  # Queries read through other connections.

    def _work_off(self, wanted: list[str] | None, job: JobControl, is_enough: Callable[[int], bool]) -> None:
        db, updater = self._database.db, self._updating()
        with self._writing(job):
            self._parsed += updater.work_off(db, wanted, job, is_enough).parsed
        if wanted is not None or not Backlog(db):
            updater.rest()
            db.execute("PRAGMA shrink_memory")

    def _writing(self, job: JobControl) -> contextlib.AbstractContextManager[None]:
        return self._database.writing(job.check, lambda owner: job.advance(f"waiting for {owner}", 0, 0))

    def _suspects(self, hints: set[str] | None, job: JobControl) -> set[str]:
        """The paths whose stamps have changed, and the folders whose rules may have."""
        db = self._database.db
        store = Store(db)
        if hints is None:
            suspects = self._changed(store.stamps(), job)
        else:
            entries = filter(None, map(store.entry, hints))
            suspects = self._changed([(e.path, e.stamp) for e in entries if e.stamp is not None], job)
            if backlog := Backlog(db):  # Another process may have read one of these before it changed.
                suspects.update(path for path in hints if path in backlog)
        for folder, file, stamp in store.rule_files(hints):
            if changed("", [(os.fsdecode(file), stamp)], follow=True):
                suspects.add(folder)
        if db.execute("SELECT environment FROM state").fetchone()[0] != _environment():
            suspects.add("")
        return suspects

    def _changed(self, stamps: Iterable[tuple[str, int]], job: JobControl) -> set[str]:
        found: set[str] = set()
        # The rows are fetched first, since a cursor that a cancellation abandons would pin an old snapshot.
        for batch in itertools.batched(list(stamps), _STAMPS_PER_CHECK, strict=False):
            job.check()
            found.update(changed(f"{self.root}/", batch))
        return found

    def _updating(self) -> Updater:
        if self._updater is None:
            self._updater = update.Updater(self.root)
        return self._updater


def _why_absent(root: Path, db: sqlite3.Connection, path: str) -> str:
    """Why a path that exists is not indexed; empty if it does not exist."""
    if not os.path.lexists(root / path):
        return ""
    store = Store(db)
    for step in reversed(path_and_ancestors(path)):
        if (entry := store.entry(step)) is None:
            # The index's own updater may be at work on another thread.
            return update.Updater(root).scan(store).why_ignored(step)
        if step in Backlog(db):
            return "it has yet to be read"
        if entry.reason:
            return entry.reason if step == path else f"{step} is left out ({entry.reason})"
    return "it holds no file that is"


def _environment() -> str:
    return ascii([os.environ.get(name) for name in _VARIABLES])
