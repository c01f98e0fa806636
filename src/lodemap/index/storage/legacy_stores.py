"""Recognise the stores of the first release, which did not mark its folders.

Its indexes and its fact cache hold secrets that it failed to mask, so they are removed. It also wrote into
folders that the user already had. So each store needs a proof, and only the files that belong to it go.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from lodemap.index.storage.cache_folders import INDEXES, is_marked
from lodemap.index.storage.writer import root_key

_FACTS_TABLE = b"CREATE TABLE facts (key BLOB NOT NULL UNIQUE, analysis BLOB NOT NULL)"
_INDEX_TABLE = b"CREATE TABLE governors (folder TEXT, file BLOB, stamp INTEGER, is_unwatched INTEGER)"
_VECTORS_TABLE = b"CREATE TABLE model (name TEXT NOT NULL, dimensions INTEGER NOT NULL, probes BLOB NOT NULL)"
_SCHEMA_BYTES = 1 << 18
_TRASH = r"trash-[0-9a-f]{16}"
# The log goes before its database, so that a new database never meets it.
_DATABASE = ("data.db-wal", "data.db-shm", "data.db-journal", "data.db")


def old_stores(cache: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Each unmarked index or fact cache, with its files and subfolders in the order of removal."""
    for folder in _unmarked(cache, rf"facts|{_TRASH}"):
        if _has_table(folder, _FACTS_TABLE):
            yield folder, _present(folder, *_DATABASE, "seal")
    for folder in _unmarked(cache / INDEXES, rf"[0-9a-f]{{16}}-[0-9a-f]{{8}}|{_TRASH}"):
        if _is_named_after_its_root(folder) or _has_table(folder, _INDEX_TABLE):
            copies = _unmarked(folder, r"vectors-[0-9a-f]{12}-\d+")
            inner = [path for copy in copies for path in [*_present(copy, *_DATABASE, "seal"), copy]]
            markers = [*folder.glob("asks/ask-*"), *folder.glob("ask-*")]
            yield folder, [*inner, *markers, *_present(folder, "asks", *_DATABASE, "seal", "root")]


def old_vector_stores(cache: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Each unmarked store of embeddings. These are still in use, and are removed only on request."""
    for folder in _unmarked(cache / "embeddings", r"[0-9a-f]{12}-\d+"):
        if _has_table(folder, _VECTORS_TABLE):
            yield folder, _present(folder, "queue.lock", "writer", *_DATABASE)


def remove_store(folder: Path, paths: list[Path]) -> None:
    """Remove the listed files. A folder is removed only if it is then empty."""
    for path in [*paths, folder]:
        if path.is_dir():
            with contextlib.suppress(OSError):
                path.rmdir()
        else:
            path.unlink(missing_ok=True)


def _unmarked(parent: Path, pattern: str) -> list[Path]:
    named = (folder for folder in parent.glob("*") if re.fullmatch(pattern, folder.name))
    return sorted(folder for folder in named if os.path.isdir(folder) and not is_marked(folder))


def _present(folder: Path, *names: str) -> list[Path]:
    return [folder / name for name in names if os.path.lexists(folder / name)]


def _is_named_after_its_root(folder: Path) -> bool:
    return folder.name.startswith(root_key(Path(os.fsdecode(_head(folder / "root")))))


def _has_table(folder: Path, statement: bytes) -> bool:
    """Look for a schema in the file's bytes, since opening an unknown database could modify it."""
    return any(statement in _head(folder / name) for name in ("data.db", "data.db-wal"))


def _head(file: Path) -> bytes:
    with contextlib.suppress(OSError):
        if file.is_file():
            with open(file, "rb") as stream:
                return stream.read(_SCHEMA_BYTES)
    return b""
