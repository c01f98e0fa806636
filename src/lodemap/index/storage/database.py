"""A SQLite file in a folder of its own, shared between processes, that can be thrown away at any time.

Where the cache is read-only, as in an agent's sandbox, a copy of the file stands in for it: among the
temporary files or, if those cannot be written either, in memory. A new file goes there too while Windows
refuses to remove a damaged one that another process has open.
"""

import contextlib
import errno
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lodemap.errors import StorageError
from lodemap.index.base.codec import DamagedError
from lodemap.index.storage.cache_folders import caches, claim, fallback_cache, is_refusal, remove_folder
from lodemap.index.storage.locking import BUSY_CODES, SharedFile, connect, result_code
from lodemap.workspace import platforms
from lodemap.workspace.paths import cache_folder
from lodemap.workspace.scan.fingerprints import stamp_of

_ENVIRONMENT_CODES = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOMEM,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
_FILE, _SEAL = "data.db", "seal"
_PAGE_CACHE = "cache_size = -48000"
_SETTINGS = ("synchronous = NORMAL", _PAGE_CACHE, "journal_size_limit = 1000000")
_EXTENSIONS = {"FTS5": "CREATE VIRTUAL TABLE probe USING fts5 (a)", "JSON": "SELECT * FROM json_each('[]')"}
STORAGE_FAULTS = (sqlite3.Error, DamagedError, OSError)


def is_damage(error: BaseException) -> bool:
    """Whether the file's content is at fault, rather than the disk, the permissions or another process."""
    is_about_content = result_code(error) not in BUSY_CODES + _ENVIRONMENT_CODES
    return isinstance(error, sqlite3.Error | DamagedError) and is_about_content


def is_about_cache(error: OSError) -> bool:
    if not isinstance(error.filename, str | Path):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    path = Path(error.filename)
    return any(path.is_relative_to(cache) or cache.is_relative_to(path) for cache in caches())


def check_sqlite() -> None:
    """Name an extension that the index needs and this build of SQLite lacks."""
    with contextlib.closing(connect(":memory:")) as db:
        for extension, statement in _EXTENSIONS.items():
            try:
                db.execute(statement)
            except sqlite3.OperationalError:
                raise StorageError(
                    f"this Python's SQLite {sqlite3.sqlite_version} lacks the {extension} extension; "
                    "use another build of Python, such as the one that `uv python install` fetches"
                ) from None


@dataclass(slots=True)
class ReadSource:
    """Opens more connections to the very file that a `Database` is connected to. Any thread may use it."""

    folder: Path | None
    inode: int
    writer: sqlite3.Connection
    is_retired: bool = False
    """Set once the `Database` has let go of that file."""

    def open(self, checkpoint: Callable[[], None]) -> sqlite3.Connection:
        """Open a connection for reading. A database in memory has only one, which readers share in turn."""
        if self.folder is None:
            return self.writer
        db = connect(f"{_uri_of(self.folder / _FILE)}?mode=rw", uri=True)
        try:
            SharedFile(db, self.folder, lambda _: checkpoint()).execute(f"PRAGMA {_PAGE_CACHE}")
            if self.is_retired or _inode_in(self.folder) != self.inode:
                raise FileNotFoundError(errno.ENOENT, "it was replaced", self.folder / _FILE)
        except BaseException:
            db.close()
            raise
        return db

    def release(self, db: sqlite3.Connection) -> None:
        if db is not self.writer:
            db.close()


class Database:
    """One connection, for one thread at a time. With `is_optional`, nothing is copied or kept in memory."""

    def __init__(self, place: tuple[str, ...], schema: str, *, is_optional: bool = False) -> None:
        self._place, self._schema, self._is_optional = place, schema, is_optional
        self._connection: sqlite3.Connection | None = None
        self._inode = 0
        self._may_copy = not is_optional
        self.folder: Path | None = None
        """Where the file is. It is None before the first connection, and for a database in memory."""

    @property
    def db(self) -> sqlite3.Connection:
        assert self._connection is not None
        return self._connection

    def read_source(self) -> ReadSource:
        return ReadSource(self.folder, self._inode, self.db)

    def connect(self, checkpoint: Callable[[], None]) -> bool:
        """Make sure of a connection to the file that is there now. Returns whether it is a new one."""
        if self._connection and (self.folder is None or (self._is_in_place() and _seal_holds(self.folder))):
            return False
        self.close()
        try:
            self._open(checkpoint)
        except BaseException:
            # Do not let the next call reuse a connection that is half set up.
            self.close()
            raise
        return True

    @contextlib.contextmanager
    def writing(
        self, checkpoint: Callable[[], None], on_wait: Callable[[str], None] | None = None
    ) -> Iterator[None]:
        """A write transaction.

        While it waits for another process, it calls `on_wait` with that one's name, or else `checkpoint`.
        """
        with SharedFile(self.db, self.folder, on_wait or (lambda _: checkpoint())).writing():
            if self.folder:
                (self.folder / _SEAL).unlink(missing_ok=True)
            yield

    def discard(self) -> None:
        """Throw the file away, unless another process has replaced it already."""
        is_ours = self._is_in_place()
        self._may_copy = False  # The damage may have come from the original.
        self.close()
        if is_ours and self.folder:
            try:
                remove_folder(self.folder)
            except OSError as error:
                if not platforms.is_in_use(error):
                    raise
                # A broken seal makes every process let go of the file, and the last of them removes it.
                (self.folder / _SEAL).write_text("damaged")

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
            with contextlib.suppress(OSError):
                self._seal()

    def _open(self, checkpoint: Callable[[], None]) -> None:
        original = cache_folder().joinpath(*self._place)
        self.folder = folder = self._writable_folder()
        if folder is None:
            copy = _copy_of(original, ":memory:", checkpoint) if self._may_copy else None
            self._connection = db = copy or connect(":memory:")
            db.execute("PRAGMA temp_store = MEMORY")
        else:
            if folder != original and self._may_copy and not (folder / _FILE).exists():
                _copy_file(original, folder, checkpoint)
            self._connection = db = connect(folder / _FILE)
            self._inode = _inode_in(folder)
        file = SharedFile(db, folder, lambda _: checkpoint())
        if not file.execute("PRAGMA user_version").fetchone()[0]:
            check_sqlite()
            file.execute("PRAGMA auto_vacuum = INCREMENTAL")
            file.execute("PRAGMA journal_mode = WAL")
            with self.writing(checkpoint):
                if not db.execute("PRAGMA user_version").fetchone()[0]:
                    for statement in [*self._schema.split(";"), "PRAGMA user_version = 1"]:
                        db.execute(statement)
        for setting in _SETTINGS:
            file.execute(f"PRAGMA {setting}")

    def _writable_folder(self) -> Path | None:
        try:
            return self._claim_in(cache_folder())
        except OSError as error:
            if not (is_refusal(error) or platforms.is_in_use(error)):
                raise
            if cache := fallback_cache(create=True):
                with contextlib.suppress(OSError):
                    return self._claim_in(cache)
            if self._is_optional:
                raise
        return None

    def _claim_in(self, cache: Path) -> Path:
        if not _seal_holds(folder := claim(cache, self._place)):
            remove_folder(folder)
            claim(cache, self._place)
        return folder

    def _is_in_place(self) -> bool:
        return self.folder is not None and 0 != self._inode == _inode_in(self.folder)

    def _seal(self) -> None:
        """Backdate the file and record that time, if no other process has it open.

        SQLite has no checksums, so a changed modification time is how a foreign write is detected.
        """
        if not self.folder or not self._is_in_place():
            return
        if not (self.folder / f"{_FILE}-wal").exists() and not (self.folder / _SEAL).exists():
            moment = int(time.time()) // 2 * 2 - 2
            os.utime(self.folder / _FILE, (moment, moment))
            (self.folder / _SEAL).write_text(str(moment))


def _seal_holds(folder: Path) -> bool:
    """Whether the file has not been changed since it was sealed.

    Lodemap's writers delete the seal before they write, so it is read after the file's time.
    """
    if not os.access(f"{folder}/{_SEAL}", os.F_OK):
        return True
    file = f"{folder}/{_FILE}"
    try:
        moment = os.stat(file).st_mtime
        with open(f"{folder}/{_SEAL}", "rb", buffering=0) as seal:
            return seal.read() in (b"%d" % moment, b"") or moment != os.stat(file).st_mtime
    except OSError:
        return True


def _inode_in(folder: Path) -> int:
    try:
        return os.stat(f"{folder}/{_FILE}").st_ino
    except OSError:
        return 0


def _copy_file(original: Path, folder: Path, checkpoint: Callable[[], None]) -> None:
    """Copy a database atomically, without replacing a copy that another process has made meanwhile."""
    draft = folder / f"copy-{os.urandom(8).hex()}"
    try:
        if copy := _copy_of(original, draft, checkpoint):
            with contextlib.closing(copy):
                copy.execute("PRAGMA journal_mode = WAL")
            with contextlib.suppress(OSError):
                os.link(draft, folder / _FILE)
    finally:
        draft.unlink(missing_ok=True)


def _copy_of(folder: Path, target: str | Path, checkpoint: Callable[[], None]) -> sqlite3.Connection | None:
    """A connection to a copy of the database in a read-only folder; None if there is no sound one to copy."""
    file = folder / _FILE

    def step(status: int, *_: int) -> None:
        checkpoint()
        if status in BUSY_CODES:
            raise TimeoutError

    for _ in range(3):  # A process outside the sandbox may be opening, writing or closing the file.
        with contextlib.suppress(*STORAGE_FAULTS), contextlib.ExitStack() as unless_sound:
            before, has_log = stamp_of(file.stat()), os.path.exists(f"{file}-wal")
            copy = unless_sound.enter_context(contextlib.closing(connect(target)))
            copy.execute("PRAGMA synchronous = OFF")
            # SQLite cannot make a missing log here. It reads without one, and without locks, if it is told
            # that the file never changes; the stamp shows afterwards whether that was true.
            address = f"{_uri_of(file)}?{'mode=ro' if has_log else 'immutable=1'}"
            with contextlib.closing(connect(address, uri=True)) as source:
                source.backup(copy, progress=step)
            if _seal_holds(folder) and (has_log or before == stamp_of(file.stat())):
                unless_sound.pop_all()
                return copy
    return None


def _uri_of(file: Path) -> str:
    """An absolute path as SQLite's URI. `Path.as_uri` would import `urllib.request`, and with it `ssl`."""
    path = file.as_posix().replace("%", "%25").replace("?", "%3F").replace("#", "%23")
    return f"file://{path}" if path.startswith("/") else f"file:///{path}"
