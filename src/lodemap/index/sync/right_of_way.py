"""Let a question interrupt a long build, whichever process runs that.

A question keeps moving the time of a file beside the index. A build that sees a recent time commits what it
has, and waits. Nothing has to be taken back, so a question that is killed leaves nothing behind.
"""

import contextlib
import os
import time
from collections.abc import Callable
from pathlib import Path

from lodemap.index.base.progress import JobControl

CLAIM_SECONDS = 1.0
"""How long a claim holds."""
LEAST_TURN_SECONDS = 1.0
"""A build gets this long between two waits, so that a stream of questions cannot stop it."""
_LONGEST_WAIT_SECONDS = 10.0
_POLL_SECONDS = 0.1


class RightOfWay:
    """`folder` gives the index's folder, or None while there is none."""

    def __init__(self, folder: Callable[[], Path | None]) -> None:
        self._folder = folder
        self._next_claim = 0.0

    def claim(self) -> None:
        """Cheap enough to call at every check. It does nothing until a long build has made the file."""
        if (now := time.monotonic()) >= self._next_claim and (folder := self._folder()):
            self._next_claim = now + _POLL_SECONDS
            with contextlib.suppress(OSError):
                os.utime(f"{folder}/asked")

    def take_turn(self) -> Callable[[int], bool]:
        """Begin a build's turn. The result tells, from the number of bytes done, whether to end it."""
        if (folder := self._folder()) and not (file := folder / "asked").exists():
            with contextlib.suppress(OSError):
                file.touch()
                os.utime(file, (0, 0))
        earliest = time.monotonic() + LEAST_TURN_SECONDS
        return lambda done: done > 0 and time.monotonic() >= earliest and self._is_claimed()

    def give_way(self, job: JobControl) -> None:
        latest = time.monotonic() + _LONGEST_WAIT_SECONDS
        while self._is_claimed() and time.monotonic() < latest:
            job.check()
            time.sleep(_POLL_SECONDS)

    def _is_claimed(self) -> bool:
        with contextlib.suppress(OSError):
            if folder := self._folder():
                return abs(time.time() - os.stat(f"{folder}/asked").st_mtime) < CLAIM_SECONDS
        return False
