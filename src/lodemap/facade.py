"""The library. Each method brings the index up to date, then runs one query on a snapshot of it.

The modules that answer queries are loaded on first use, so that a command pays only for its own.
"""

import contextlib
import dataclasses
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, Self

from lodemap import lazy
from lodemap.errors import LodemapError, UsageError
from lodemap.index.base.progress import JobControl, Signal, cancel_on, current_signals
from lodemap.index.storage.snapshot import Snapshot
from lodemap.index.sync.index import Index
from lodemap.records import (
    BuildReport,
    FileGraph,
    FileOutline,
    GrepHit,
    Impact,
    Import,
    Pack,
    Progress,
    Reference,
    RepoMap,
    Results,
    SearchHit,
    Snippet,
    Status,
    Symbol,
)
from lodemap.workspace.path_filter import Scope
from lodemap.workspace.paths import find_root, relative_path

if TYPE_CHECKING:
    from lodemap.context_builder import build as pack_builder
    from lodemap.context_builder import repo_map
    from lodemap.context_builder import search as ranked_search
    from lodemap.context_builder.query import hints as hint_parser
    from lodemap.context_builder.query import request as pack_request
    from lodemap.index import semantic as semantic_search
    from lodemap.index.graph import file_graph
    from lodemap.index.graph import imports as import_graph
    from lodemap.index.graph import references as symbol_links
    from lodemap.index.history import store as history_store
    from lodemap.index.history.tables import History
    from lodemap.index.impact import impact as impact_analysis
    from lodemap.index.search import grep as text_search
    from lodemap.index.search import language_names, targets
    from lodemap.index.search import outline as outlines
    from lodemap.index.search import symbols as symbol_search
    from lodemap.index.semantic import Semantic, Similarity
    from lodemap.index.sync import live
    from lodemap.workspace import config
else:
    pack_builder = lazy.module("lodemap.context_builder.build")
    hint_parser = lazy.module("lodemap.context_builder.query.hints")
    history_store = lazy.module("lodemap.index.history.store")
    pack_request = lazy.module("lodemap.context_builder.query.request")
    repo_map = lazy.module("lodemap.context_builder.repo_map")
    ranked_search = lazy.module("lodemap.context_builder.search")
    file_graph = lazy.module("lodemap.index.graph.file_graph")
    import_graph = lazy.module("lodemap.index.graph.imports")
    symbol_links = lazy.module("lodemap.index.graph.references")
    impact_analysis = lazy.module("lodemap.index.impact.impact")
    text_search = lazy.module("lodemap.index.search.grep")
    language_names = lazy.module("lodemap.index.search.language_names")
    outlines = lazy.module("lodemap.index.search.outline")
    symbol_search = lazy.module("lodemap.index.search.symbols")
    targets = lazy.module("lodemap.index.search.targets")
    semantic_search = lazy.module("lodemap.index.semantic")
    live = lazy.module("lodemap.index.sync.live")
    config = lazy.module("lodemap.workspace.config")

PathLike = str | os.PathLike[str]
Several = PathLike | Iterable[PathLike]


class Lodemap:
    """One workspace. An instance is safe to share between threads, and any query brings the index up to date.

    `root` is exactly that folder; without it, the enclosing git work tree, else the current folder.
    `count_tokens` replaces the built-in estimate, and `progress` is called during long work.
    Searches take `paths`, `exclude` and `languages` to narrow their scope; a `limit` of 0 means all.
    """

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
        return self._build([relative_path(self.root, path) for path in _each(paths)], None, None)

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
            return Status(
                str(self.root), files, symbols, snapshot.languages(), skipped, folder, freshness, polling
            )

        return self._read(status)

    def build_context(
        self,
        task: str,
        *,
        hints: str | Iterable[str] = (),
        max_tokens: int | None = None,
        max_bytes: int | None = None,
        max_files: int | None = None,
        max_results: int | None = None,
        focus: Several = (),
        known: Iterable[str] = (),
        semantic: bool | None = None,
        explain: bool = False,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Pack:
        """The code that matters for `task`, within every limit given or configured, or else 8,000 bytes.

        `hints` are guesses at names, words and paths near the code. Each is also an exact search.
        `focus` names files being worked in, and `known` targets (`path:10-40`) that need not be shown again.
        `semantic` is on by default if an embedder was passed.
        """
        scope = self._scope(paths, exclude, languages)
        max_tokens, max_bytes = config.pack_budget(self.root, max_tokens, max_bytes)
        request = pack_request.Request(
            task=task,
            hints=hint_parser.split_hints(hints),
            max_tokens=max_tokens,
            max_bytes=max_bytes,
            max_files=max_files,
            max_results=max_results,
            focus=_each(focus),
            known=_each(known),
            explain=explain,
            scope=scope,
            count_tokens=self._count_tokens,
        )
        by_meaning = self._embedder is not None if semantic is None else semantic
        return self._rank(
            task,
            scope,
            by_meaning,
            lambda snapshot, similar: pack_builder.build_context(snapshot, request, self._history(), similar),
        )

    def search(
        self,
        text: str,
        *,
        limit: int = 20,
        semantic: bool = False,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Results[SearchHit]:
        """The chunks that `build_context` would rank for `text`, best first, without their source."""
        scope = self._scope(paths, exclude, languages)
        return self._rank(
            text,
            scope,
            semantic,
            lambda snapshot, similar: ranked_search.search(
                snapshot, text, scope, _count(limit), self._history(), similar
            ),
        )

    def search_semantic(
        self,
        text: str,
        *,
        limit: int = 20,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Results[SearchHit]:
        """`search`, by meaning as well as by words."""
        return self.search(
            text, limit=limit, semantic=True, paths=paths, exclude=exclude, languages=languages
        )

    def search_symbols(
        self,
        query: str,
        *,
        kind: str | None = None,
        limit: int = 20,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Results[Symbol]:
        """Symbols by exact, partial, qualified or misspelt name."""
        scope = self._scope(paths, exclude, languages)
        return self._read(
            lambda snapshot: symbol_search.search_names(
                snapshot, query, kind=kind, scope=scope, limit=_count(limit)
            )
        )

    def grep(
        self,
        pattern: str,
        *,
        literal: bool = False,
        ignore_case: bool = False,
        context: int = 0,
        limit: int = 100,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> Results[GrepHit]:
        """The lines that match an RE2 pattern, each with its enclosing symbol."""
        scope = self._scope(paths, exclude, languages)
        return self._read(
            lambda snapshot: text_search.grep(
                snapshot,
                pattern,
                literal=literal,
                ignore_case=ignore_case,
                context=_count(context, "context"),
                scope=scope,
                limit=_count(limit),
            )
        )

    def outline(self, path: PathLike, *, limit: int = 0) -> Results[Symbol]:
        """A file's symbols, in source order."""
        return _cut(self._read(lambda snapshot: outlines.outline(snapshot, path)), limit)

    def tree(self, folder: PathLike = ".", *, nested: bool = False, limit: int = 0) -> Results[FileOutline]:
        """The files below a folder, each with its top-level symbols or, with `nested`, all of them."""
        return self._read(lambda snapshot: outlines.tree(snapshot, folder, _count(limit), nested=nested))

    def show(self, target: str) -> Snippet:
        """The source of a name, a qualified name, `path:name`, `path:line`, `path:10-40` or a path."""
        return self._read(lambda snapshot: outlines.show(snapshot, target))

    def imports(self, path: PathLike, *, limit: int = 0) -> Results[Import]:
        """What a file imports, and the files that each import names."""
        return _cut(
            self._read(
                lambda snapshot: import_graph.explained_imports(snapshot, targets.find_file(snapshot, path))
            ),
            limit,
        )

    def dependencies(
        self, path: PathLike, *, reverse: bool = False, depth: int = 1, limit: int = 0
    ) -> Results[str]:
        """The files that a file imports or, with `reverse`, that import it; nearest first."""
        hops = _count(depth, "depth", least=1)
        found = self._read(
            lambda snapshot: import_graph.dependencies(
                snapshot, targets.find_file(snapshot, path), reverse=reverse, depth=hops
            )
        )
        return _cut(found, limit)

    def references(self, target: str, *, limit: int = 0) -> Results[Reference]:
        """Every use of a symbol, a key or a library's name: resolved ones, then guesses, then mentions."""
        return self._links("references", target, limit)

    def callers(self, target: str, *, limit: int = 0) -> Results[Reference]:
        """The calls of a function or, if none is known, the mentions of its name in code."""
        return self._links("callers", target, limit)

    def callees(self, target: str, *, limit: int = 0) -> Results[Reference]:
        """The calls that a function makes."""
        return self._links("callees", target, limit)

    def impact(self, target: str, *, depth: int = 2) -> Impact:
        """What a change to a symbol or a file can reach, and the tests to run."""
        return self._read(
            lambda snapshot: impact_analysis.impact(
                snapshot,
                targets.find_target(snapshot, target),
                _count(depth, "depth", least=1),
                self._history(),
            )
        )

    def impact_of_diff(self, revision: str = "HEAD", *, depth: int = 2) -> Impact:
        """`impact` of all that differs between a git revision and the disk."""
        return self._read(
            lambda snapshot: impact_analysis.impact_of_diff(
                snapshot, revision, _count(depth, "depth", least=1), self._history()
            )
        )

    def map(
        self,
        *,
        max_tokens: int = 2000,
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> RepoMap:
        """An overview of the repository, the most important code first."""
        scope, budget = self._scope(paths, exclude, languages), _count(max_tokens, "max_tokens", 1)
        return self._read(lambda snapshot: repo_map.repo_map(snapshot, budget, self._count_tokens, scope))

    def graph(
        self,
        *,
        by: Literal["file", "folder"] = "file",
        paths: Several = (),
        exclude: Several = (),
        languages: str | Iterable[str] = (),
    ) -> FileGraph:
        """The import graph, with its cycles."""
        scope = self._scope(paths, exclude, languages)
        return self._read(lambda snapshot: file_graph.file_graph(snapshot, by=by, scope=scope))

    def _links(self, kind: str, target: str, limit: int) -> Results[Reference]:
        return _cut(self._read(lambda snapshot: getattr(symbol_links, kind)(snapshot, target)), limit)

    def _read[T](self, question: Callable[[Snapshot], T]) -> T:
        with self._job() as job:
            return self._index.read(question, job)

    @contextlib.contextmanager
    def _job(
        self, progress: Callable[[Progress], None] | None = None, cancel: Signal | None = None
    ) -> Iterator[JobControl]:
        """The progress reporting and cancellation of one call."""
        last: Progress | None = None

        def report(step: Progress) -> None:
            nonlocal last
            self.progress = last = step
            if listener := progress or self._on_progress:
                listener(step)

        self._check_open()
        try:
            yield JobControl(report, self._closed, cancel, *current_signals())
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
        self, text: str, scope: Scope, semantic: bool, question: Callable[[Snapshot, Similarity | None], T]
    ) -> T:
        if not semantic or not text.strip():
            return self._read(lambda snapshot: question(snapshot, None))
        # The text is embedded first, so that a slow embedder does not hold up other threads.
        with self._job() as job:
            similar = self._semantic().ask(text, job, scope)
        with self._job() as job:  # `ask` has just brought the index up to date.
            return self._index.read(
                lambda snapshot: question(snapshot, similar(snapshot)), job, (), exclusive=True
            )

    def _history(self) -> History:
        with self._lock:
            self._commits = self._commits or history_store.HistoryStore(self.root)
        return self._commits.current(self._index.folder)

    def _scope(self, paths: Several, exclude: Several, languages: str | Iterable[str]) -> Scope:
        meant = [name for one in _each(languages) for name in language_names.languages_meant(one)]
        return Scope(self.root, _each(paths), _each(exclude), meant)

    def _check_open(self) -> None:
        if self._closed.is_set():
            raise LodemapError("this Lodemap is closed")

    def _stop_watching(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None


def _each(given: Several) -> tuple[str, ...]:
    return tuple(os.fspath(one) for one in ([given] if isinstance(given, str | os.PathLike) else given))


def _count(value: int, name: str = "limit", least: int = 0) -> int:
    if not isinstance(value, int) or value < least:
        raise UsageError(f"{name} must be a whole number, {least} or more")
    return min(value, 1 << 31)


def _since(started: float) -> float:
    return round(time.perf_counter() - started, 4)


def _cut[T](items: Sequence[T], limit: int) -> Results[T]:
    whole = items if isinstance(items, Results) else Results(items)
    return Results(whole[: _count(limit) or None], len(whole), whole.note, whole.unlisted)
