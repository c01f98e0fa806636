"""Wait for SQLite's locks for as long as their owner is running, and no longer.

SQLite frees a lock when its owner dies, but not when it is suspended, and it cannot say who the owner is.
So a writer keeps a heartbeat file beside the database, which names it and changes every second.
"""

import contextlib
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from lodemap.errors import StorageError
from lodemap.workspace.paths import printable

PATIENCE_SECONDS = 10.0
"""How long to wait for a lock's owner after its heartbeat has stopped."""
HEARTBEAT_SECONDS = 1.0
BUSY_CODES = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PROTOCOL)


class StalledWriterError(StorageError):
    """Another process holds a lock, and has stopped running."""


def result_code(error: BaseException) -> int:
    """SQLite's primary result code, or 0 for any other kind of error."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def is_busy(error: BaseException) -> bool:
    return result_code(error) in BUSY_CODES


def connect(target: str | Path, *, uri: bool = False) -> sqlite3.Connection:
    """A connection in autocommit mode that any thread may use, and that leaves long waits to `SharedFile`."""
    return sqlite3.connect(target, timeout=0.02, isolation_level=None, check_same_thread=False, uri=uri)


class SharedFile:
    """Runs statements on a database in `folder` that other processes may have locked.

    While it waits, it keeps calling `on_wait` with a description of the owner. That may raise, to stop.
    """

    def __init__(self, db: sqlite3.Connection, folder: Path | None, on_wait: Callable[[str], None]) -> None:
        self._db, self._folder, self._on_wait = db, folder, on_wait

    def execute(self, statement: str, *values: object) -> sqlite3.Cursor:
        last_beat, watched_since = None, 0.0
        while True:
            try:
                return self._db.execute(statement, values)
            except sqlite3.OperationalError as error:
                if self._folder is None or not is_busy(error):
                    raise
            owner, beat = _read_heartbeat(self._folder)
            if beat != last_beat:
                last_beat, watched_since = beat, time.monotonic()
            watched = time.monotonic() - watched_since
            silent = max(watched, time.time() - beat) if beat else watched
            # An old heartbeat alone proves nothing, since the whole machine may have been asleep.
            if silent > PATIENCE_SECONDS and watched > 3 * HEARTBEAT_SECONDS:
                raise StalledWriterError(
                    f"gave up waiting for {owner}, which has locked {self._folder} and has done nothing "
                    f"for {silent:.0f} s; if it is suspended, resume it (fg) or end it, then try again"
                )
            self._on_wait(owner)
            time.sleep(0.002)

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """A write transaction, which is rolled back if the block raises."""
        self.execute("BEGIN IMMEDIATE")
        with self._db:
            with _heartbeat(self._folder) if self._folder else contextlib.nullcontext():
                yield
            self.execute("COMMIT")


def _read_heartbeat(folder: Path) -> tuple[str, float]:
    """A description of the writer, and the time of its last heartbeat, which is 0 if it keeps none."""
    try:
        name, beat = (folder / "writer").read_text("utf-8", "replace"), (folder / "writer").stat().st_mtime
    except OSError:
        name, beat = "", 0.0
    return f"another process ({printable(name[:100])})" if name else "another process", beat


@contextlib.contextmanager
def _heartbeat(folder: Path) -> Iterator[None]:
    file, ended = folder / "writer", threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with contextlib.suppress(OSError):
                os.utime(file)

    # The arguments are left out, since they may hold a task's text.
    program = os.path.basename(sys.argv[0]) if sys.argv and not sys.argv[0].endswith("__main__.py") else ""
    with contextlib.suppress(OSError):
        file.write_text(f"{program or 'python'}, pid {os.getpid()}", "utf-8", "replace")
    try:
        threading.Thread(target=beat, name="lodemap-heartbeat", daemon=True).start()
        yield
    finally:
        ended.set()
        with contextlib.suppress(OSError):
            file.unlink()
