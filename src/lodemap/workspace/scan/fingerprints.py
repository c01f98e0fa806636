"""A stamp is a number that changes whenever a file or folder does."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from lodemap.workspace import platforms

ABSENT = 1
UNSETTLED = 0
"""Stands for a change so recent that another could follow within the same clock tick. It equals no stamp."""

_FINE_TICK_NS = 30_000_000
_COARSE_TICK_NS = 2_100_000_000


def stamp_of(info: os.stat_result) -> int:
    return hash((info.st_size, info.st_mtime_ns, info.st_ctime_ns, info.st_ino))


def stamp_to_keep(path: str | Path, *, follow: bool = False) -> int:
    """The stamp to compare with later. Take it before reading the file or listing the folder."""
    now = time.time_ns()
    try:
        info = platforms.stat(path, follow_symlinks=follow)
    except OSError:
        return ABSENT
    tick = _FINE_TICK_NS if info.st_ctime_ns % 10_000_000 else _COARSE_TICK_NS
    if abs(now - info.st_ctime_ns) < tick or abs(now - info.st_mtime_ns) < tick:
        return UNSETTLED
    return stamp_of(info)


def changed(prefix: str, kept: Iterable[tuple[str, int]], *, follow: bool = False) -> list[str]:
    """The paths whose stamp is no longer the kept one."""
    found = []
    for path, stamp in kept:
        try:
            current = stamp_of(platforms.stat(prefix + path, follow_symlinks=follow))
        except OSError:
            current = ABSENT
        if current != stamp:
            found.append(path)
    return found
