"""Read files into the index, each from the fact cache or from a worker."""

import contextlib
import os
from array import array
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from lodemap.index.analysis.pool import LARGE_FILE_BYTES, Job, Outcome, WorkerPool
from lodemap.index.analysis.terms import path_terms
from lodemap.index.base.codec import unpack
from lodemap.index.base.rows import Analysis, FileInfo, FileTerms, Unread, content_digest
from lodemap.index.storage.caveats import with_assumed_encoding
from lodemap.index.storage.fact_cache import FactCache, fact_key, text_of
from lodemap.index.storage.postings import PostingsWriter
from lodemap.index.storage.writer import Store
from lodemap.parsers.registry import is_code, language_of
from lodemap.workspace.config import load_settings
from lodemap.workspace.file_roles import Role, role_of
from lodemap.workspace.scan.entries import Entry
from lodemap.workspace.scan.fingerprints import stamp_to_keep
from lodemap.workspace.text import encoding_of, read_file

_FEW_FILES = 8


def large_files_last(files: Iterable[Unread]) -> list[Unread]:
    """The order in which to read files. A pool ends workers as its files grow, and starts none anew."""
    return sorted(files, key=lambda file: max(file.size, LARGE_FILE_BYTES))


class Intake:
    """`on_done` is called with each file once that is recorded. It may raise, and the tables still agree."""

    def __init__(
        self,
        root: Path,
        cache: FactCache,
        pool: WorkerPool,
        store: Store,
        postings: PostingsWriter,
        on_done: Callable[[Unread], None],
    ) -> None:
        self._root, self._cache, self._pool = root, cache, pool
        self._store, self._postings, self._on_done = store, postings, on_done
        self.parsed = self.removed = 0

    def run(self, files: Sequence[Unread]) -> None:
        limit = load_settings(self._root).max_file_bytes
        self._cache.open()
        try:
            with contextlib.closing(self._pool):
                for file in files:
                    self._read(file, limit, is_one_of_few=len(files) <= _FEW_FILES)
                self._record_outcomes(self._pool.finish())
        finally:
            self._cache.flush()

    def _read(self, file: Unread, limit: int, *, is_one_of_few: bool) -> None:
        path, absolute = file.path, f"{self._root}/{file.path}"
        stamp = stamp_to_keep(absolute)
        try:
            on_disk = os.lstat(absolute)
            data = read_file(absolute, limit)
        except OSError as error:
            self._store.mark_linked(path, absolute, None)
            self._leave_out(
                file, stamp, f"unreadable: {error.strerror}" if error.errno else str(error.strerror)
            )
            return
        self._store.mark_linked(path, absolute, stamp if on_disk.st_nlink > 1 else None)
        modified_ns = min(on_disk.st_mtime_ns, 1 << 62)
        language, digest = language_of(path, data), content_digest(data)
        if self._store.identity(path) == (digest, language) and self._is_declared_as_before(file):
            self._store.touch(path, stamp, modified_ns)
            self._on_done(file)
            return
        info = FileInfo(0, path, language, Role.SOURCE, len(data), modified_ns, digest)
        if analysis := self._cache.get(fact_key(digest, language)):
            self._record(file, info, stamp, analysis, text_of(data, language, analysis))
        else:
            self._pool.start(language)
            # Loading the decoder takes as long as starting a worker, so a small update does both at once.
            encoding = encoding_of(data) if is_one_of_few else ""
            self._record_outcomes(self._pool.submit(Job(data, language, encoding, (file, info, stamp))))

    def _is_declared_as_before(self, file: Unread) -> bool:
        entry = self._store.entry(file.path)
        return entry is not None and entry.rules == file.declared

    def _record_outcomes(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            file, info, stamp = outcome.job.ticket
            if outcome.repeatable:
                self._cache.put(fact_key(info.digest, info.language), outcome.analysis)
            analysis = Analysis(*unpack(outcome.analysis))
            self.parsed += bool(analysis.chunks)
            self._record(file, info, stamp, analysis, outcome.text)

    def _record(self, file: Unread, info: FileInfo, stamp: int, analysis: Analysis, text: bytes) -> None:
        if not analysis.chunks:
            self._leave_out(file, stamp, analysis.reason)
            return
        path, code = file.path, is_code(info.language)
        role = role_of(path, is_code=code, says_generated=analysis.says_generated, declared=file.declared)
        reason = with_assumed_encoding(analysis.reason, analysis.encoding)
        self._store.remove_file(path)
        self._store.put_entries([Entry(path, False, stamp, reason, file.declared)])
        number = self._store.add_file(info._replace(role=role), analysis, text)
        in_path = array("I", path_terms(path)).tobytes()
        self._postings.add(
            FileTerms(number, int(role), analysis.chunks, analysis.terms, analysis.counts, in_path)
        )
        self._on_done(file)

    def _leave_out(self, file: Unread, stamp: int, reason: str) -> None:
        self.removed += self._store.remove_file(file.path)
        self._store.put_entries([Entry(file.path, False, stamp, reason, file.declared)])
        self._on_done(file)
