"""The folders that lodemap keeps data in. Each carries a mark, and no folder is removed without one.

The cache folder itself is the user's choice, and may hold anything else.
"""

import contextlib
import errno
import hashlib
import os
import stat
from pathlib import Path
from typing import TYPE_CHECKING

from lodemap import lazy
from lodemap.workspace import platforms
from lodemap.workspace.paths import cache_folder

if TYPE_CHECKING:
    import shutil
else:
    shutil = lazy.module("shutil")

MARK = ".made-by-lodemap"
INDEXES = "indexes"
"""This folder has a common name, so it is never marked. Each index inside it is."""


def is_marked(folder: Path) -> bool:
    return os.path.isfile(folder / MARK) and not platforms.is_link(folder)


def mark(folder: Path) -> None:
    """Mark a folder as lodemap's. Opening the file for writing also tests that a sandbox allows writes."""
    os.close(os.open(folder / MARK, os.O_WRONLY | os.O_CREAT, 0o600))


def claim(cache: Path, place: tuple[str, ...]) -> Path:
    """Make and mark a folder that only this user can enter. Its name must hold a digest, to be unique."""
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder = cache
    for part in place:
        folder /= part
        folder.mkdir(mode=0o700, exist_ok=True)
        if part != INDEXES:
            mark(folder)
    return folder


def is_refusal(error: OSError) -> bool:
    """Whether writing is forbidden there, by permissions, a read-only mount or a sandbox."""
    return error.errno in (errno.EACCES, errno.EPERM, errno.EROFS)


def remove_folder(folder: Path) -> None:
    """Remove a marked folder. It is renamed first, so no process pairs a database with another's log.

    Windows refuses that while a file in the folder is open, with an error that `platforms.is_in_use` knows.
    """
    if is_marked(folder):
        doomed = folder.with_name("trash-" + os.urandom(8).hex())
        with contextlib.suppress(FileNotFoundError):
            folder.rename(doomed)
        shutil.rmtree(doomed, ignore_errors=True)


def fallback_cache(*, create: bool = False) -> Path | None:
    """A private folder among the temporary files, which stands in for a cache folder that is read-only."""
    # `tempfile` would fall back on the current folder, which is the user's project.
    named = (os.environ.get(variable, "") for variable in ("TMPDIR", "TEMP", "TMP"))
    digest = hashlib.sha256(os.fsencode(cache_folder())).hexdigest()[:8]
    folder = Path(next(filter(os.path.isabs, named), "/tmp"), f"lodemap-{platforms.user_id()}-{digest}")
    try:
        if create:
            folder.mkdir(mode=0o700, exist_ok=True)
        info = folder.lstat()
    except OSError:
        return None
    # Anyone can make a folder of this name, to read what is put there or to plant an index.
    return folder if stat.S_ISDIR(info.st_mode) and platforms.is_private(info) else None


def caches() -> list[Path]:
    """The cache folder, and its fallback if there is one."""
    return [folder for folder in (cache_folder(), fallback_cache()) if folder]
