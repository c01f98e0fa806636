"""Bring the index in line with the disk, inside one transaction."""

import contextlib
import functools
import os
import sqlite3
from array import array
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lodemap import lazy
from lodemap.index.analysis.pool import Job, Outcome, Worker, WorkerPool
from lodemap.index.analysis.terms import path_terms
from lodemap.index.base.codec import compress, unpack
from lodemap.index.base.progress import JobControl
from lodemap.index.base.rows import Analysis, FileInfo, FileTerms, content_digest
from lodemap.index.storage.caveats import with_assumed_encoding
from lodemap.index.storage.fact_cache import FactCache, fact_key
from lodemap.index.storage.postings import PostingsWriter
from lodemap.index.storage.writer import NAME_INDEX, Store
from lodemap.parsers.registry import declaration_of, has_parser, is_code, language_of
from lodemap.workspace.config import load_settings
from lodemap.workspace.file_roles import Role, role_of
from lodemap.workspace.scan.entries import Entry
from lodemap.workspace.scan.fingerprints import stamp_to_keep
from lodemap.workspace.scan.scanner import Scan
from lodemap.workspace.text import decode, encoding_of, read_file

if TYPE_CHECKING:
    from lodemap.workspace import masking
    from lodemap.workspace.scan import ignore
else:
    ignore = lazy.module("lodemap.workspace.scan.ignore")
    masking = lazy.module("lodemap.workspace.masking")

_FEW_FILES = 8


class Work(NamedTuple):
    parsed: int = 0
    removed: int = 0


class Updater:
    """Holds what is worth keeping from one update to the next: a worker, the fact cache, git's answers."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.cache = FactCache()
        self.spare_workers: list[Worker] = []
        self._repositories: dict[Path, ignore.Rules] = {}

    def scan(self, store: Store) -> Scan:
        @functools.cache
        def policy() -> ignore.Policy:
            return ignore.Policy(self.root, self._repositories)

        return Scan(self.root, store, policy)

    def update(
        self, db: sqlite3.Connection, suspects: Iterable[str], environment: str, job: JobControl
    ) -> Work:
        store = Store(db)
        is_first = store.entry("") is None
        if is_first:
            db.execute("DROP INDEX names_by_key")  # Sorting once is quicker than keeping order.
        scan = self.scan(store)
        scan.run(suspects, lambda found: job.advance("scanning", found, 0))
        removed = sum(map(store.forget, sorted(scan.gone)))
        store.put_entries(scan.entries)
        store.put_rule_files(self.root, scan.rule_files)
        postings = PostingsWriter(db)
        work = _Intake(self, store, postings, job).run(scan.to_read)
        store.commit_state(environment)
        postings.finish()
        if is_first:
            db.execute(NAME_INDEX)
        return Work(work.parsed, work.removed + removed)

    def get_ready(self, languages: Iterable[str]) -> None:
        """Load what an edit will need, for the first of the languages that is parsed."""
        if not self.spare_workers and (language := next(filter(has_parser, languages), None)):
            self.spare_workers.append(Worker(self.root, language))
        encoding_of(b"text")

    def close(self) -> None:
        self.cache.close()
        while self.spare_workers:
            self.spare_workers.pop().close()


class _Intake:
    """Reads files, and records each from the fact cache or from a worker."""

    def __init__(self, updater: Updater, store: Store, postings: PostingsWriter, job: JobControl) -> None:
        self._root, self._cache = updater.root, updater.cache
        self._store, self._postings, self._job = store, postings, job
        self._pool = WorkerPool(updater.root, updater.spare_workers, job.check)
        self._parsed = self._removed = self._done = self._total = 0
        self._declared: dict[str, bytes] = {}

    def run(self, paths: dict[str, bytes]) -> Work:
        """`paths` has, for each file, the roles that `.gitattributes` declares."""
        if not paths:
            return Work()
        self._total, self._declared = len(paths), paths
        limit = load_settings(self._root).max_file_bytes
        self._job.advance("indexing", 0, self._total)
        self._cache.open()
        try:
            with contextlib.closing(self._pool):
                for path in paths:
                    self._read(path, limit)
                self._record_outcomes(self._pool.finish())
        finally:
            self._cache.flush()
        return Work(self._parsed, self._removed)

    def _read(self, path: str, limit: int) -> None:
        absolute = f"{self._root}/{path}"
        stamp = stamp_to_keep(absolute)
        try:
            on_disk = os.lstat(absolute)
            data = read_file(absolute, limit)
        except OSError as error:
            self._store.mark_linked(path, absolute, None)
            self._leave_out(
                path, stamp, f"unreadable: {error.strerror}" if error.errno else str(error.strerror)
            )
            return
        self._store.mark_linked(path, absolute, stamp if on_disk.st_nlink > 1 else None)
        modified_ns = min(on_disk.st_mtime_ns, 1 << 62)
        language, digest = language_of(path, data), content_digest(data)
        if self._store.identity(path) == (digest, language) and self._is_declared_as_before(path):
            self._store.touch(path, stamp, modified_ns)
            self._step()
            return
        info = FileInfo(0, path, language, Role.SOURCE, len(data), modified_ns, digest)
        if analysis := self._cache.get(fact_key(digest, language)):
            self._record(info, stamp, analysis, _text(data, language, analysis))
        else:
            self._pool.start(language)
            # Loading the decoder takes as long as starting a worker, so a small update does both at once.
            encoding = encoding_of(data) if self._total <= _FEW_FILES else ""
            self._record_outcomes(self._pool.submit(Job(data, language, encoding, (info, stamp))))

    def _is_declared_as_before(self, path: str) -> bool:
        entry = self._store.entry(path)
        return entry is not None and entry.rules == self._declared[path]

    def _record_outcomes(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            info, stamp = outcome.job.ticket
            if outcome.repeatable:
                self._cache.put(fact_key(info.digest, info.language), outcome.analysis)
            analysis = Analysis(*unpack(outcome.analysis))
            self._parsed += bool(analysis.chunks)
            self._record(info, stamp, analysis, outcome.text)

    def _record(self, info: FileInfo, stamp: int, analysis: Analysis, text: bytes) -> None:
        if not analysis.chunks:
            self._leave_out(info.path, stamp, analysis.reason)
            return
        declared, code = self._declared[info.path], is_code(info.language)
        role = role_of(info.path, is_code=code, says_generated=analysis.says_generated, declared=declared)
        reason = with_assumed_encoding(analysis.reason, analysis.encoding)
        self._store.remove_file(info.path)
        self._store.put_entries([Entry(info.path, False, stamp, reason, declared)])
        file = self._store.add_file(info._replace(role=role), analysis, text)
        in_path = array("I", path_terms(info.path)).tobytes()
        self._postings.add(
            FileTerms(file, int(role), analysis.chunks, analysis.terms, analysis.counts, in_path)
        )
        self._step()

    def _leave_out(self, path: str, stamp: int, reason: str) -> None:
        self._removed += self._store.remove_file(path)
        self._store.put_entries([Entry(path, False, stamp, reason, self._declared[path])])
        self._step()

    def _step(self) -> None:
        self._done += 1
        self._job.advance("indexing", self._done, self._total)


def _text(data: bytes, language: str, analysis: Analysis) -> bytes:
    """The fact cache leaves out the text, which is large and quick to make again."""
    if not analysis.chunks:
        return b""
    return compress(masking.mask(decode(data, analysis.encoding), declaration_of(language).literals).encode())
