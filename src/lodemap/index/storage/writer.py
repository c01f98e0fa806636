"""One root's index: its tables, and the writes that keep them in step with each other."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.index.base.codec import unpack
from lodemap.index.base.format_version import index_version
from lodemap.index.base.rows import Analysis, FileInfo, NameRow
from lodemap.index.storage.backlog import Backlog
from lodemap.index.storage.cache_folders import INDEXES
from lodemap.parsers.facts import Definition
from lodemap.workspace.paths import bounds_below, name_of, parent_of
from lodemap.workspace.scan.entries import Entry
from lodemap.workspace.scan.fingerprints import UNSETTLED
from lodemap.workspace.text import is_guess

if TYPE_CHECKING:
    from lodemap.index.analysis import name_keys
else:
    name_keys = lazy.module("lodemap.index.analysis.name_keys")

ORDINAL_BITS = 24
"""A symbol's id is its file's id, then this many bits of its position in the file."""

NAME_INDEX = "CREATE INDEX names_by_key ON names (key)"
SCHEMA = f"""
CREATE TABLE state (version INTEGER, layout INTEGER, environment TEXT, files INTEGER, symbols INTEGER);
INSERT INTO state VALUES (0, 0, NULL, 0, 0);
CREATE TABLE entries (
    path TEXT PRIMARY KEY, is_folder INTEGER, stamp INTEGER, reason TEXT, rules BLOB, folder TEXT
) WITHOUT ROWID;
CREATE INDEX entries_by_folder ON entries (folder);
CREATE INDEX skipped_entries ON entries (reason) WHERE reason != '';
CREATE TABLE rule_files (folder TEXT, file BLOB, stamp INTEGER, is_unwatched INTEGER);
CREATE INDEX rule_files_by_folder ON rule_files (folder);
CREATE INDEX unwatched_rule_files ON rule_files (is_unwatched);
CREATE TABLE backlog (path TEXT PRIMARY KEY, size INTEGER, declared BLOB) WITHOUT ROWID;
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, language TEXT, role INTEGER,
    size INTEGER, modified_ns INTEGER, digest BLOB, name TEXT, parse_problem TEXT, is_encoding_guessed INTEGER
);
CREATE INDEX files_by_name ON files (name);
CREATE TABLE contents (id INTEGER PRIMARY KEY, outline BLOB, links BLOB, text BLOB);
CREATE TABLE names (id INTEGER PRIMARY KEY, key TEXT, spelling INTEGER, owner INTEGER, kind TEXT);
{NAME_INDEX};
CREATE VIRTUAL TABLE words USING fts5 (parts, content='', detail=none, columnsize=0, tokenize=ascii);
CREATE TABLE delta (id INTEGER PRIMARY KEY, postings INTEGER, terms BLOB);
CREATE TABLE dead (id INTEGER PRIMARY KEY);
CREATE TABLE segments (id INTEGER PRIMARY KEY AUTOINCREMENT, postings INTEGER);
CREATE TABLE arrays (segment INTEGER, name TEXT, data BLOB, PRIMARY KEY (segment, name));
CREATE TABLE blocks (id INTEGER PRIMARY KEY, data BLOB)
"""
FILE_COLUMNS = ", ".join(FileInfo._fields)
_ENTRY_COLUMNS = ", ".join(Entry._fields)


def root_key(root: Path) -> str:
    return hashlib.sha256(os.fsencode(root)).hexdigest()[:16]


def place_of(root: Path) -> tuple[str, str]:
    """The index's folder in the cache. Each format has its own, so two versions of lodemap can coexist."""
    return INDEXES, f"{root_key(root)}-{index_version()}"


class Store:
    """Writes the index's tables. It also holds the entries that a scan compares the disk with."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._files = self._symbols = 0
        self._content_changed = self._layout_changed = False

    def entry(self, path: str) -> Entry | None:
        row = self._db.execute(f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE path = ?", (path,)).fetchone()
        return Entry(*row) if row else None

    def children(self, folder: str) -> list[Entry]:
        rows = self._db.execute(f"SELECT {_ENTRY_COLUMNS} FROM entries WHERE folder = ?", (folder,))
        return [Entry(*row) for row in rows]

    def folders(self) -> list[str]:
        return [path for (path,) in self._db.execute("SELECT path FROM entries WHERE is_folder")]

    def stamps(self) -> Iterable[tuple[str, int]]:
        return self._db.execute("SELECT path, stamp FROM entries WHERE stamp IS NOT NULL")

    def rule_files(self, folders: Iterable[str] | None) -> list[tuple[str, bytes, int]]:
        """The files that rules come from: all, or those of some folders and those that no watch covers."""
        select = "SELECT folder, file, stamp FROM rule_files"
        if folders is None:
            return self._db.execute(select).fetchall()
        rows = self._db.execute(f"{select} WHERE is_unwatched = 1").fetchall()
        for folder in folders:
            rows += self._db.execute(f"{select} WHERE folder = ? AND NOT is_unwatched", (folder,))
        return rows

    def file_count(self) -> int:
        return int(self._db.execute("SELECT files FROM state").fetchone()[0])

    def identity(self, path: str) -> tuple[bytes, str] | None:
        row = self._db.execute("SELECT digest, language FROM files WHERE path = ?", (path,)).fetchone()
        return (row[0], row[1]) if row else None

    def put_entries(self, entries: Iterable[Entry]) -> None:
        rows = [(*entry, parent_of(entry.path) if entry.path else None) for entry in entries]
        self._layout_changed = self._layout_changed or any(row[1] and not self.entry(row[0]) for row in rows)
        self._db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)

    def put_rule_files(self, root: Path, rule_files: dict[str, dict[str, int]]) -> None:
        if "" in rule_files:
            # The root's rule files include build records, which links between files depend on.
            before = {row[1:] for row in self.rule_files([""]) if row[0] == ""}
            after = {(os.fsencode(file), stamp) for file, stamp in rule_files[""].items()}
            self._content_changed |= before != after or UNSETTLED in rule_files[""].values()
        self._db.executemany("DELETE FROM rule_files WHERE folder = ?", [(folder,) for folder in rule_files])
        rows = [
            (folder, os.fsencode(file), stamp, Path(file).parent != root / folder or os.path.islink(file))
            for folder, stamps in rule_files.items()
            for file, stamp in stamps.items()
        ]
        self._db.executemany("INSERT INTO rule_files VALUES (?, ?, ?, ?)", rows)

    def mark_linked(self, path: str, absolute: str, stamp: int | None) -> None:
        """Have a file with several hard links checked every time: a write to another link raises no event."""
        self._db.execute("DELETE FROM rule_files WHERE folder = ?", (path,))
        if stamp is not None:
            self._db.execute(
                "INSERT INTO rule_files VALUES (?, ?, ?, 1)", (path, os.fsencode(absolute), stamp)
            )

    def distrust_stamps(self, paths: Iterable[str]) -> None:
        """Have these files read again by the next scan, even if they seem unchanged."""
        rows = [(UNSETTLED, path) for path in paths]
        self._db.executemany("UPDATE entries SET stamp = ? WHERE path = ?", rows)

    def digests_since(self, modified_ns: int) -> list[tuple[str, int, bytes]]:
        """The path, size and digest of each file that was modified after a moment."""
        select = "SELECT path, size, digest FROM files WHERE modified_ns > ?"
        return self._db.execute(select, (modified_ns,)).fetchall()

    def touch(self, path: str, stamp: int, modified_ns: int) -> None:
        self._db.execute("UPDATE entries SET stamp = ? WHERE path = ?", (stamp, path))
        self._db.execute("UPDATE files SET modified_ns = ? WHERE path = ?", (modified_ns, path))

    def add_file(self, info: FileInfo, analysis: Analysis, text: bytes) -> int:
        db = self._db
        row = (*info[1:], name_of(info.path), analysis.parse_problem, is_guess(analysis.encoding))
        file = db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
        assert file is not None
        db.execute("INSERT INTO contents VALUES (?, ?, ?, ?)", (file, analysis.outline, analysis.links, text))
        if analysis.names:
            rows = _numbered(file, analysis.names)
            db.executemany("INSERT INTO names VALUES (?, ?, ?, ?, ?)", [row[:5] for row in rows])
            db.executemany("INSERT INTO words (rowid, parts) VALUES (?, ?)", [row[::5] for row in rows])
        self._count(1, len(analysis.names))
        return file

    def remove_file(self, path: str) -> int:
        """Take a file out of every table but `entries`. Returns how many files that was."""
        return self._remove_files("path = ?", (path,))

    def forget(self, path: str) -> int:
        """Take a path, and all below it, out of every table. Returns how many files that was."""
        where, values = "{0} = ? OR ({0} >= ? AND {0} < ?)", (path, *bounds_below(path))
        entry = self.entry(path)
        self._layout_changed = self._layout_changed or bool(entry and entry.is_folder)
        self._db.execute("DELETE FROM entries WHERE " + where.format("path"), values)
        self._db.execute("DELETE FROM rule_files WHERE " + where.format("folder"), values)
        Backlog(self._db).forget(path)
        return self._remove_files(where.format("path"), values)

    def commit_state(self, environment: str | None) -> None:
        """`environment` is that under which the tree was scanned, or None if it was not."""
        self._db.execute(
            "UPDATE state SET version = version + ?, layout = layout + ?,"
            " environment = coalesce(?, environment), files = files + ?, symbols = symbols + ?",
            (self._content_changed, self._layout_changed, environment, self._files, self._symbols),
        )

    def _remove_files(self, where: str, values: tuple[str, ...]) -> int:
        db = self._db
        files = db.execute(f"SELECT id FROM files WHERE {where}", values).fetchall()
        for (file,) in files:
            self._remove_names(file)
            db.execute("DELETE FROM files WHERE id = ?", (file,))
            db.execute("DELETE FROM contents WHERE id = ?", (file,))
            if not db.execute("DELETE FROM delta WHERE id = ?", (file,)).rowcount:
                db.execute("INSERT INTO dead VALUES (?)", (file,))
        return len(files)

    def _remove_names(self, file: int) -> None:
        db = self._db
        (outline,) = db.execute("SELECT outline FROM contents WHERE id = ?", (file,)).fetchone()
        rows = _numbered(file, name_keys.name_rows(list(map(Definition._make, unpack(outline)))))
        # A contentless FTS5 table has to be told the words that it is to forget.
        forget = "INSERT INTO words (words, rowid, parts) VALUES ('delete', ?, ?)"
        db.executemany(forget, [row[::5] for row in rows])
        db.execute(
            "DELETE FROM names WHERE id >= ? AND id < ?", (file << ORDINAL_BITS, file + 1 << ORDINAL_BITS)
        )
        self._count(-1, -len(rows))

    def _count(self, files: int, symbols: int) -> None:
        self._files += files
        self._symbols += symbols
        self._content_changed = True


def _numbered(file: int, names: list[NameRow]) -> list[tuple[int, str, int, int, str, str]]:
    return [(symbol, *row) for symbol, row in enumerate(names, file << ORDINAL_BITS)]
