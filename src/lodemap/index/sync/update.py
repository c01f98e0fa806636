"""Bring the index in line with the disk. Each method here is the work of one transaction.

What is new in a huge tree is not read at once. It goes into a backlog, which later transactions work off.
"""

import contextlib
import functools
import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.index.analysis.pool import Worker, WorkerPool
from lodemap.index.base.progress import JobControl
from lodemap.index.base.rows import Unread
from lodemap.index.storage.backlog import Backlog
from lodemap.index.storage.fact_cache import FactCache
from lodemap.index.storage.postings import PostingsWriter
from lodemap.index.storage.writer import NAME_INDEX, Store
from lodemap.index.sync.intake import Intake, large_files_last
from lodemap.parsers.registry import has_parser
from lodemap.workspace.config import load_settings
from lodemap.workspace.scan.entries import Entry
from lodemap.workspace.scan.scanner import Scan
from lodemap.workspace.text import encoding_of

if TYPE_CHECKING:
    from lodemap.workspace.scan import ignore
else:
    ignore = lazy.module("lodemap.workspace.scan.ignore")

HUGE_FILES, HUGE_BYTES = 30_000, 200_000_000
"""New files past either limit go into the backlog. Size decides and not time, so a slow machine changes no
answer on an ordinary tree."""
SLICE_BYTES = 100_000_000
"""How much of the backlog one transaction takes."""
_FILE_BYTES = 2000
"""A file takes as long as this many bytes more, however short it is."""


class Work(NamedTuple):
    parsed: int = 0
    removed: int = 0


class _EnoughError(Exception):
    """Ends an intake early. What it has recorded is kept."""


class _Countdown:
    """Reports progress in files. The time left goes by bytes, since the largest files come last."""

    def __init__(self, job: JobControl, left: Collection[Unread], done: int = 0) -> None:
        self._job, self._total = job, done + len(left)
        self._done, self._weight = done, sum(map(_weight, left))
        self._report()

    def step(self, file: Unread) -> None:
        self._done += 1
        self._weight -= _weight(file)
        self._report()

    def _report(self) -> None:
        self._job.advance("indexing", self._done, self._total, self._weight)


def _weight(file: Unread) -> int:
    return file.size + _FILE_BYTES


class Updater:
    """Holds what is worth keeping from one update to the next: workers, the fact cache, git's answers."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._cache = FactCache()
        self._spare_workers: list[Worker] = []
        self._repositories: dict[Path, ignore.Rules] = {}

    def scan(self, store: Store) -> Scan:
        @functools.cache
        def policy() -> ignore.Policy:
            return ignore.Policy(self.root, self._repositories)

        return Scan(self.root, store, policy)

    def update(
        self, db: sqlite3.Connection, suspects: Collection[str], environment: str, job: JobControl
    ) -> Work:
        store, backlog, postings = Store(db), Backlog(db), PostingsWriter(db)
        is_first = store.entry("") is None
        if is_first and not self._spare_workers:
            self._spare_workers.append(Worker(self.root, "text"))  # It gets ready during the scan.
        scan = self.scan(store)
        scan.run(suspects, lambda found: job.advance("scanning", found, 0))
        removed = sum(map(store.forget, sorted(scan.gone)))
        store.put_entries(scan.entries)
        store.put_rule_files(self.root, scan.rule_files)
        files, later = self._now_and_later(scan, backlog, suspects)
        store.put_entries([Entry(file.path, False, None, "", file.declared) for file in later])
        backlog.add(later)
        work = Work()
        if is_first:
            db.execute("DROP INDEX names_by_key")  # Sorting once is quicker than keeping order.
        if files:
            if backlog:
                for file in files:
                    backlog.remove(file.path)
            pool = WorkerPool(self.root, self._spare_workers, job.check)
            intake = Intake(self.root, self._cache, pool, store, postings, _Countdown(job, files).step)
            try:
                intake.run(large_files_last(files))
            finally:
                self.rest()
            work = Work(intake.parsed, intake.removed)
        store.commit_state(environment)
        postings.finish()
        if is_first:
            db.execute(NAME_INDEX)
        return Work(work.parsed, work.removed + removed)

    def work_off(
        self,
        db: sqlite3.Connection,
        wanted: Iterable[str] | None,
        job: JobControl,
        is_enough: Callable[[int], bool],
    ) -> Work:
        """Index a slice of the backlog: these files in this order or, without any, those that are next.

        It ends early once `is_enough`, which is told how many bytes it has done.
        """
        store, backlog, postings = Store(db), Backlog(db), PostingsWriter(db)
        left = {file.path: file for file in backlog.files()}
        files = [left[path] for path in wanted or () if path in left]
        countdown, done = _Countdown(job, left.values(), store.file_count()), 0

        def checkpoint() -> None:
            job.check()
            if is_enough(done):
                raise _EnoughError

        def on_done(file: Unread) -> None:
            nonlocal done
            done += _weight(file)
            backlog.remove(file.path)
            countdown.step(file)
            checkpoint()

        pool = WorkerPool(self.root, self._spare_workers, checkpoint)
        intake = Intake(self.root, self._cache, pool, store, postings, on_done)
        with contextlib.suppress(_EnoughError):
            intake.run(_first_slice(large_files_last(left.values()) if wanted is None else files))
        store.commit_state(None)
        postings.finish()
        return Work(intake.parsed, intake.removed)

    def get_ready(self, languages: Iterable[str]) -> None:
        """Load what an edit will need, for the first of the languages that is parsed."""
        if not self._spare_workers and (language := next(filter(has_parser, languages), None)):
            self._spare_workers.append(Worker(self.root, language))
        encoding_of(b"text")

    def rest(self, keep: int = 1) -> None:
        """End the idle workers, but for one that waits for the next edit."""
        while len(self._spare_workers) > keep:
            self._spare_workers.pop().close()

    def close(self) -> None:
        self._cache.close()
        self.rest(keep=0)

    def _now_and_later(
        self, scan: Scan, backlog: Backlog, suspects: Collection[str]
    ) -> tuple[list[Unread], list[Unread]]:
        """The files to read now, and those for the backlog. What the index holds is never left stale."""
        if not scan.to_read:
            return [], []
        limit = load_settings(self.root).max_file_bytes
        files = [Unread(path, self._size(path, limit), declared) for path, declared in scan.to_read.items()]
        later = (
            {file for file in files if file.path in backlog and file.path not in suspects}
            if backlog
            else set()
        )
        new = [file for file in files if file.path in scan.never_read and file not in later]
        if len(new) > HUGE_FILES or sum(file.size for file in new) > HUGE_BYTES:
            later.update(new)
        return [file for file in files if file not in later], sorted(later)

    def _size(self, path: str, limit: int) -> int:
        """How many bytes there will be to read."""
        try:
            size = os.lstat(f"{self.root}/{path}").st_size
        except OSError:
            return 0
        return size if size <= limit else 0


def _first_slice(files: Sequence[Unread]) -> list[Unread]:
    before = accumulate(map(_weight, files), initial=0)
    return [file for file, weight in zip(files, before, strict=False) if weight < SLICE_BYTES]
