"""Remember what a pack showed, under an id, so that any process can leave it out of a later pack.

A receipt holds hashes of lines, and no text. Its id is a digest of it, so a request always gets the same id.
"""

import contextlib
import hashlib
import os
import re
from array import array
from collections.abc import Mapping, Set
from pathlib import Path
from zlib import crc32

from lodemap.context_builder.line_matching import match_lines
from lodemap.index.base.value_files import load_file, save_file
from lodemap.index.storage.snapshot import Snapshot
from lodemap.parsers.uses import FUNCTION_KINDS

type Receipt = list[tuple[str, bytes, bytes]]
"""For each file: its path, the hash of every line, and the numbers of the lines that the caller has."""

MAX_RECEIPTS, MAX_STORE_BYTES = 500, 32 << 20
_MAX_LINES = 1_000_000
"""Of the files in one receipt. The files that were shown longest ago are forgotten first."""
_DIGITS = 9
"""Tokenizers give all numbers of one length the same count, which does not hold for hexadecimal."""
SAMPLE_ID = "p" + "0" * _DIGITS


def is_id(text: str) -> bool:
    return bool(re.fullmatch(f"p[0-9]{{{_DIGITS}}}", text))


class Receipts:
    """The receipts of one root, a file for each, in a folder of its index."""

    def __init__(self, snapshot: Snapshot, index_folder: Path) -> None:
        self._snapshot, self._folder = snapshot, index_folder / "packs"

    def issue(self, lines: Mapping[str, Set[int]]) -> str:
        """The id that stands for these lines. If the cache cannot be written, it has expired at once."""
        receipt: Receipt = []
        digest, room = hashlib.sha256(), _MAX_LINES
        for path, numbers in lines.items():
            if numbers and len(hashes := self._hashes(path)) <= room:
                room -= len(hashes)
                receipt.append((path, hashes.tobytes(), array("I", sorted(numbers)).tobytes()))
                digest.update(b"\0".join([os.fsencode(path), *receipt[-1][1:], b""]))
        name = f"p{int.from_bytes(digest.digest()) % 10**_DIGITS:0{_DIGITS}}"
        with contextlib.suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            is_new = not os.path.exists(self._folder / name)
            save_file(self._folder / name, receipt)
            if is_new:
                self._drop_oldest()
        return name

    def lines_of(self, name: str) -> dict[str, set[int]] | None:
        """Where the lines of a receipt are now, if they are unchanged. None if it has expired."""
        receipt: Receipt | None = load_file(self._folder / name)
        if receipt is None:
            return None
        with contextlib.suppress(OSError):
            os.utime(self._folder / name)
        return {
            path: self._unchanged(path, array("I", hashes), set(array("I", numbers)))
            for path, hashes, numbers in receipt
            if self._snapshot.has(path)
        }

    def is_of_another_root(self, name: str) -> bool:
        return any(self._folder.parents[1].glob(f"*/{self._folder.name}/{name}"))

    def _unchanged(self, path: str, old: array[int], numbers: set[int]) -> set[int]:
        if old == (new := self._hashes(path)):
            return numbers
        matches = match_lines(old, new)
        known = {now for now, then in matches.items() if then in numbers}
        # Deleting or reordering statements changes a function, but none of its lines. So the seam is shown.
        for now, then in matches.items():
            if matches.get(now + 1, then + 1) != then + 1:
                is_cut_off = then < len(old) and old[then] != crc32(b"")
                known -= self._seam(path, now, is_cut_off)
        return known

    def _seam(self, path: str, line: int, is_cut_off: bool) -> set[int]:
        """The lines around the break below `line`, if it is inside a function or has cut off its end."""
        ordinal = self._snapshot.enclosing(path, line)
        if (
            ordinal is None
            or (around := self._snapshot.definitions(path)[ordinal]).kind not in FUNCTION_KINDS
        ):
            return set()
        if line < around.end_line:
            return {line, line + 1}
        return {line} if is_cut_off and any(map(str.isalnum, self._snapshot.lines(path)[line - 1])) else set()

    def _hashes(self, path: str) -> array[int]:
        def make(_: object) -> tuple[array[int], int]:
            hashes = array("I", [crc32(line.encode()) for line in self._snapshot.lines(path)])
            return hashes, len(hashes)

        return self._snapshot.kept(path, __name__, make)

    def _drop_oldest(self) -> None:
        with os.scandir(self._folder) as entries:
            files = [(entry.stat().st_mtime_ns, entry.stat().st_size, entry.path) for entry in entries]
        total = 0
        for count, (_, size, file) in enumerate(sorted(files, reverse=True), 1):
            total += size
            if count > MAX_RECEIPTS or total > MAX_STORE_BYTES:
                Path(file).unlink(missing_ok=True)
