"""Parse text that the index does not hold: an old version of a file, or a file of an installed package."""

import contextlib
import threading
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.index.base.codec import decompress, unpack
from lodemap.index.base.progress import check_cancelled
from lodemap.index.base.rows import Analysis, content_digest
from lodemap.parsers.facts import Definition
from lodemap.workspace.file_roles import why_leave_out_file
from lodemap.workspace.paths import name_of

if TYPE_CHECKING:
    from lodemap.index.analysis import pool
    from lodemap.index.storage import fact_cache
    from lodemap.parsers import registry, uses
else:
    pool = lazy.module("lodemap.index.analysis.pool")
    fact_cache = lazy.module("lodemap.index.storage.fact_cache")
    registry = lazy.module("lodemap.parsers.registry")
    uses = lazy.module("lodemap.parsers.uses")


class Parsed:
    """A file as the index would hold it, with its secrets masked. One that would be left out is empty."""

    def __init__(self, analysis: Analysis, data: bytes = b"", language: str = "", text: bytes = b"") -> None:
        self.analysis, self.language, self._data, self._text = analysis, language, data, text
        self.why_left_out = "" if analysis.chunks else analysis.reason

    @cached_property
    def compressed_text(self) -> bytes:
        return self._text or fact_cache.text_of(self._data, self.language, self.analysis)

    @cached_property
    def lines(self) -> list[str]:
        text = self.compressed_text
        return decompress(text).decode().removesuffix("\n").split("\n") if text else []

    @cached_property
    def definitions(self) -> list[Definition]:
        return [] if self.why_left_out else list(map(Definition._make, unpack(self.analysis.outline)))

    @cached_property
    def imports(self) -> list[uses.ImportFact]:
        return [] if self.why_left_out else [uses.ImportFact(*row) for row in unpack(self.analysis.links)[0]]


class Parser:
    """Answers from the fact cache, or else from a worker that it keeps. Safe to share between threads.

    The worker is not the updater's, so a long parse holds up no update.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        """Guards all that follows, and is not held during a parse."""
        self._cache: fact_cache.FactCache | None = None
        self._idle: list[pool.Worker] = []
        self._is_closed = False

    def parse(self, path: str, data: bytes) -> Parsed:
        return self.parse_all({path: data})[path]

    def parse_all(self, files: Mapping[str, bytes]) -> dict[str, Parsed]:
        found: dict[str, Parsed] = {}
        jobs: list[pool.Job] = []
        new: list[tuple[bytes, bytes]] = []
        try:
            for path, data in files.items():
                check_cancelled()
                language = registry.language_of(path, data)
                key = fact_cache.fact_key(content_digest(data), language)
                reason = why_leave_out_file(name_of(path))
                if analysis := Analysis(reason) if reason else self._cached(key):
                    found[path] = Parsed(analysis, data, language)
                else:
                    jobs.append(pool.Job(data, language, "", (path, key)))
            for job, packed, text, is_repeatable in self._analysed(jobs) if jobs else ():
                path, key = job.ticket
                found[path] = Parsed(Analysis(*unpack(packed)), job.data, job.language, text)
                new += [(key, packed)] * is_repeatable
        finally:
            self._save(new)
        return {path: found[path] for path in files}

    def close(self) -> None:
        self._is_closed = True
        self._save([])

    def _cached(self, key: bytes) -> Analysis | None:
        with self._lock:
            self._cache = self._cache or fact_cache.FactCache()
            self._cache.open()
            return self._cache.get(key)

    def _analysed(self, jobs: list[pool.Job]) -> list[pool.Outcome]:
        with self._lock:
            spare, self._idle = self._idle, []
        try:
            with contextlib.closing(pool.WorkerPool(self._root, spare, check_cancelled)) as workers:
                return [*(outcome for job in jobs for outcome in workers.submit(job)), *workers.finish()]
        finally:
            with self._lock:
                self._idle += spare

    def _save(self, new: list[tuple[bytes, bytes]]) -> None:
        """Store new analyses, and keep one idle worker. After `close`, which may come first, keep nothing."""
        with self._lock:
            while len(self._idle) > (0 if self._is_closed else 1):
                self._idle.pop().close()
            if self._cache:
                for key, analysis in new:
                    self._cache.put(key, analysis)
                self._cache.flush()
                if self._is_closed:
                    self._cache.close()
