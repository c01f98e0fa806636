"""Free the cache. Embeddings, which may have cost money, go only when they are asked for by name."""

import contextlib
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lodemap.errors import StorageError
from lodemap.index.storage.cache_folders import INDEXES, caches, is_marked, remove_folder
from lodemap.index.storage.fact_cache import MAX_IDLE_DAYS
from lodemap.index.storage.legacy_stores import old_stores, old_vector_stores, remove_store
from lodemap.workspace import platforms
from lodemap.workspace.paths import cache_folder


class Freed(NamedTuple):
    what: str
    size: int


def register(folder: Path, root: Path) -> None:
    """Record the root that a new index belongs to, and remove stores that will never be opened again."""
    for store in old_stores(cache_folder()):
        with contextlib.suppress(OSError):
            remove_store(*store)
    # The file is written atomically, since its presence means that registration is complete.
    (draft := folder / f"root-{os.urandom(4).hex()}").write_bytes(os.fsencode(root))
    draft.replace(folder / "root")
    with contextlib.suppress(OSError):
        others = sorted((other for other in _indexes() if other != folder), key=_last_change)
        # One other format is spared, for a second installation that works on the same root.
        outdated = [other for other in others if other.parent == folder.parent and _root_of(other) == root]
        idle = [other for other in others if time.time() - _last_change(other) > MAX_IDLE_DAYS * 86400]
        for other in {*outdated[:-1], *filter(_is_orphan, idle), *_trash()}:
            _remove_unless_open(other)


def clean(root: Path | None, *, everything: bool = False, embeddings: bool = False) -> list[Freed]:
    """Remove the index of `root` and those of vanished roots or, with `everything`, all derived data."""
    doomed = [
        (f"index of {_root_of(folder) or 'an unknown root'}", folder)
        for folder in _indexes()
        if everything or _is_orphan(folder) or _root_of(folder) == root
    ]
    if everything or len(doomed) == len(_indexes()):
        doomed += [("fact cache", folder) for folder in _marked("facts-*")]
    doomed += [("remains of an interrupted removal", folder) for folder in _trash()]
    unmarked = [("data of an earlier release", store) for store in old_stores(cache_folder())]
    if embeddings:
        doomed += [("embeddings", folder) for folder in _marked("embeddings/*-*")]
        unmarked += [("embeddings", store) for store in old_vector_stores(cache_folder())]
    freed: dict[str, int] = {}
    in_use = []
    try:
        for what, folder in doomed:
            freed[what] = freed.get(what, 0) + folder_size(folder)
            if not _remove_unless_open(folder):
                in_use.append(what)
        for what, (folder, paths) in unmarked:
            freed[what] = freed.get(what, 0) + _size(paths)
            remove_store(folder, paths)
    except OSError as error:
        raise StorageError(f"cannot clean {error.filename}: {error.strerror}") from error
    if in_use:
        raise StorageError(
            f"cannot remove what another process has open ({'; '.join(in_use)}), and removed the rest; "
            "stop `lodemap serve` and `lodemap watch`, then try again"
        )
    return [Freed(*row) for row in freed.items()]


def _remove_unless_open(folder: Path) -> bool:
    try:
        remove_folder(folder)
    except OSError as error:
        if not platforms.is_in_use(error):
            raise
        return False
    return True


def folder_size(folder: Path) -> int:
    return _size(folder.rglob("*"))


def _size(files: Iterable[Path]) -> int:
    size = 0
    for file in files:
        with contextlib.suppress(OSError):
            size += file.stat().st_size
    return size


def _marked(pattern: str) -> list[Path]:
    return sorted(folder for cache in caches() for folder in cache.glob(pattern) if is_marked(folder))


def _indexes() -> list[Path]:
    return _marked(f"{INDEXES}/{'[0-9a-f]' * 16}-{'[0-9a-f]' * 8}")


def _trash() -> list[Path]:
    return _marked("trash-*") + _marked(f"{INDEXES}/trash-*")


def _root_of(folder: Path) -> Path | None:
    try:
        return Path(os.fsdecode((folder / "root").read_bytes()))
    except OSError:
        return None


def _is_orphan(folder: Path) -> bool:
    root = _root_of(folder)
    return root is None or not os.path.isdir(root)


def _last_change(folder: Path) -> float:
    return folder.stat().st_mtime
