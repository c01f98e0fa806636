"""One consistent snapshot of the index: everything that answers a question reads through it."""

import sqlite3
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lodemap import lazy
from lodemap.index.base.codec import DamagedError, decompress, unpack
from lodemap.index.base.progress import check_cancelled
from lodemap.index.base.rows import FileInfo
from lodemap.index.storage.writer import FILE_COLUMNS, ORDINAL_BITS
from lodemap.parsers.facts import Definition
from lodemap.records import Skipped, Symbol
from lodemap.workspace.file_roles import Role
from lodemap.workspace.paths import bounds_below

if TYPE_CHECKING:
    from lodemap.index.analysis import name_keys, terms
    from lodemap.index.storage import corpus as corpus_module
    from lodemap.index.storage import postings, segments
    from lodemap.index.storage.corpus import Corpus
    from lodemap.index.storage.segments import StoredSegment
    from lodemap.workspace import build_records
else:
    name_keys = lazy.module("lodemap.index.analysis.name_keys")
    terms = lazy.module("lodemap.index.analysis.terms")
    corpus_module = lazy.module("lodemap.index.storage.corpus")
    postings = lazy.module("lodemap.index.storage.postings")
    segments = lazy.module("lodemap.index.storage.segments")
    build_records = lazy.module("lodemap.workspace.build_records")

_ROLES = tuple(Role)
_CACHE_BYTES = 20_000_000
"""The cache's limit, counted in compressed bytes. Decoded data takes about ten times as much."""
_ENTRY_BYTES = 2000
_HITS_PER_CHECK = 32
"""A cancelled query stops at its next cache miss, or within this many hits."""


class _Kept(NamedTuple):
    file: int
    value: Any
    weight: int


def _info(row: tuple[Any, ...]) -> FileInfo:
    return FileInfo(row[0], row[1], row[2], _ROLES[row[3]], *row[4:])


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n")


class Snapshot:
    """It serves one query at a time, and lives as long as its connection.

    `moved_to` drops what a new version of the index outdates.
    """

    def __init__(self, root: Path, db: sqlite3.Connection, why_absent: Callable[[str], str]) -> None:
        self.root, self.db, self.why_absent = root, db, why_absent
        self.version = -1
        self.memo: dict[Any, Any] = {}
        """A cache for any derived data. It is emptied whenever the index changes."""
        self.caveat = ""
        """Set while a query runs on the partial index of a huge tree: what its answer has to say."""
        self._by_path: dict[str, FileInfo | None] = {}
        self._kept: OrderedDict[tuple[str, str], _Kept] = OrderedDict()
        self._kept_bytes = 0
        self._hits_left = _HITS_PER_CHECK
        self._segments: dict[int, StoredSegment] = {}

    def moved_to(self, version: int) -> None:
        if version != self.version:
            self.version, self.memo, self._by_path = version, {}, {}

    def memoised[T](self, key: Any, make: Callable[[], T]) -> T:
        if key not in self.memo:
            check_cancelled()
            self.memo[key] = make()
        value: T = self.memo[key]
        return value

    def kept[T](self, path: str, what: str, make: Callable[[FileInfo], tuple[T, int]]) -> T:
        """Cache a value that depends on one file alone, until that file changes.

        `make` returns the value, and its size in bytes.
        """
        if (info := self.file(path)) is None:
            raise KeyError(path)
        key, cache = (path, what), self._kept
        if (known := cache.get(key)) is None or known.file != info.id:
            check_cancelled()
            made, weight = make(info)
            self._kept_bytes += weight + _ENTRY_BYTES - (cache[key].weight if key in cache else 0)
            known = cache[key] = _Kept(info.id, made, weight + _ENTRY_BYTES)
            cache.move_to_end(key)
            while self._kept_bytes > _CACHE_BYTES and len(cache) > 1:
                self._kept_bytes -= cache.popitem(last=False)[1].weight
        else:
            cache.move_to_end(key)
            self._hits_left -= 1
            if not self._hits_left:
                self._hits_left = _HITS_PER_CHECK
                check_cancelled()
        value: T = known.value
        return value

    def file(self, path: str) -> FileInfo | None:
        if path not in self._by_path:
            found = None if "files" in self.memo else self._select("WHERE path = ?", path)
            self._by_path[path] = found[0] if found else None
        return self._by_path[path]

    def files(self) -> dict[str, FileInfo]:
        """Every file, in the order of the paths. There may be 100,000, so hot paths do without."""
        return self.memoised("files", lambda: {info.path: info for info in self._select("ORDER BY path")})

    def files_by_id(self, ids: Iterable[int]) -> list[FileInfo]:
        """In the order of the paths."""
        numbers = str(list(map(int, ids)))
        return self._select("WHERE id IN (SELECT value FROM json_each(?)) ORDER BY path", numbers)

    def files_below(self, folder: str) -> list[FileInfo]:
        return self._select("WHERE path >= ? AND path < ? ORDER BY path", *bounds_below(folder))

    def files_with_in_path(self, text: str, limit: int) -> list[FileInfo]:
        """The first files whose path holds `text`, which is in lower case, in any case of ASCII letters."""
        return self._select(f"WHERE instr(lower(path), ?) ORDER BY path LIMIT {limit:d}", text)

    def paths_below(self, folder: str) -> list[str]:
        return [info.path for info in self.files_below(folder)]

    def has(self, path: str) -> bool:
        return self.file(path) is not None

    def is_folder(self, path: str) -> bool:
        """Whether an indexed file lies below `path`."""
        return bool(
            self.db.execute("SELECT 1 FROM files WHERE path >= ? AND path < ?", bounds_below(path)).fetchone()
        )

    def files_in(self, folder: str) -> list[str]:
        where = "WHERE path IN (SELECT path FROM entries WHERE folder = ?) ORDER BY path"
        return self.memoised(("in", folder), lambda: [info.path for info in self._select(where, folder)])

    def files_named(self, name: str) -> list[str]:
        where = "WHERE name = ? ORDER BY path"
        return self.memoised(("named", name), lambda: [info.path for info in self._select(where, name)])

    def build_records(self) -> dict[str, str]:
        """The text of each `compile_commands.json` in a usual place, indexed or not, by path."""
        return self.memoised("build records", lambda: build_records.read_build_records(self.root))

    def definitions(self, path: str) -> list[Definition]:
        return self._content(path, "outline", "", lambda blob: list(map(Definition._make, unpack(blob))))

    def imports(self, path: str) -> list[Any]:
        imports: list[Any] = self._content(path, "links", "", unpack)[0]
        return imports

    def uses(self, path: str) -> Any:
        return self._content(path, "links", "", unpack)[1]

    def lines(self, path: str) -> list[str]:
        """The lines of the version that is indexed, with secrets masked. Callers must not change the list."""
        return self._content(path, "text", "lines", lambda blob: _lines(decompress(blob).decode()))

    def text(self, path: str) -> str:
        """Exactly the text that was parsed."""
        return self._content(path, "text", "whole", lambda blob: decompress(blob).decode())

    def texts(self, files: Iterable[FileInfo]) -> Iterator[tuple[FileInfo, bytes]]:
        """Each file's masked text as UTF-8, uncached: for a pass over many files."""
        return ((info, decompress(self._blob(info.id, "text"))) for info in files)

    def symbol(self, path: str, ordinal: int, score: float = 0.0) -> Symbol:
        d = self.definitions(path)[ordinal]
        return Symbol(
            d.name, d.qualified_name, d.kind, path, d.start_line, d.end_line, d.signature, d.doc, score
        )

    def enclosing(self, path: str, line: int) -> int | None:
        """The ordinal of the innermost definition that spans a line."""
        definitions = self.definitions(path)
        ordinal = bisect_right(definitions, line, key=lambda definition: definition.start_line) - 1
        while ordinal >= 0 and definitions[ordinal].end_line < line:
            ordinal = definitions[ordinal].parent
        return ordinal if ordinal >= 0 else None

    def defined(self, name: str) -> list[tuple[str, int]]:
        """The path and ordinal of each definition with exactly this name, sorted."""
        select = (
            f"SELECT path, names.id % (1 << {ORDINAL_BITS}) FROM names"
            f" CROSS JOIN files ON files.id = names.id >> {ORDINAL_BITS} WHERE key = ? AND spelling = ?"
        )
        return self.memoised(
            ("defined", name),
            lambda: sorted(self.db.execute(select, (name_keys.key_of(name), name_keys.spelling_of(name)))),
        )

    def other_cases(self, name: str) -> list[str]:
        """The names of definitions that differ from `name` only in letter case, sorted."""
        select = (
            f"SELECT path, names.id % (1 << {ORDINAL_BITS}) FROM names"
            f" CROSS JOIN files ON files.id = names.id >> {ORDINAL_BITS}"
            " WHERE key = ? AND spelling != ? GROUP BY spelling"
        )

        def find() -> list[str]:
            rows = self.db.execute(select, (name_keys.key_of(name), name_keys.spelling_of(name))).fetchall()
            names = (self.definitions(path)[ordinal].name for path, ordinal in rows)
            return sorted(each for each in names if each.lower() == name.lower())

        return self.memoised(("other_cases", name), find)

    def mentioning(self, name: str) -> list[str]:
        """The files that refer to a name, ignoring case. A hash collision may add one that does not."""

        def find() -> list[str]:
            corpus = self.corpus()
            files = (
                corpus.first_chunk.searchsorted(corpus.postings([terms.mention_id(name)]).chunk, "right") - 1
            )
            return [info.path for info in self.files_by_id(corpus.column("file_ids")[files])]

        return self.memoised(("mentioning", name), find)

    def corpus(self) -> Corpus:
        return self.memoised("corpus", self._load_corpus)

    def totals(self) -> tuple[int, int, int]:
        """How many files, symbols and skipped paths there are."""
        select = "SELECT files, symbols, (SELECT count(*) FROM entries WHERE reason != '') FROM state"
        files, symbols, skipped = self.db.execute(select).fetchone()
        return files, symbols, skipped

    def languages(self) -> dict[str, int]:
        return dict(self.db.execute("SELECT language, count(*) FROM files GROUP BY 1 ORDER BY 2 DESC, 1"))

    def skipped(self) -> list[Skipped]:
        rows = self.db.execute(
            "SELECT path, reason, CASE WHEN files.id IS NULL THEN 'left_out'"
            " WHEN parse_problem != '' THEN parse_problem ELSE 'guessed_encoding' END"
            " FROM entries LEFT JOIN files USING (path) WHERE reason != '' ORDER BY path"
        )
        return [Skipped(*row) for row in rows]

    def reason_if_encoding_guessed(self, path: str) -> str:
        """What `skipped` says of an indexed file whose encoding is a guess; empty for any other path."""
        select = "SELECT reason FROM files JOIN entries USING (path) WHERE path = ? AND is_encoding_guessed"
        row = self.db.execute(select, (path,)).fetchone()
        return str(row[0]) if row else ""

    def _select(self, clauses: str, *values: str) -> list[FileInfo]:
        check_cancelled()
        found = list(map(_info, self.db.execute(f"SELECT {FILE_COLUMNS} FROM files {clauses}", values)))
        self._by_path.update({info.path: info for info in found})
        return found

    def _blob(self, file: int, column: str) -> bytes:
        check_cancelled()
        row = self.db.execute(f"SELECT {column} FROM contents WHERE id = ?", (file,)).fetchone()
        if not row:
            raise DamagedError("a file has no content")
        blob: bytes = row[0]
        return blob

    def _content[T](self, path: str, column: str, form: str, decode: Callable[[bytes], T]) -> T:
        def load(info: FileInfo) -> tuple[T, int]:
            return decode(blob := self._blob(info.id, column)), len(blob)

        return self.kept(path, column + form, load)

    def _load_corpus(self) -> Corpus:
        self._segments = {
            s.number: self._segments.get(s.number, s) for s in segments.stored_segments(self.db)
        }
        dead = [file for (file,) in self.db.execute("SELECT id FROM dead")]
        return corpus_module.Corpus(
            [*self._segments.values(), segments.build_segment(postings.read_delta(self.db))], dead
        )
