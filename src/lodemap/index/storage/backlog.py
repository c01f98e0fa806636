"""The files of a huge tree that a scan has found, and that no update has read yet."""

import sqlite3
from collections.abc import Iterable

from lodemap.index.base.rows import Unread
from lodemap.workspace.paths import bounds_below


class Backlog:
    """Each of these files has an entry with no stamp, and is in no other table."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def __bool__(self) -> bool:
        return self._db.execute("SELECT 1 FROM backlog LIMIT 1").fetchone() is not None

    def __len__(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM backlog").fetchone()[0])

    def __contains__(self, path: str) -> bool:
        return self._db.execute("SELECT 1 FROM backlog WHERE path = ?", (path,)).fetchone() is not None

    def files(self) -> list[Unread]:
        """In the order of the paths."""
        return list(map(Unread._make, self._db.execute("SELECT * FROM backlog ORDER BY path")))

    def add(self, files: Iterable[Unread]) -> None:
        self._db.executemany("INSERT OR REPLACE INTO backlog VALUES (?, ?, ?)", files)

    def remove(self, path: str) -> None:
        self._db.execute("DELETE FROM backlog WHERE path = ?", (path,))

    def forget(self, path: str) -> None:
        """Remove a path, and all below it."""
        where = "path = ? OR (path >= ? AND path < ?)"
        self._db.execute(f"DELETE FROM backlog WHERE {where}", (path, *bounds_below(path)))
