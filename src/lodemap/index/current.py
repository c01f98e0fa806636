"""Keep one root's index current, and lend out snapshots of it."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lodemap.errors import StorageError
from lodemap.index.database import STORAGE_FAULTS, Database, is_about_cache, is_damage
from lodemap.index.locking import is_busy
from lodemap.index.oversight import Oversight
from lodemap.index.store import SCHEMA, Store, place_of
from lodemap.index.stored import content_digest
from lodemap.index.view import View
from lodemap.workspace.places import cache_folder, check_root, parent_of
from lodemap.workspace.stamps import changed
from lodemap.workspace.text import read_file

if TYPE_CHECKING:
    from lodemap.index.update import Updater
    from lodemap.workspace.watch import Watcher

_ATTEMPTS = 4
# These decide which files the user's settings and global excludes are read from.
_VARIABLES = ("HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "LODEMAP_CONFIG")


class Index:
    """Safe to share between threads: they take turns."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.parsed = self.removed = 0
        """Running totals of this instance's work."""
        self.watcher: Watcher | None = None
        self._database = Database(place_of(root), SCHEMA)
        self._lock = threading.RLock()
        self._view: View | None = None
        self._updater: Updater | None = None
        self._must_sweep = True
        self._followed_layout: int | None = None

    @property
    def folder(self) -> Path:
        return self._database.folder or cache_folder().joinpath(*place_of(self.root))

    @property
    def version(self) -> int:
        """It changes with the content of the latest snapshot."""
        return view.version if (view := self._view) else -1

    @contextlib.contextmanager
    def turn(self, job: Oversight) -> Iterator[None]:
        while not self._lock.acquire(timeout=0.05):
            job.check()
        try:
            yield
        finally:
            self._lock.release()

    def read[T](
        self, question: Callable[[View], T], job: Oversight, only: Collection[str] | None = None
    ) -> T:
        """Answer from a snapshot that holds every write made so far or, with `only`, those to some paths."""

        def answer() -> T:
            self._refresh(job, only)
            return self._answer(question)

        return self._with_repairs(answer, job)

    def _with_repairs[T](self, work: Callable[[], T], job: Oversight) -> T:
        with self.turn(job):
            attempts = _ATTEMPTS
            while True:
                check_root(self.root)
                try:
                    self._connect(job)
                    return work()
                except STORAGE_FAULTS as error:
                    if isinstance(error, OSError) and not is_about_cache(error):
                        raise  # Such as from a caller's own function.
                    attempts -= not is_busy(error)
                    self._recover(error, is_final=not attempts)
                job.check()

    def get_ready(self, job: Oversight) -> None:
        """Spare the next edit the start of a worker."""
        with self.turn(job):
            if self._updating().spare_workers:
                return
        languages = self.read(lambda view: view.memoised("languages", view.languages), job, only=())
        with self.turn(job):
            self._updating().get_ready(languages)

    def sweep(self, job: Oversight, recent_ns: int) -> None:
        """Index the writes that raised no event. No lock is held during the search for them.

        Files modified after `recent_ns` are compared by content too, because a write through a memory map
        leaves the stamp as it is while the kernel has yet to save the write before it.
        """
        stamps, recent = self.read(
            lambda view: (list(Store(view.db).stamps()), Store(view.db).digests_since(recent_ns)), job, ()
        )
        suspects = set(changed(f"{self.root}/", stamps))
        rewritten = []
        for path, size, digest in recent:
            job.check()
            with contextlib.suppress(OSError):
                if path not in suspects and content_digest(read_file(self.root / path, size)) != digest:
                    rewritten.append(path)

        def distrust() -> None:
            with self._database.writing(job.check):
                Store(self._database.db).distrust_stamps(rewritten)

        if rewritten:
            self._with_repairs(distrust, job)
        self.read(lambda _: None, job, only=suspects.union(rewritten))

    def watch_with(self, watcher: Watcher | None) -> None:
        with self._lock:
            self.watcher, self._must_sweep, self._followed_layout = watcher, True, None

    def close(self) -> None:
        with self._lock:
            self._view = None
            self._database.close()
            if self._updater:
                self._updater.close()

    def _connect(self, job: Oversight) -> None:
        if self._database.connect(job.check) or self._view is None:
            self._view = View(self.root, self._database.db, self._why_absent)
            self._must_sweep, self._followed_layout = True, None
            if (folder := self._database.folder) and not (folder / "root").exists():
                from lodemap.index.housekeeping import register

                register(folder, self.root)

    def _answer[T](self, question: Callable[[View], T]) -> T:
        assert self._view is not None
        db = self._database.db
        db.execute("BEGIN")
        with db:
            self._view.moved_to(db.execute("SELECT version FROM state").fetchone()[0])
            return question(self._view)

    def _recover(self, error: Exception, *, is_final: bool) -> None:
        with contextlib.suppress(OSError):
            if is_damage(error):
                self._database.discard()
        self._database.close()
        if is_final:
            raise StorageError(
                f"cannot keep the index in {self.folder}: {error}; free some space, or set LODEMAP_CACHE_DIR"
            ) from error

    def _refresh(self, job: Oversight, only: Collection[str] | None) -> None:
        if only is not None:
            self._catch_up({above for path in only for above in _and_above(path)}, job)
        elif self.watcher is None:
            self._catch_up(set() if self._is_vouched_for() else None, job)
        else:
            hints = self.watcher.drain()
            # Hints are gone once drained, so a failure from here on has to be made good by a sweep.
            must_sweep, self._must_sweep = self._must_sweep, True
            self._catch_up(None if must_sweep else hints, job)
            self._follow_folders(self.watcher, job)
            self._must_sweep = False
            self.watcher.caught_up()

    def _is_vouched_for(self) -> bool:
        if sys.platform != "linux" or self._database.folder is None:
            return False
        from lodemap.workspace.vouching import is_vouched_for

        return is_vouched_for(self._database.folder / "asks")

    def _follow_folders(self, watcher: Watcher, job: Oversight) -> None:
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

    def _catch_up(self, hints: set[str] | None, job: Oversight) -> None:
        """Index what changed among the hinted paths, or among all."""
        db = self._database.db
        seen = db.execute("PRAGMA data_version").fetchone()
        if not (suspects := self._suspects(hints)):
            return

        with self._database.writing(job.check, lambda holder: job.advance(f"waiting for {holder}", 0, 0)):
            if db.execute("PRAGMA data_version").fetchone() != seen:
                suspects = self._suspects(hints)
            is_first = Store(db).entry("") is None
            work = self._updating().update(db, suspects, _environment(), job)
        self.parsed += work.parsed
        self.removed += work.removed
        if work.removed > 100 and not is_first:
            db.execute("PRAGMA incremental_vacuum").fetchall()

    def _suspects(self, hints: set[str] | None) -> set[str]:
        """The paths whose stamps have changed, and the folders whose rules may have."""
        db, prefix = self._database.db, f"{self.root}/"
        store = Store(db)
        if hints is None:
            suspects = set(changed(prefix, store.stamps()))
        else:
            entries = filter(None, map(store.entry, hints))
            suspects = set(changed(prefix, [(e.path, e.stamp) for e in entries if e.stamp is not None]))
        for folder, file, stamp in store.governors(hints):
            if changed("", [(os.fsdecode(file), stamp)], follow=True):
                suspects.add(folder)
        if db.execute("SELECT environment FROM state").fetchone()[0] != _environment():
            suspects.add("")
        return suspects

    def _updating(self) -> Updater:
        if self._updater is None:
            from lodemap.index.update import Updater

            self._updater = Updater(self.root)
        return self._updater

    def _why_absent(self, path: str) -> str:
        """Why a path that exists is not indexed; empty if it does not exist."""
        if not os.path.lexists(self.root / path):
            return ""
        store = Store(self._database.db)
        for step in reversed(list(_and_above(path))):
            if (entry := store.entry(step)) is None:
                return self._updating().survey(store).why_ignored(step)
            if entry.reason:
                return entry.reason if step == path else f"{step} is left out ({entry.reason})"
        return "it holds no file that is"


def _environment() -> str:
    return ascii([os.environ.get(name) for name in _VARIABLES])


def _and_above(path: str) -> Iterator[str]:
    yield path
    while path:
        yield (path := parent_of(path))
