"""Analyses by content, for every root: a branch switch or a second work tree parses nothing twice.

The cache is disposable, so a fault in it only ever costs a parse.
"""

import contextlib
import hashlib
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.index.base.codec import compress, unpack
from lodemap.index.base.format_version import facts_version
from lodemap.index.base.rows import Analysis
from lodemap.index.storage.database import STORAGE_FAULTS, Database, is_damage
from lodemap.index.storage.locking import StalledWriterError
from lodemap.parsers.registry import declaration_of
from lodemap.workspace.text import decode

if TYPE_CHECKING:
    from lodemap.workspace import masking
else:
    masking = lazy.module("lodemap.workspace.masking")

MAX_BYTES = 1 << 30
MAX_IDLE_DAYS = 30
_BATCH_BYTES = 2_000_000
_SCHEMA = """
CREATE TABLE facts (key BLOB NOT NULL UNIQUE, analysis BLOB NOT NULL);
CREATE TABLE uses (key BLOB PRIMARY KEY, day INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX uses_by_day ON uses (day)
"""
_FOLDER = "facts-" + hashlib.sha256(_SCHEMA.encode()).hexdigest()[:8]


def fact_key(digest: bytes, language: str) -> bytes:
    return hashlib.sha256(facts_version() + digest + language.encode()).digest()[:16]


def text_of(data: bytes, language: str, analysis: Analysis) -> bytes:
    """The compressed text of a cached analysis. It is not stored, as it is large and quick to make again."""
    if not analysis.chunks:
        return b""
    return compress(masking.mask(decode(data, analysis.encoding), declaration_of(language).literals).encode())


def _today() -> int:
    return int(time.time() // 86400)


class FactCache:
    def __init__(self) -> None:
        self._database = Database((_FOLDER,), _SCHEMA, is_optional=True)
        self._is_open = False
        self._new: list[tuple[bytes, bytes]] = []
        self._used: list[bytes] = []
        self._new_bytes = 0

    def open(self) -> None:
        with self._optional():
            self._database.connect(_Deadline().check)
            self._is_open = True

    def get(self, key: bytes) -> Analysis | None:
        if self._is_open:
            with self._optional():
                if row := self._database.db.execute(
                    "SELECT analysis FROM facts WHERE key = ?", (key,)
                ).fetchone():
                    self._used.append(key)
                    return Analysis(*unpack(row[0]))
        return None

    def put(self, key: bytes, analysis: bytes) -> None:
        """Store an analysis. Batches are committed during a build, so an interrupted one can resume."""
        self._new.append((key, analysis))
        self._used.append(key)
        self._new_bytes += len(analysis)
        if self._new_bytes > _BATCH_BYTES:
            self.flush()

    def flush(self) -> None:
        new, used, self._new, self._used, self._new_bytes = self._new, self._used, [], [], 0
        if not (self._is_open and used):
            return
        with self._optional(), self._database.writing(_Deadline().check):
            db, today = self._database.db, _today()
            db.executemany("INSERT OR IGNORE INTO facts VALUES (?, ?)", new)
            db.executemany(
                "INSERT OR REPLACE INTO uses SELECT :key, :day"
                " WHERE NOT EXISTS (SELECT 1 FROM uses WHERE key = :key AND day = :day)",
                ({"key": key, "day": today} for key in used),
            )
            self._collect(today)

    def close(self) -> None:
        self._database.close()
        self._is_open = False

    def _collect(self, today: int) -> None:
        """Drop what has lain unused for too long and then, while the cache is too large, the least recent."""
        db = self._database.db
        doomed = db.execute("SELECT key FROM uses WHERE day < ?", (today - MAX_IDLE_DAYS,)).fetchall()
        while True:
            for table in ("facts", "uses"):
                db.executemany(f"DELETE FROM {table} WHERE key = ?", doomed)
            pages, free, size = (
                db.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
            if (pages - free) * size <= MAX_BYTES:
                return
            if not (doomed := db.execute("SELECT key FROM uses ORDER BY day LIMIT 200").fetchall()):
                return

    @contextlib.contextmanager
    def _optional(self) -> Iterator[None]:
        try:
            yield
        except (*STORAGE_FAULTS, StalledWriterError) as error:
            if is_damage(error):
                with contextlib.suppress(OSError):
                    self._database.discard()
            self.close()


class _Deadline:
    """Limits the wait for the cache's lock, which a suspended process could hold for ever."""

    def __init__(self) -> None:
        self._end = time.monotonic() + 3

    def check(self) -> None:
        if time.monotonic() > self._end:
            raise TimeoutError
