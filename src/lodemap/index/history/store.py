"""Keep a root's history current, reading from git only the commits that were not read before."""

import threading
from itertools import batched, islice
from pathlib import Path

from lodemap.index.base.progress import check_cancelled
from lodemap.index.base.value_files import load_file, save_file
from lodemap.index.history.digests import Digest, added_lines, digest_of
from lodemap.index.history.tables import NO_HISTORY, History
from lodemap.workspace.commits import head_files, is_partial_clone, read_commits, read_patches, recent_commits
from lodemap.workspace.git import GitError
from lodemap.workspace.scan.fingerprints import UNSETTLED, stamp_to_keep

MAX_COMMITS = 3000
MAX_PATCHES = 600
"""Of the latest commits, how many have their lines read, which takes five times as long as the rest."""
_MAX_FILES_OF_A_PATCH = 12
_KEPT_DIGESTS = 3 * MAX_COMMITS
"""More than one branch needs, so that switching back reads nothing again."""
_BATCH = 200
_TABLES, _DIGESTS = "history", "commits"


class HistoryStore:
    """Safe to share between threads. Two files beside the index carry the work over to other processes."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._stamps: list[int] = []
        self._commits: list[str] = []
        self._history = NO_HISTORY
        self._digests: dict[str, Digest] = {}

    def current(self, folder: Path) -> History:
        """The history below `HEAD`; none outside git, or if git fails."""
        stamps = [stamp_to_keep(path, follow=True) for path in head_files(self._root)]
        if not stamps:
            return NO_HISTORY
        while not self._lock.acquire(timeout=0.05):
            check_cancelled()
        try:
            if not self._stamps and (stored := load_file(folder / _TABLES)):
                self._stamps, self._commits, self._history = (
                    stored[0],
                    stored[1],
                    History.from_plain(stored[2]),
                )
            if stamps != self._stamps or UNSETTLED in stamps:
                self._update(folder)
                self._stamps = stamps
                save_file(folder / _TABLES, [stamps, self._commits, self._history.to_plain()])
            return self._history
        except GitError:
            return NO_HISTORY
        finally:
            self._lock.release()

    def _update(self, folder: Path) -> None:
        commits = recent_commits(self._root, MAX_COMMITS)
        if commits == self._commits:
            return
        self._digests = self._digests or {
            key: Digest(*row) for key, row in load_file(folder / _DIGESTS) or ()
        }
        try:
            digests = self._read(commits)
        finally:
            for commit in list(islice(self._digests, max(0, len(self._digests) - _KEPT_DIGESTS))):
                del self._digests[commit]
            save_file(folder / _DIGESTS, [(key, tuple(row)) for key, row in self._digests.items()])
        self._commits, self._history = commits, History.of(digests)

    def _read(self, commits: list[str]) -> list[Digest]:
        known, has_blobs = self._digests, not is_partial_clone(self._root)
        for batch in batched([each for each in commits if each not in known], _BATCH, strict=False):
            check_cancelled()
            known.update(
                zip(batch, map(digest_of, read_commits(self._root, batch, has_blobs=has_blobs)), strict=True)
            )
        recent = commits[:MAX_PATCHES] if has_blobs else []
        small = {each: None for each in recent if len(known[each].changes) <= _MAX_FILES_OF_A_PATCH}
        for batch in batched(
            [each for each in small if known[each].added_lines is None], _BATCH, strict=False
        ):
            check_cancelled()
            for commit, patch in zip(batch, read_patches(self._root, batch), strict=True):
                known[commit] = known[commit]._replace(added_lines=added_lines(patch))
        for commit in commits:
            known[commit] = known.pop(commit)  # What was used longest ago comes first, and is dropped first.
        # Lines that were read while a commit was still recent are left out, as a clean build would lack them.
        return [known[each] if each in small else Digest(*known[each][:-1], None) for each in commits]
