"""An open workspace: its index, the watcher and the cancellation of work. `queries.py` builds on it."""

import contextlib
import dataclasses
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Self

from lodemap import lazy
from lodemap.errors import LodemapError
from lodemap.index.base.progress import JobControl, Signal, call_start, cancel_on, current_signals
from lodemap.index.search.unindexed import Parser
from lodemap.index.storage.backlog import Backlog
from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.sync.index import BacklogError, Index
from lodemap.records import BuildReport, Progress, Status
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import find_root, relative_path

if TYPE_CHECKING:
    from lodemap.index import semantic as semantic_search
    from lodemap.index.history import store as history_store
    from lodemap.index.history import tables as history_tables
    from lodemap.index.history.tables import History
    from lodemap.index.semantic import Semantic, Similarity
    from lodemap.index.sync import early, live
    from lodemap.index.sync.clues import Clues
else:
    history_store = lazy.module("lodemap.index.history.store")
    semantic_search = lazy.module("lodemap.index.semantic")
    history_tables = lazy.module("lodemap.index.history.tables")
    early = lazy.module("lodemap.index.sync.early")
    live = lazy.module("lodemap.index.sync.live")

PathLike = str | os.PathLike[str]
Several = PathLike | Iterable[PathLike]

_FILES_WORTH_A_THREAD = 20


class Workspace:
    def __init__(
        self,
        root: PathLike | None = None,
        *,
        embedder: semantic_search.EmbedderLike | None = None,
        count_tokens: Callable[[str], int] | None = None,
        progress: Callable[[Progress], None] | None = None,
    ) -> None:
        self.root = find_root(root)
        self.progress: Progress | None = None
        """How far the running update is, if there is one."""
        self._embedder, self._count_tokens, self._on_progress = embedder, count_tokens, progress
        self._index = Index(self.root)
        self._parser = Parser(self.root)
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._live: live.Live | None = None
        self._watches = 0
        self._vectors: Semantic | None = None
        self._commits: history_store.HistoryStore | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancel running work, stop watching, and end the worker processes."""
        self._closed.set()
        with self._lock:
            self._stop_watching()
        if self._vectors:
            self._vectors.close()
        self._index.close()
        self._parser.close()

    def build(
        self,
        *,
        semantic: bool = False,
        progress: Callable[[Progress], None] | None = None,
        cancel: Signal | None = None,
    ) -> BuildReport:
        """Bring the index up to date now and, with `semantic`, embed all of it.

        Once `cancel` is set this raises `CancelledError`; the next build goes on from there.
        """
        started = time.perf_counter()
        report = self._build(None, progress, cancel)
        if semantic:
            signals = (self._closed, cancel, *current_signals())
            self._semantic().embed_all(JobControl(progress or self._on_progress, *signals))
        return dataclasses.replace(report, seconds=_since(started))

    def update(self, paths: Several) -> BuildReport:
        """Index these files, whether they were created, modified or deleted, without scanning the rest."""
        return self._build([relative_path(self.root, path) for path in as_strings(paths)], None, None)

    @contextlib.contextmanager
    def watch(self, on_update: Callable[[BuildReport], None] | None = None) -> Iterator[Self]:
        """Keep the index live in the background. `on_update` is called after each build or change."""
        with self._lock:
            self._check_open()
            self._live = self._live or live.Live(
                self._index, lambda stop: self._build(None, None, stop), on_update
            )
            self._watches += 1
        try:
            yield self
        finally:
            with self._lock:
                self._watches -= 1
                if not self._watches:
                    self._stop_watching()

    @staticmethod
    def cancel_on(signal: Signal) -> contextlib.AbstractContextManager[None]:
        """Inside the block, this thread's or task's queries raise `CancelledError` once `signal` is set."""
        return cancel_on(signal)

    def is_ready(self) -> bool:
        """Whether a query would be answered without waiting for a build that is under way."""
        return self.progress is None and (self._live is None or self._live.settled.is_set())

    def status(self) -> Status:
        """What the index holds, what was skipped, and how it is kept current."""

        def status(snapshot: Snapshot) -> Status:
            watcher = self._index.watcher
            freshness = watcher.mode if watcher else "a sweep before each answer"
            skipped, folder = tuple(snapshot.skipped()), str(self._index.folder)
            polling = watcher.polling_cause if watcher else ""
            files, symbols = snapshot.totals()[:2]
            languages, backlog = snapshot.languages(), len(Backlog(snapshot.db))
            return Status(
                str(self.root), files, symbols, languages, skipped, folder, freshness, polling, backlog
            )

        with self._job() as job:
            return self._index.read_now(status, job, partial=True)

    def _read[T](
        self,
        question: Callable[[Snapshot], T],
        clues: Callable[[], Clues | None] = lambda: None,
        meanwhile: Callable[[], object] | None = None,
    ) -> T:
        """While a huge tree is being indexed, `clues` allow an early answer. Without any it is refused.

        `meanwhile` prepares for the question, on another thread, if there are many files to index first.
        """
        started = call_start()
        with contextlib.suppress(BacklogError), self._job(meanwhile=meanwhile) as job:
            return self._index.read_now(question, job)
        with self._job() as job:
            return early.answer_early(self._index, question, clues(), started, job)

    @contextlib.contextmanager
    def _job(
        self,
        progress: Callable[[Progress], None] | None = None,
        cancel: Signal | None = None,
        meanwhile: Callable[[], object] | None = None,
    ) -> Iterator[JobControl]:
        """The progress reporting and cancellation of one call."""
        last: Progress | None = None
        signals = (self._closed, cancel, *current_signals())

        def prepare(work: Callable[[], object]) -> None:
            with contextlib.suppress(LodemapError):  # The question will meet the same fault.
                JobControl(None, *signals).run(lambda _: work(), None)

        def report(step: Progress) -> None:
            nonlocal last, meanwhile
            self.progress = last = step
            if meanwhile and step.total >= _FILES_WORTH_A_THREAD:
                threading.Thread(
                    target=prepare, args=[meanwhile], name="lodemap-prepare", daemon=True
                ).start()
                meanwhile = None
            if listener := progress or self._on_progress:
                listener(step)

        self._check_open()
        try:
            yield JobControl(report, *signals)
        finally:
            if self.progress is last:
                self.progress = None

    def _build(
        self, only: Collection[str] | None, progress: Callable[[Progress], None] | None, cancel: Signal | None
    ) -> BuildReport:
        started = time.perf_counter()
        with self._job(progress, cancel) as job:
            files, symbols, skipped, parsed, removed = self._index.update(job, only)
        return BuildReport(files, symbols, parsed, removed, skipped, _since(started))

    def _semantic(self) -> Semantic:
        with self._lock:
            self._vectors = self._vectors or semantic_search.Semantic(self._index, self._embedder)
            return self._vectors

    def _rank[T](
        self,
        text: str,
        scope: Scope,
        semantic: bool,
        question: Callable[[Snapshot, History, Similarity | None], T],
        clues: Callable[[], Clues],
    ) -> T:
        """An early answer goes by words alone: neither git nor an embedder may hold it up."""

        def by_words(snapshot: Snapshot) -> T:
            return question(snapshot, history_tables.NO_HISTORY if snapshot.caveat else self._history(), None)

        if not semantic or not text.strip() or self._has_backlog():
            return self._read(by_words, clues, meanwhile=self._history)
        # The text is embedded first, so that a slow embedder does not hold up other threads.
        with self._job() as job:
            similar = self._semantic().ask(text, job, scope)
        with self._job() as job:  # `ask` has just brought the index up to date.
            return self._index.read(
                lambda snapshot: question(snapshot, self._history(), similar(snapshot)),
                job,
                (),
                exclusive=True,
            )

    def _has_backlog(self) -> bool:
        with self._job() as job:
            return self._index.read_now(lambda snapshot: bool(Backlog(snapshot.db)), job, partial=True)

    def _history(self) -> History:
        with self._lock:
            self._commits = self._commits or history_store.HistoryStore(self.root)
        return self._commits.current(self._index.folder)

    def _check_open(self) -> None:
        if self._closed.is_set():
            raise LodemapError("this Lodemap is closed")

    def _stop_watching(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None


def as_strings(given: Several) -> tuple[str, ...]:
    return tuple(os.fspath(one) for one in ([given] if isinstance(given, str | os.PathLike) else given))


def _since(started: float) -> float:
    return round(time.perf_counter() - started, 4)
